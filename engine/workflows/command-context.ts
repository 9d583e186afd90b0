import type { NewEvent } from "../contract/events.ts";
import type { HeldRun } from "../workspace/workspace.ts";

/** What a command works with. Commands run one at a time in the run's owner, beside its driver. */
export interface CommandContext extends HeldRun {
  /** The interface that the command came from. */
  by: string;
  /** Stores the command's effect. The owner then drives the run on, or lets it go, as its new state requires. */
  log: (...events: NewEvent[]) => Promise<void>;
  /** Resolves once the run has no process left. Its state may have changed by then. */
  stopDriver: () => Promise<void>;
}
