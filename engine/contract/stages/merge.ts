import { z } from "zod";
import type { ErrorBody } from "../errors.ts";
import { Uncommitted } from "../events.ts";
import { refusal, wrongState } from "../parts/part.ts";
import type { Run } from "../run.ts";
import { Commit } from "../values.ts";
import { defineStage } from "./stage.ts";

const Landing = z.discriminatedUnion("is", [
  z.object({ is: z.literal("to_come") }),
  /** The base may or may not hold the commit, and only git can say. */
  z.object({ is: z.literal("under_way"), commit: Commit, at: z.string(), replaces: Uncommitted.optional() }),
  z.object({ is: z.literal("done"), at: z.string() }),
]);

const State = z.object({ landing: Landing });
type State = z.infer<typeof State>;

const STEPS = { to_come: "land", under_way: "settle", done: "finish" } as const;

/** Lands the change on the base as one commit, and ends the run. */
export const merge = defineStage({
  name: "merge",
  phase: "merge",
  fields: ["merged_commit"],
  state: { schema: State, initial: { landing: { is: "to_come" } } },

  on: {
    landing_started: ({ commit, replaces }, { at }) => becomes({ is: "under_way", commit, at, replaces }),
    landing_abandoned: () => becomes({ is: "to_come" }),
    merged: ({ commit }, { at }) => ({ merged_commit: commit, ...becomes({ is: "done", at }) }),
  },

  next: (_run, { landing }) => STEPS[landing.is],
  isUnfinished: isLanding,

  refuses: {
    send: whileLanding((run) => wrongState(run, "Its change is landing. Create a new task instead.")),
    pr: whileLanding((run) => wrongState(run, "Its change is landing, so it can't be a pull request.")),
    check: whileLanding((run) => wrongState(run, "Its change is landing. Resume it.")),
    handOver: whileLanding((run) => refusal(run, "is landing. Launch the agent in the project instead.")),
    rewind: (run, { landing }) =>
      landing.is !== "to_come" &&
      refusal(run, "has left its worktree, or is about to. A merge can only be undone.", {
        action: "undo",
        target: run.id,
      }),
  },
});

function becomes(landing: State["landing"]): { state: State } {
  return { state: { landing } };
}

/** From the moment that the base may move until the run is done, nothing can change what lands. */
function isLanding({ status }: Run, { landing }: State): boolean {
  return landing.is !== "to_come" && status !== "done";
}

function whileLanding(why: (run: Run) => ErrorBody): (run: Run, state: State) => ErrorBody | false {
  return (run, state) => isLanding(run, state) && why(run);
}
