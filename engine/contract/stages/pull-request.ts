import { z } from "zod";
import type { ErrorBody } from "../errors.ts";
import { PullRequestOrder } from "../events/forge.ts";
import { refusal, stateName, wrongState } from "../parts/part.ts";
import { deliveryOf, failingJobs, isAllPushed, isClosed, isFollowing, published } from "../parts/published.ts";
import { canResume, hasEnded, waitsOnForge, type Run } from "../run.ts";
import { Commit, isRequest } from "../values.ts";
import { checks } from "./checks.ts";
import { approvedAt, gate } from "./gate.ts";
import { jobsToFix } from "./news.ts";
import { defineStage } from "./stage.ts";

const State = z.object({
  order: PullRequestOrder.nullable(),
  /** The commits that may have reached the remote since it was last seen to have one, with the message that a person gave each. */
  pushes: z.array(z.object({ commit: Commit, head: Commit, message: z.string().nullable() })),
  opened_at: z.string().nullable(),
  /** Whether the latest yes was to a merge into the local base, whatever the run's `land`. */
  merges_here: z.boolean(),
});
type State = z.infer<typeof State>;

const FULFILLED = { order: null, pushes: [] };

/** Delivers the change as a pull request and waits on that, if the run is bound for one. Otherwise it passes the run on to the merge. */
export const pullRequest = defineStage({
  name: "pull_request",
  commands: ["pr", "sync", "sendComments", "dropReply", "mergePullRequest"],
  phase: "merge",
  state: { schema: State, initial: { order: null, pushes: [], opened_at: null, merges_here: false } },

  on: {
    pull_request_requested: ({ remote, branch, title, draft, body, body_file, into, follow }) => ({
      state: { order: { remote, branch, title, draft, body, body_file, into, follow } },
    }),
    // A gate asks anew whether the change is to be merged or to be a pull request.
    approval_requested: ({ automatic, kind }) =>
      automatic || isRequest(kind) ? {} : { state: { order: null, merges_here: false } },
    approval_resolved: ({ merge_here }) => (merge_here ? { state: { merges_here: true } } : {}),
    // What was asked for an open pull request is no wish for another.
    pull_request_seen: ({ status }, { run }) =>
      status.state === "closed" && !isClosed(run) ? { state: { order: null } } : {},
    checks_waived: () => ({ state: { order: null } }),
    push_started: ({ commit, head }, { run, state }) => ({
      state: { pushes: [...state.pushes, { commit, head, message: gate.stateOf(run).commit_message }] },
    }),
    pull_request_opened: (_event, { at }) => ({ state: { ...FULFILLED, opened_at: at } }),
    branch_pushed: (_event, { at }) => ({ state: { ...FULFILLED, opened_at: at } }),
    branch_updated: () => ({ state: FULFILLED }),
  },

  next(run, { order, merges_here }) {
    if (published.stateOf(run).is_leaving) return "finish";
    if (isClosed(run) && !(order && approvedAt(run))) return "pause_closed";
    if (order) return "publish";
    const delivery = deliveryOf(run);
    if (delivery !== "push") return delivery === "open" && !merges_here ? "order" : undefined;
    if (!isAllPushed(run)) return "publish";
    if (!run.pull_request?.following) return "leave";
    // Jobs that are still to be fixed wait for the forge, which has their logs.
    return failingJobs(run).length > 0 && jobsToFix(run).length === 0 ? "pause_red" : "wait";
  },
  isUnfinished: (run) => published.stateOf(run).is_leaving && run.status !== "done",

  refuses: {
    send: (run, state) =>
      isOnItsWayOut(run, state) && wrongState(run, "Its change is being pushed. Send this again once the run is done."),
    rewind: hasLeft,
    check: hasLeft,
    pr(run) {
      if (run.approvals.some(({ kind }) => kind === "merge") || (canResume(run) && isChecked(run))) return false;
      if (run.outcome === "pull_request") return refusal(run, `already has a pull request: ${run.pull_request?.url}`);
      const advice = run.status === "done" ? "Create a new task instead." : "Let it come to its merge gate first.";
      return refusal(run, `is ${stateName(run)}, with no checked change to publish. ${advice}`);
    },
    follow: (run) =>
      run.outcome !== "pull_request" && refusal(run, "didn't end as a pull request, so there is none to take up."),
    sync(run) {
      if (isFollowing(run)) return false;
      if (hasEnded(run) || !run.pull_request) return refusal(run, "follows no pull request.");
      const remedy = { action: "follow", target: run.id } as const;
      return run.status === "done" ? refusal(run, "doesn't follow its pull request.", remedy) : false;
    },
    mergePullRequest(run) {
      if (!isFollowing(run) || run.pull_request?.status?.state === "closed")
        return refusal(run, "follows no open pull request.");
      const isAtRest = waitsOnForge(run) || run.reason_code === "ci_failed";
      return (
        !(isAtRest && isAllPushed(run) && !published.stateOf(run).incoming) &&
        refusal(run, "has work to finish or to push first.", { action: "show", target: run.id })
      );
    },
  },
});

/** Set from a person's asking for a pull request, or for a change to one, until that is done. */
export function pullRequestOrderOf(run: Run): PullRequestOrder | null {
  return pullRequest.stateOf(run).order;
}

/** A message would be lost if the run ended with it in its queue. */
function isOnItsWayOut(run: Run, { order, pushes }: State): boolean {
  if (published.stateOf(run).is_leaving) return run.status !== "done";
  const isPushing = run.status === "running" && pushes.at(-1)?.head === run.head && approvedAt(run) !== undefined;
  return isPushing && order !== null && !order.follow && !run.pull_request && run.queue.length === 0;
}

function hasLeft(run: Run): ErrorBody | false {
  return (
    published.stateOf(run).is_leaving &&
    refusal(run, "is on its remote, and has left its worktree. Send it a message to take it up again.")
  );
}

function isChecked(run: Run): boolean {
  return run.queue.length === 0 && run.changes.files > 0 && checks.stateOf(run).checked === run.head;
}
