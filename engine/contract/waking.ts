// When a run that is at rest goes on without a person, and when its forge is asked.
import { detourOf, nextStep } from "./decide.ts";
import type { NewEvent } from "./events.ts";
import { isFollowing, published } from "./parts/published.ts";
import { canResume, isAtGate, type Run } from "./run.ts";
import { untrustedOf } from "./stages/source.ts";
import { isStacked } from "./stages/stack.ts";
import { withdraw } from "./transitions.ts";
import type { PauseCode } from "./values.ts";

/** The stops that news from the forge may end, and the step that makes each. Any other is a person's to end. */
const STOPPED_BY: Partial<Record<string, string>> = {
  pull_request: "wait",
  ci_failed: "pause_red",
  pull_request_closed: "pause_closed",
  stacked: "wait_below",
  stack_broken: "pause_broken",
  merge: "gate",
  trust: "ask_trust",
} satisfies Partial<Record<PauseCode | "merge" | "trust", string>>;

const REASONS: Partial<Record<string, string>> = {
  conclude: "The pull request was merged.",
  ask_trust: "The branch has new commits.",
  take_in: "The branch has new commits.",
  hand_over_comments: "The pull request has new comments.",
  hand_over_ci: "CI failed.",
  pause_red: "CI failed.",
  follow_below: "The run that it is stacked on has changed.",
  leave_stack: "The run that it is stacked on has landed.",
  pause_broken: "The run that it is stacked on was discarded.",
  merge_base: "The base conflicts with the pull request.",
  pause_closed: "The pull request was closed.",
};

/** The events that set a run going, if what it stopped for no longer holds. */
export function waking(run: Run): NewEvent[] {
  if (!(run.pull_request || isStacked(run)) || detourOf(run) || !(canResume(run) || isAtGate(run))) return [];
  const [approval] = run.approvals;
  const step = nextStep({ ...run, status: "running" })?.step ?? "";
  const stoppedBy = run.status === "cancelled" ? undefined : STOPPED_BY[approval?.kind ?? run.reason_code ?? ""];
  const isOutdated = approval?.kind === "trust" && approval.commit !== untrustedOf(run)?.commit;
  if (step !== "conclude" && !isOutdated && (stoppedBy ?? step) === step) return [];
  const reason = REASONS[step] ?? "The pull request has changed.";
  return approval ? withdraw(run.approvals, reason) : [{ type: "run_queued", reason }];
}

const SHORTEST_WAIT_MS = 10_000;
const LONGEST_WAIT_MS = 10 * 60_000;
const LONGEST_WAIT_FOR_CI_MS = 60_000;
/** The wait is this share of the time for which nothing has happened. */
const WAIT_SHARE = 0.2;

/**
 * When to ask the forge about a run next. Undefined if it follows no pull request.
 *
 * @param askedAt When it was last asked, if it has been.
 */
export function nextAskAt(run: Run, askedAt: number | undefined): number | undefined {
  const { trouble, status } = run.pull_request ?? {};
  if (!isFollowing(run)) return undefined;
  const changedAt = Date.parse(published.stateOf(run).changed?.at ?? run.updated_at);
  const last = Math.max(askedAt ?? changedAt, changedAt);
  const longest = status?.jobs.some(({ state }) => state === "pending") ? LONGEST_WAIT_FOR_CI_MS : LONGEST_WAIT_MS;
  const wait = Math.min(Math.max((last - changedAt) * WAIT_SHARE, SHORTEST_WAIT_MS), longest);
  return Math.max(last + wait, Date.parse(trouble?.until ?? "") || 0);
}
