import { z } from "zod";
import { isActive } from "../run.ts";
import { defineStage } from "./stage.ts";

/** Gives the agent a turn whenever there is something to tell it, or nothing to show yet. */
export const build = defineStage({
  name: "build",
  phase: "build",
  state: {
    /** `turned`: whether a turn was completed since the run was last started or resumed. */
    schema: z.object({ turned: z.boolean() }),
    initial: { turned: false },
  },
  on: {
    run_queued: (_event, { run }) => (isActive(run) ? {} : { state: { turned: false } }),
    turn_finished: ({ complete }, { run }) => (complete && run.phase === "build" ? { state: { turned: true } } : {}),
  },
  next({ queue, changes }, { turned }) {
    if (queue.length > 0) return "turn";
    if (changes.files > 0) return undefined;
    return turned ? "pause_unchanged" : "turn";
  },
});
