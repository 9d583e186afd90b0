import { MissingKey } from "../agents/profiles/keys.ts";
import { adviceOnSignIn, Refusal } from "../agents/refusal.ts";
import { findAgent } from "../agents/registry.ts";
import { Remembered } from "../agents/remembered.ts";
import { Pause } from "../contract/pause.ts";
import type { AgentChoice } from "./agent-choice.ts";

/** The pause for an error that a person or the passing of time can clear. Any other error is given back. */
export function asPause(error: unknown, dataDir: string, choice: () => AgentChoice): unknown {
  if (error instanceof MissingKey)
    return new Pause("sign_in", `${error.message} Then resume. Your prompt is kept.`, error.remedy);
  if (!(error instanceof Refusal)) return error;
  const { kind, message } = error;
  if (kind === "sign_in") {
    const { agent, profile } = choice();
    const { advice, remedy } = adviceOnSignIn(findAgent(dataDir, agent), new Remembered(dataDir, agent).offer, profile);
    return new Pause(kind, `${advice} Then resume. Your prompt is kept. ${message}`, remedy);
  }
  if (kind === "rate_limit")
    return new Pause(kind, `The agent hit a rate limit. Resume when it has passed. ${message}`);
  return new Pause("turn_incomplete", `The agent stopped with an error. Resume to try again. ${message}`);
}
