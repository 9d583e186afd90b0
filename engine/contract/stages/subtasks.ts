import { z } from "zod";
import type { ErrorBody } from "../errors.ts";
import { refusal } from "../parts/part.ts";
import type { Run } from "../run.ts";
import { defineStage } from "./stage.ts";

const State = z.object({ is: z.enum(["to_come", "being_made", "under_way", "finished"]) });
type State = z.infer<typeof State>;

const STEPS = { to_come: "begin", being_made: "create", under_way: "gather", finished: undefined } as const;

/** Other runs build the plan and land on this run's branch. Until they have, it has no worktree and takes no turn. */
export const subtasks = defineStage({
  name: "subtasks",
  commands: ["noteSubtasks"],
  phase: "subtasks",
  fields: ["subtasks"],
  state: { schema: State, initial: { is: "to_come" } },
  on: {
    split_started: () => becomes("being_made"),
    subtask_created: ({ id, subtask, title, after }, { run }) => ({
      subtasks: [...run.subtasks, { id, run: subtask, title, after, outcome: null, usage: null, active_ms: 0 }],
    }),
    subtasks_started: () => becomes("under_way"),
    subtask_changed({ subtask, outcome, usage, active_ms }, { run }) {
      const change = outcome ? { outcome, usage, active_ms } : { outcome, usage: null, active_ms: 0 };
      return { subtasks: run.subtasks.map((each) => (each.run === subtask ? { ...each, ...change } : each)) };
    },
    subtasks_finished: () => becomes("finished"),
  },
  next: (_run, { is }) => STEPS[is],
  isUnfinished: awaitsSubtasks,
  refuses: {
    send: whileSplit("Send the message to one of them, or wait until they have ended."),
    handOver: whileSplit("Launch the agent in one of them."),
    rewind: whileSplit("Rewind or drop one of them."),
    takeBack: whileSplit("Wait until they have ended."),
    check: whileSplit("The whole is checked once they have ended."),
    waive: whileSplit("The whole is checked once they have ended."),
    pr: whileSplit("Wait until they have ended."),
  },
});

function becomes(is: State["is"]): { state: State } {
  return { state: { is } };
}

/** Whether the run's work is in the hands of its subtasks. */
export function isSplit(run: Run): boolean {
  const { is }: State = subtasks.stateOf(run);
  return is === "being_made" || is === "under_way";
}

function whileSplit(advice: string): (run: Run) => ErrorBody | false {
  return (run) => isSplit(run) && refusal(run, `has subtasks at work, and no worktree meanwhile. ${advice}`);
}

/** While it does, a subtask that was dropped can be brought back into it. */
export function awaitsSubtasks(run: Run): boolean {
  return isSplit(run) && run.status !== "done";
}
