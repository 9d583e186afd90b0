import { constants } from "node:os";
import type { RequestError } from "@agentclientprotocol/sdk/unstable";
import { DIRECT } from "../contract/agents.ts";
import type { Offer } from "../contract/offers.ts";
import type { Remedy } from "../contract/remedies.ts";
import { startOf } from "../contract/wording.ts";
import { valueAt, type AgentEntry, type RefusalKind } from "./registry.ts";

/** ACP's code for sign-in, and the HTTP statuses that some agents give as their own code. */
const KINDS_BY_CODE: Record<number, RefusalKind> = { [-32000]: "sign_in", 401: "sign_in", 429: "rate_limit" };
/** "Resource not found" and "Method not found". */
const NOT_FOUND_CODES = [-32002, -32601];

const SYSTEM_ERROR = new RegExp(String.raw`\b(${[...Object.keys(constants.errno), "EDQUOT"].join("|")})\b`);
/** What only names something, and so can hold any words. */
const NAMES = [
  /(["'`])(~|\.{0,2}|[a-z]:)[\\/](?!login\1).*?\1/gi,
  /(?<![^\s"'`,()])(?!\/login\b(?![\\/.-]\w))[^\s"'`,()]*[\\/][^\s"'`,()]*/g,
  /(?<![\w-])[\w-]+\.[a-z]\w{0,4}\b/gi,
  /\b\d+[a-z]-[\w-]+/g,
];

const RATE_LIMIT = anyOf(
  httpStatus(429),
  /\b(rate|usage)[ _-]?limit(s|ed|_?(error|exceeded|reached))?\b/,
  /too many requests|resource.exhausted|hit your (\w+ )?limit/,
  /(?<!(dis[ck]|storage) )quota.{0,20}(exceeded|exhausted|reached)/,
  /(exceeded|exhausted|reached|insufficient).{0,20}(?<!(dis[ck]|storage) )quota/,
);
const SIGN_IN = anyOf(
  httpStatus(401),
  /\bunauthori[sz]ed\b|\b(un|not )authenticated\b|(failed|unable) to authenticate|\/login/,
  /authentication[ _]?(is )?(required|failed|fails|error)|invalid authentication/,
  /(invalid|incorrect|missing).{0,12}api.?key|api.?key (is )?(missing|invalid|not valid)|token.{0,12}expired/,
);
const NO_CONVERSATION = anyOf(
  /\b(session|conversation|thread)\b.{0,60}(not found|(does not|doesn't) exist|expired)/,
  /\b(unknown|invalid|no such) (session|conversation|thread)/,
  /\bno (\w+ )?(session|conversation|thread|rollout)s? (was )?found/,
);

export const INTERNAL_ERROR = -32603;

type ErrorReply = Pick<RequestError, "code" | "message" | "data">;

/** The agent is alive, and answered a request with an error. */
export class Refusal extends Error {
  override readonly name = "Refusal";
  readonly kind: RefusalKind;
  /** For a request to reopen a conversation: the agent says that it has none such, so trying again is no use. */
  readonly isConversationGone: boolean;

  constructor(entry: Pick<AgentEntry, "name" | "errors">, error: ErrorReply) {
    super(`${entry.name} answered: ${startOf(explanationOf(error), 2000).trim()}`);
    const { kind_field, kinds, conversation_gone } = entry.errors ?? {};
    const stated = Object.entries(kinds ?? {}).find(([value]) => value === valueAt(error, kind_field))?.[1];
    const words = [error.message, ...wordsIn(error.data)].map((text) => startOf(text, 4000)).join("\n");
    this.kind = stated ?? KINDS_BY_CODE[error.code] ?? guessKind(words);
    this.isConversationGone =
      NOT_FOUND_CODES.includes(error.code) ||
      (this.kind === "other" && NO_CONVERSATION.test(words)) ||
      (conversation_gone !== undefined && words.includes(conversation_gone));
  }
}

export function canSignIn({ terminal, sign_in }: AgentEntry, offer: Offer | undefined): boolean {
  return Boolean((terminal && sign_in) ?? offer?.sign_in.length);
}

export function adviceOnSignIn(
  entry: AgentEntry,
  offer: Offer | undefined,
  profile = DIRECT,
): { advice: string; remedy?: Remedy } {
  const { id, name } = entry;
  if (profile !== DIRECT) return { advice: `${name} was not let in with the profile "${profile}". Check its key.` };
  return {
    advice: `Sign in to ${name}.`,
    remedy: canSignIn(entry, offer) ? { action: "sign_in", target: id } : undefined,
  };
}

/** JSON-RPC's own message says nothing, and the cause is then in the data. */
function explanationOf({ message, data }: ErrorReply): string {
  if (message !== "Internal error" || data === undefined || data === null) return message;
  const told = [valueAt(data, "message"), valueAt(data, "details"), data].find((text) => typeof text === "string");
  return told || `${message} ${JSON.stringify(data)}`;
}

/** A line for each value. A number keeps its key, which tells a status from a count. */
function wordsIn(data: unknown, key = ""): string[] {
  if (typeof data === "string") return [data];
  if (typeof data === "number") return [`${key} ${data}`];
  return Object.entries(data ?? {}).flatMap(([name, value]) => wordsIn(value, name));
}

/** Agents often pass their provider's error on as text alone. */
function guessKind(words: string): RefusalKind {
  if (SYSTEM_ERROR.test(words)) return "other";
  // A provider's JSON often comes inside a string, with its escapes.
  const plain = words.replaceAll('\\"', '"');
  const prose = NAMES.reduce((text, name) => text.replace(name, "…"), plain);
  if (RATE_LIMIT.test(prose)) return "rate_limit";
  return SIGN_IN.test(prose) ? "sign_in" : "other";
}

/** The number where a status stands, and not as a line or a count. */
function httpStatus(status: number): RegExp {
  return new RegExp(String.raw`(^|(status|code|http|error|failed)\W{1,4})${status}\b`);
}

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"), "im");
}
