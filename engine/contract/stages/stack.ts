// A stacked run builds on another's work, follows it, and lands after it. Each keeps its own gate and the real base.
import { z } from "zod";
import { Below } from "../events/order.ts";
import { refusal } from "../parts/part.ts";
import { deliveryOf, remoteBranchOf } from "../parts/published.ts";
import { isQuestion, isWorking, type Run } from "../run.ts";
import { checks } from "./checks.ts";
import { canMerge } from "./news.ts";
import { pullRequest } from "./pull-request.ts";
import { defineStage } from "./stage.ts";

const State = z.object({
  below: Below.nullable(),
  is_same: z.boolean(),
  /** Whether a person has chosen to go on without a run that was discarded. */
  gives_up: z.boolean(),
  has_left: z.boolean(),
});
type State = z.infer<typeof State>;

/** Brings the run what has changed below it. */
export const stack = defineStage({
  name: "stack",
  commands: ["noteBelow"],
  state: { schema: State, initial: { below: null, is_same: false, gives_up: false, has_left: false } },
  on: {
    stack_moved: ({ below, is_same }) => ({ state: { below, is_same, gives_up: false } }),
    run_queued: ({ reason }, { run }) =>
      run.reason_code === "stack_broken" && reason === undefined ? { state: { gives_up: true } } : {},
    stack_left: () => ({ state: { has_left: true } }),
    // The files may be back on the commit that it left.
    rewound: () => ({ state: { has_left: false } }),
  },
  // A move that changes no file is no reason to ask a person again, so it waits until they have said yes.
  next: (run, state) => (canMerge(run) && !(state.is_same && !remoteBranchOf(run)) ? stepFor(run, state) : undefined),
  refuses: {
    mergePullRequest: (run) =>
      isStacked(run) && refusal(run, `is stacked on ${run.settings.stacked_on}. Merge that first.`),
  },
});

/** Holds an approved change until the run below has landed, or has a branch for its pull request to be against. */
export const stackOrder = defineStage({
  name: "stack_order",
  next(run) {
    if (!isStacked(run)) return undefined;
    const state: State = stack.stateOf(run);
    const { order, merges_here } = pullRequest.stateOf(run);
    const isForForge = order !== null || (deliveryOf(run) === "open" && !merges_here);
    const mayGo = remoteBranchOf(run) !== null || (isForForge && state.below?.branch !== undefined);
    return stepFor(run, state) ?? (mayGo ? undefined : "wait_below");
  },
});

function stepFor(
  run: Run,
  { below, gives_up, has_left }: State,
): "follow_below" | "leave_stack" | "pause_broken" | undefined {
  if (!below || has_left || run.merged_commit) return undefined;
  if (below.state === "discarded") return gives_up ? "leave_stack" : "pause_broken";
  if (below.state === "landed") return "leave_stack";
  return below.commit === run.base_commit ? undefined : "follow_below";
}

/** Whether the run still depends on another. */
export function isStacked(run: Run): boolean {
  const { has_left }: State = stack.stateOf(run);
  return run.settings.stacked_on !== undefined && !has_left && !isQuestion(run) && run.merged_commit === null;
}

/** The commit of another run's that this one is to begin from. One that has landed is on the base by now. */
export function footingOf(run: Run): string | undefined {
  const { below } = stack.stateOf(run);
  return below?.state === "landed" ? undefined : below?.commit;
}

/** The run that must land before this one can. */
export function waitsFor(run: Run): string | undefined {
  return isStacked(run) && stack.stateOf(run).below?.state !== "landed" ? run.settings.stacked_on : undefined;
}

/** The branch that a new pull request of the run's is to be against. */
export function pullRequestBaseOf(run: Run): string {
  return isStacked(run) ? (stack.stateOf(run).below?.branch ?? run.settings.base) : run.base;
}

/** What a run offers to build on, if that is not what the one above it already knows. */
export function newsFromBelow(run: Run, lower: Run | undefined): Below | undefined {
  const known = stack.stateOf(run).below;
  const below = lower && asBelow(lower, known?.commit === undefined);
  const isKnown = below?.state === known?.state && below?.commit === known?.commit;
  return isKnown ? undefined : below;
}

/** Once a run has begun on it, only a change that is checked and at rest is followed. What is pushed has no checkpoints. */
function asBelow(lower: Run, isFirst: boolean): Below | undefined {
  const { merged_commit, outcome, head, pull_request } = lower;
  const pushed = remoteBranchOf(lower);
  if (merged_commit) return { state: "landed", commit: merged_commit, remote: pull_request ? pushed?.into : undefined };
  // All that it had came from its base.
  if (outcome === "unchanged") return { state: "landed", commit: lower.base_commit ?? undefined };
  if (outcome === "discarded") return { state: "discarded" };
  // A fork's branch can't be the base of a pull request in another repository.
  if (pushed)
    return {
      state: "pushed",
      commit: pushed.tip,
      branch: pushed.remote === pushed.into && !pushed.fork ? pushed.name : undefined,
    };
  const isSettled = !isWorking(lower) && checks.stateOf(lower).checked === head;
  return head && (isFirst || isSettled) ? { state: "open", commit: head } : undefined;
}
