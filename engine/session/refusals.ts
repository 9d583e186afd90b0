import { MissingKey } from "../agents/profiles/keys.ts";
import { adviceOnSignIn, Refusal } from "../agents/refusal.ts";
import { findAgent } from "../agents/registry.ts";
import { Remembered } from "../agents/remembered.ts";
import { LoginLimit } from "../agents/usage-limits.ts";
import { order } from "../contract/parts/order.ts";
import { Pause } from "../contract/pause.ts";
import type { Run } from "../contract/run.ts";
import { isRemote, runnerOf } from "../contract/runners.ts";
import type { AgentChoice } from "./agent-choice.ts";

/** The driver decides whether the run waits, goes to another agent, or pauses. */
export class AtLimit extends Pause {
  readonly choice: AgentChoice;
  /** The agent's words. Undefined if the limit is known from another run, and the agent wasn't asked. */
  readonly answer: string | undefined;

  constructor(choice: AgentChoice, answer?: string) {
    super("rate_limit", `The agent hit a rate limit. Resume when it has passed. ${answer ?? ""}`.trim());
    this.choice = choice;
    this.answer = answer;
  }
}

/** A run that has a way past a usage limit doesn't try a login that is known to be at one. */
export function requireRoom(dataDir: string, run: Run, choice: AgentChoice): void {
  const { at_limit, fallback = [] } = run.settings;
  const heeds = (at_limit === "wait" || fallback.length > 0) && !order.stateOf(run).insists;
  if (heeds && new LoginLimit(dataDir, choice).until) throw new AtLimit(choice);
}

/** The pause for an error that a person or the passing of time can clear. Any other error is given back. */
export function asPause(error: unknown, dataDir: string, run: Run, choice: () => AgentChoice): unknown {
  if (error instanceof MissingKey)
    return new Pause("sign_in", `${error.message} Then resume. Your prompt is kept.`, error.remedy);
  if (!(error instanceof Refusal)) return error;
  const { kind, message } = error;
  if (kind === "sign_in") {
    const { agent, profile } = choice();
    const entry = findAgent(dataDir, agent);
    if (!profile && isRemote(runnerOf(run.settings))) {
      const lack = `${entry.name} is not signed in on the runner "${runnerOf(run.settings)}", and your login here doesn't travel.`;
      const advice = "Sign in there and resume, or resume with a profile. Your prompt is kept.";
      return new Pause(kind, `${lack} ${advice} ${message}`, { action: "add_profile" });
    }
    const { advice, remedy } = adviceOnSignIn(entry, new Remembered(dataDir, agent).offer, profile);
    return new Pause(kind, `${advice} Then resume. Your prompt is kept. ${message}`, remedy);
  }
  if (kind === "rate_limit") return new AtLimit(choice(), message);
  return new Pause("turn_incomplete", `The agent stopped with an error. Resume to try again. ${message}`);
}
