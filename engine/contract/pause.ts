import type { Remedy } from "./remedies.ts";
import type { PauseCode } from "./values.ts";

/** Thrown by a step when the run needs a person. The driver stops the agent, then pauses the run. */
export class Pause extends Error {
  override readonly name = "Pause";
  readonly code: PauseCode;
  readonly remedy: Remedy | undefined;

  constructor(code: PauseCode, reason: string, remedy?: Remedy) {
    super(reason);
    this.code = code;
    this.remedy = remedy;
  }
}

/** A pause that comes of a program that failed, whose own account of the cause may be wrong. */
export class FailurePause extends Pause {}
