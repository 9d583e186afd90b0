import type { RequestError } from "@agentclientprotocol/sdk/unstable";
import { DIRECT } from "../contract/agents.ts";
import { startOf } from "../contract/wording.ts";
import type { AgentEntry } from "./registry.ts";

const AUTH_REQUIRED = -32000;
const SIGN_IN =
  /\b401\b|unauthori[sz]ed|authenticat|(invalid|incorrect|missing).{0,12}api.?key|token.{0,12}expired|\/login/i;
const RATE_LIMIT = /\b429\b|rate.?limit|usage.?limit|too many requests|quota|resource.exhausted|hit your limit/i;

/** The agent is alive, and answered a request with an error. */
export class Refusal extends Error {
  override readonly name = "Refusal";
  readonly kind: "sign_in" | "rate_limit" | "other";

  constructor(agent: string, { code, message, data }: RequestError) {
    const details = data === undefined || data === null ? "" : JSON.stringify(data);
    // ACP has a code for sign-in alone, and agents often pass their provider's error on as text.
    const words = `${code} ${message} ${details}`;
    // JSON-RPC's own message says nothing, and the cause is then in the data.
    super(
      `${agent} answered: ${startOf(message === "Internal error" ? `${message} ${details}` : message, 2000).trim()}`,
    );
    if (RATE_LIMIT.test(words)) this.kind = "rate_limit";
    else this.kind = code === AUTH_REQUIRED || SIGN_IN.test(words) ? "sign_in" : "other";
  }
}

export function adviceOnSignIn({ id, name, sign_in }: AgentEntry, profile = DIRECT): string {
  if (profile !== DIRECT) return `${name} was not let in with the profile "${profile}". Check its key.`;
  return sign_in ? `Sign in to ${name} with "vibe launch ${id} --sign-in".` : `Sign in to ${name}.`;
}
