import { wrongState } from "../parts/part.ts";
import { isDelivered } from "../parts/published.ts";
import { defineStage } from "./stage.ts";

/** Ends a run without delivering its change. */
export const discard = defineStage({
  name: "discard",
  commands: ["discard"],
  // Once its work is kept, a run's worktree may be partly gone, so there is no way back but `undo`.
  isUnfinished: (run) => run.kept_ref !== null && run.status !== "done" && !isDelivered(run),
  refuses: { discard: (run) => run.status === "done" && wrongState(run, "There is nothing to discard.") },
});
