import type { PauseCode } from "../contract/values.ts";
import type { Environment } from "../system/environment.ts";
import type { BaseClaim } from "./shared/base-claim.ts";
import type { Conversation } from "../session/conversation.ts";
import type { HeldRun } from "../workspace/workspace.ts";

/** What a step of the pipeline works with. A step may be cut short at any point, so it must be safe to repeat. */
export interface StepContext extends HeldRun {
  /** For setup, checks and the agent. */
  env: Environment;
  /** Aborts when the run is cancelled or its host closes. */
  signal: AbortSignal;
  conversation: Conversation;
  baseClaim: BaseClaim;
}

/** Thrown by a step when the run needs a person. The driver stops the agent, then pauses the run. */
export class Pause extends Error {
  override readonly name = "Pause";
  readonly code: PauseCode;

  constructor(code: PauseCode, reason: string) {
    super(reason);
    this.code = code;
  }
}
