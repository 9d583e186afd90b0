import { z } from "zod";
import type { ErrorBody } from "../errors.ts";
import { PullRequestOrder } from "../events.ts";
import { refusal, stateName, wrongState } from "../parts/part.ts";
import { canResume, type Run } from "../run.ts";
import { Commit, isRequest } from "../values.ts";
import { checks } from "./checks.ts";
import { approvedAt, gate } from "./gate.ts";
import { defineStage } from "./stage.ts";

/** Delivers the change as a pull request, if a person asked for one. Otherwise it passes the run on to the merge. */
export const pullRequest = defineStage({
  name: "pull_request",
  phase: "merge",
  fields: ["pull_request"],
  state: {
    schema: z.object({
      order: PullRequestOrder.nullable(),
      /** Every squashed commit that may have reached a remote, with the message that a person gave it. */
      pushes: z.array(z.object({ commit: Commit, head: Commit, message: z.string().nullable() })),
      opened_at: z.string().nullable(),
    }),
    initial: { order: null, pushes: [], opened_at: null },
  },

  on: {
    pull_request_requested: ({ remote, branch, title, draft }) => ({
      state: { order: { remote, branch, title, draft } },
    }),
    // A gate asks anew whether the change is to be merged or to be a pull request.
    approval_requested: ({ automatic, kind }) => (automatic || isRequest(kind) ? {} : { state: { order: null } }),
    checks_waived: () => ({ state: { order: null } }),
    push_started: ({ commit, head }, { run, state }) => ({
      state: { pushes: [...state.pushes, { commit, head, message: gate.stateOf(run).commit_message }] },
    }),
    pull_request_opened: ({ url, remote, branch, commit }, { at }) => ({
      pull_request: { url, remote, branch, commit },
      state: { opened_at: at },
    }),
  },

  next({ pull_request }, { order }) {
    if (pull_request) return "finish";
    return order ? "publish" : undefined;
  },
  isUnfinished: ({ pull_request, status }) => pull_request !== null && status !== "done",

  refuses: {
    send(run, { order, pushes }) {
      const isPushing = run.status === "running" && order && pushes.at(-1)?.head === run.head;
      const isOnItsWay = run.pull_request ?? (isPushing && approvedAt(run) && run.queue.length === 0);
      return !!isOnItsWay && wrongState(run, "Its pull request is being opened. Create a new task instead.");
    },
    rewind: hasLeft,
    check: hasLeft,
    pr(run) {
      if (run.pull_request) return refusal(run, `already has a pull request: ${run.pull_request.url}`);
      if (run.approvals.some(({ kind }) => kind === "merge") || (canResume(run) && isChecked(run))) return false;
      const advice = run.status === "done" ? "Create a new task instead." : "Let it come to its merge gate first.";
      return refusal(run, `is ${stateName(run)}, with no checked change to publish. ${advice}`);
    },
  },
});

/** Set while the run is bound for a pull request and not for a merge. */
export function pullRequestOrderOf(run: Run): PullRequestOrder | null {
  return pullRequest.stateOf(run).order;
}

function hasLeft(run: Run): ErrorBody | false {
  return !!run.pull_request && refusal(run, "is a pull request, and has left its worktree.");
}

function isChecked(run: Run): boolean {
  return run.queue.length === 0 && run.changes.files > 0 && checks.stateOf(run).checked === run.head;
}
