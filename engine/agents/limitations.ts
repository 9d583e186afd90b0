import type { Limitation } from "../contract/agents.ts";
import type { Settings } from "../contract/settings.ts";
import { sandboxModeOf } from "./modes.ts";
import type { AgentEntry, LimitationCode } from "./registry.ts";

/** Each goes on from the agent's name. */
const WORDING: Record<LimitationCode, string> = {
  never_asks: "never asks permission. It can run any command and change any file as you, whatever the permissions say.",
  hides_errors: "can't report an error from its model, so a turn that failed can look finished.",
  hides_rate_limits: "can't report a rate limit. It waits for the limit to pass, in silence.",
  no_tokens: "reports no tokens that Vibe can count, so a budget of tokens can't be enforced.",
  untested: "is untested with Vibe, so it may not ask permission or report errors.",
};

/** What an agent may say of each try before it gives the error. */
const RETRIES = /^.*Retrying\.{3}/s;

/** What the agent is known not to do, of all that Vibe relies on. */
export function limitationsOf(entry: AgentEntry): Limitation[] {
  const codes = new Set(entry.limitations);
  if (entry.tokens?.unreliable) codes.add("no_tokens");
  return [...codes].map((code) => ({ code, message: describeLimitation(entry, code) }));
}

export function describeLimitation({ name }: AgentEntry, code: LimitationCode): string {
  return `${name} ${WORDING[code]}`;
}

/** What a person should know before the agent works on a run with these settings. */
export function warningsFor(entry: AgentEntry, settings: Settings): string[] {
  const { permissions, budget, gates } = settings;
  const warnings = limitationsOf(entry).flatMap(({ code, message }) => {
    if (code === "never_asks" && permissions === "all") return [];
    if (code === "no_tokens" && !budget?.tokens) return [];
    if (code !== "hides_errors" || gates.includes("merge")) return [message];
    return [`${message} This run has no merge gate, so half-done work could merge if its checks pass.`];
  });
  if (permissions === "all" || !sandboxModeOf(entry, settings)) return warnings;
  return [...warnings, `${entry.name} can't ask permission in the sandbox, so it does all that the sandbox allows.`];
}

/**
 * For an agent that hides errors: what went wrong, if its turn ended as a failed one does. That is with no closing
 * message, or with an error for one.
 */
export function hiddenError({ limitations }: AgentEntry, closingWords: string): string | undefined {
  if (!limitations?.includes("hides_errors")) return undefined;
  if (!closingWords) return "nothing. It can't report an error, and a turn that fails ends in this way.";
  const said = closingWords.replace(RETRIES, "");
  return /^\W*((API )?error|\w+ failed)( \d+)?:/i.test(said) ? said : undefined;
}
