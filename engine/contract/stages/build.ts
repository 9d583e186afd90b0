import { z } from "zod";
import { remoteBranchOf } from "../parts/published.ts";
import { isActive } from "../run.ts";
import { defineStage } from "./stage.ts";
import { takeBack } from "./take-back.ts";

const State = z.object({
  /** Whether a turn was completed since the run was last started or resumed. */
  turned: z.boolean(),
  /** A person's stop is `standing` until the work goes on. A slash command that changes nothing is only an `aside`. */
  stop: z.enum(["standing", "aside"]).nullable(),
});
type Change = { state?: Partial<z.infer<typeof State>> };

/** Gives the agent a turn whenever there is something to tell it, or nothing to show yet. */
export const build = defineStage({
  name: "build",
  phase: "build",
  state: { schema: State, initial: { turned: false, stop: null } },
  on: {
    run_queued: (_event, { run, state }) =>
      isActive(run) ? {} : { state: { turned: false, stop: run.queue.length > 0 ? state.stop : null } },
    paused: ({ code }): Change => (code === "stopped" ? { state: { stop: "standing" } } : {}),
    turn_started: ({ command }, { state }): Change => ({ state: { stop: command && state.stop ? "aside" : null } }),
    turn_finished: ({ complete }, { run }) => (complete && run.phase === "build" ? { state: { turned: true } } : {}),
    committed: ({ cause }, { state }) => (cause === "agent" && state.stop === "aside" ? { state: { stop: null } } : {}),
  },
  next(run, { turned, stop }) {
    const { queue, changes } = run;
    if (queue.length > 0) return "turn";
    // A person who takes something back has asked for no turn.
    if (changes.files === 0 && takeBack.stateOf(run).outcome === "open") return "pause_emptied";
    if (stop === "aside") return "stay_stopped";
    if (changes.files > 0) return undefined;
    if (!turned) return "turn";
    return run.settings.schedule && !remoteBranchOf(run) ? "end_unchanged" : "pause_unchanged";
  },
});
