import { z } from "zod";
import { Changes, Commit, RunId, Usage } from "../values.ts";
import { event } from "./define.ts";

/** What a stacked run builds on. A `discarded` run has no commit. */
export const Below = z.object({
  state: z.enum(["open", "pushed", "landed", "discarded"]),
  commit: Commit.optional(),
  /** Its branch on the remote, if a pull request can be opened against that. */
  branch: z.string().optional(),
  /** Set if it landed on a forge: the remote that has the base. */
  remote: z.string().optional(),
});
export type Below = z.infer<typeof Below>;

export const orderEvents = [
  event("wait_ended", "The run no longer waits for a time or for other runs before it begins.", {
    /** Set if a person chose not to wait. */
    by: z.string().optional(),
  }),
  event("limit_reached", "The agent's login is at its usage limit.", {
    agent_name: z.string(),
    /** False if that was known from another run, and the agent wasn't asked. */
    tried: z.boolean(),
  }),
  event("split_started", "The plan is final. The run gives up its worktree, and its subtasks are made.", {}),
  event("subtask_created", "A subtask of the plan has its run.", {
    id: z.string(),
    subtask: RunId,
    title: z.string(),
    after: z.array(RunId),
  }),
  event("subtasks_started", "Every subtask has its run.", {}),
  event("subtask_changed", "A subtask was merged or dropped, or with no `outcome` was brought back.", {
    subtask: RunId,
    outcome: z.enum(["merged", "dropped"]).nullable(),
    usage: Usage,
    active_ms: z.number(),
  }),
  event("subtasks_gathered", "The run's branch holds what its subtasks have landed so far.", {
    commit: Commit,
    changes: Changes,
  }),
  event("subtasks_finished", "Every subtask has ended. The whole is checked next.", {}),
  event("stack_moved", "The run that this one is stacked on is now as `below` says.", {
    on: RunId,
    below: Below,
    /** Whether its files are those that this run already builds on. */
    is_same: z.boolean(),
  }),
  event(
    "stack_left",
    "The run builds on its real base from now on, and any pull request of its own is against that.",
    {},
  ),
] as const;
