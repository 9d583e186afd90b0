import type { Remedy } from "./remedies.ts";
import type { PauseCode } from "./values.ts";

/** Thrown by a step when the run needs a person. The driver stops the agent, then pauses the run. */
export class Pause extends Error {
  override readonly name = "Pause";
  readonly code: PauseCode;
  readonly remedy: Remedy | undefined;
  /** In place of the usual words for its code. */
  readonly title: string | undefined;

  constructor(code: PauseCode, reason: string, remedy?: Remedy, title?: string) {
    super(reason);
    this.code = code;
    this.remedy = remedy;
    this.title = title;
  }
}

/** A pause that ends by itself at a time. */
export class Wait extends Pause {
  readonly until: string;

  constructor(code: PauseCode, reason: string, until: number) {
    super(code, reason);
    this.until = new Date(until).toISOString();
  }
}

/** A pause that comes of a program that failed, whose own account of the cause may be wrong. */
export class FailurePause extends Pause {}

/** The reason of a run whose turn a person has stopped. */
export const STOPPED =
  "The agent keeps its conversation and its edits. Tell it what to do instead, or resume to go on from here.";
