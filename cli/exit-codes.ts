import type { Status } from "../engine/contract/values.ts";

export const EXIT = { done: 0, failed: 1, usage: 2, waiting: 3, cancelled: 130 } as const;

/** For a command that followed a run and left it in this state. */
export const EXIT_BY_STATUS: Record<Status, number> = {
  draft: EXIT.done,
  queued: EXIT.done,
  running: EXIT.done,
  done: EXIT.done,
  waiting: EXIT.waiting,
  paused: EXIT.waiting,
  interrupted: EXIT.failed,
  failed: EXIT.failed,
  cancelled: EXIT.cancelled,
};
