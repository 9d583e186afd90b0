import { shortCommit } from "../wording.ts";
import type { Notes } from "./notes.ts";
import { from } from "./source.ts";

const BELOW = { open: "is at", pushed: "has pushed", landed: "landed as", discarded: "was discarded" };

export const orderNotes = {
  wait_ended: ({ by }, setting) =>
    by ? { icon: "passed", text: `You started it without waiting${from(by, setting)}` } : undefined,
  limit_reached: ({ agent_name, tried }) => ({
    icon: "warning",
    text: tried ? `${agent_name} reached its usage limit` : `${agent_name} is at its usage limit, as another run found`,
  }),
  subtask_created: ({ subtask, title }) => ({ icon: "agent", text: `Subtask ${subtask}: ${title}` }),
  subtask_changed: ({ subtask, outcome }) =>
    outcome === "merged"
      ? { icon: "merge", text: `${subtask} was merged into this run's branch` }
      : { icon: "stopped", text: `${subtask} was ${outcome ?? "brought back"}` },
  subtasks_finished: () => ({ icon: "passed", text: "Every subtask has ended" }),
  stack_moved: ({ on, below: { state, commit } }) => ({
    icon: state === "discarded" ? "warning" : "commit",
    text: `Stacked on ${on}, which ${BELOW[state] ?? "has changed"}${commit ? ` ${shortCommit(commit)}` : ""}`,
  }),
  stack_left: null,
  split_started: null,
  subtasks_started: null,
  subtasks_gathered: null,
} satisfies Partial<Notes>;
