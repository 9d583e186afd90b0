import { describeWaiting, pullRequestName, pushTarget } from "./forge-wording.ts";
import { whyOnlyShown, whyUnanswerable } from "./later.ts";
import { lifecycle } from "./parts/lifecycle.ts";
import { deliveryOf, isAllPushed } from "./parts/published.ts";
import { waitsOnForge, type Run } from "./run.ts";
import { onRunner } from "./runner-wording.ts";
import { isRemote, runnerOf } from "./runners.ts";
import { pullRequestOrderOf } from "./stages/pull-request.ts";
import type { Outcome, PauseCode, Phase } from "./values.ts";
import { commandInBrief, count, firstLine, formatSoon, nameIn, PHASE_NAMES, phaseName } from "./wording.ts";

const OUTCOME_NAMES: Record<Outcome, string> = {
  merged: "Merged",
  pull_request: "Pull request opened",
  discarded: "Discarded",
  reverted: "Reverted",
  answered: "Answered",
  pushed: "Branch pushed",
  unchanged: "Nothing to change",
};

const PAUSE_NAMES: Record<string, string> = {
  setup_failed: "Setup failed",
  sign_in: "Needs sign-in",
  rate_limit: "Rate limited",
  turn_incomplete: "The agent stopped early",
  no_changes: "No changes made",
  checks_failed: "Checks still fail",
  conflict: "A conflict needs your choice",
  files_keep_changing: "Files keep changing",
  rejected: "Waiting for your changes",
  landing_blocked: "Can't merge yet",
  locked: "The worktree is locked",
  in_terminal: "Open in your terminal",
  stopped: "Stopped by you",
  rewound: "Rewound",
  restored: "Brought back",
  pull_request_failed: "No pull request yet",
  review_unreadable: "The review was unreadable",
  review_failed: "The reviewer still objects",
  budget: "Budget reached",
  pull_request: "Following the pull request",
  pull_request_closed: "The pull request was closed",
  ci_failed: "CI still fails",
  fetch_failed: "Can't fetch",
  scheduled: "Scheduled",
  after: "Waiting for other runs",
  after_failed: "A run before it didn't land",
  subtasks: "Waiting for its subtasks",
  stacked: "Waiting for the run below",
  stack_broken: "The run below was discarded",
  plan_invalid: "The plan can't be run",
  runner_full: "Waiting for room",
  runner_failed: "The runner can't be used",
  runner_lost: "Connection lost",
} satisfies Record<PauseCode, string>;

/** Undefined for a code that a later Vibe added. */
export function describePause(code: string): string | undefined {
  return Object.hasOwn(PAUSE_NAMES, code) ? PAUSE_NAMES[code] : undefined;
}

/** What a running run in its last phase is doing, if that is not to merge. */
function describePublishing(run: Run): string | undefined {
  if (run.phase !== "merge") return undefined;
  if (deliveryOf(run) !== "push") return pullRequestOrderOf(run) ? "Opening a pull request" : undefined;
  return isAllPushed(run) ? `Catching up with ${pushTarget(run)}` : `Updating ${pushTarget(run)}`;
}

/** A phase's name in a run's row of phases, whose last is not a merge if the change goes to a forge. */
export function phaseNameIn(run: Run, phase: Phase): string {
  if (phase === "plan" && run.settings.workflow === "split") return "Split";
  const isMergedHere = run.merged_commit !== null && !run.pull_request;
  const isForForge = pullRequestOrderOf(run) !== null || (deliveryOf(run) !== "merge" && !isMergedHere);
  return phase === "merge" && isForForge ? "Pull request" : phaseName(phase);
}

function describeSubtasks({ subtasks }: Run): string {
  const kept = subtasks.filter(({ outcome }) => outcome !== "dropped");
  return `${kept.filter(({ outcome }) => outcome).length} of ${count(kept.length, "subtask")} merged`;
}

function describeMergeGate(run: Run): string {
  return { merge: "Ready to merge", open: "Ready for a pull request", push: "Ready to push" }[deliveryOf(run)];
}

/** Another machine has a limit of its own. The sandbox shares this one's. */
function slotOf({ settings }: Run): string {
  return isRemote(runnerOf(settings)) ? `slot ${onRunner(settings)}` : "slot";
}

function describeWaitForPlace(reason: string): string {
  return `Waiting for the runner: ${firstLine(reason, 160).replace(/\.$/, "")}`;
}

/** What a queued or running run is doing, for beside a spinner. */
export function describeActivity(run: Run, agentName: string): string {
  if (run.status === "queued") return `Waiting for a free ${slotOf(run)}`;
  if (run.place.waiting) return describeWaitForPlace(run.place.waiting);
  if (!run.phase) return "Preparing the worktree";
  if (run.silent) return `Waiting to hear from ${agentName}`;
  if (run.phase === "answer") return `${agentName} is reading`;
  if (run.phase === "build") return `${agentName} is working`;
  return describePublishing(run) ?? `${phaseName(run.phase)} in progress`;
}

/** For a row of a list: the state and, for an open run that isn't local, where it works. */
export function describeStatusAndRunner(run: Run): string {
  const status = describeStatus(run);
  const where = run.status !== "done" && onRunner(run.settings);
  return where && !status.endsWith(where) ? `${status} · ${where}` : status;
}

/** A run's state in a few words, the same in every interface. It can hold an agent's text. */
export function describeStatus(run: Run): string {
  const [approval] = run.approvals;
  switch (run.status) {
    case "draft":
      return "Draft";
    case "queued":
      return `Queued for a ${slotOf(run)}`;
    case "running":
      if (run.place.waiting) return describeWaitForPlace(run.place.waiting);
      if (!run.phase) return "Preparing";
      if (run.phase === "answer" && !run.silent) return "Answering";
      return run.silent ? `${phaseName(run.phase)}, agent silent` : (describePublishing(run) ?? phaseName(run.phase));
    case "waiting":
      if (approval && (approval.kind === "question" || whyUnanswerable(approval)))
        return `Asks: ${firstLine(approval.title)}`;
      if (approval?.kind === "spec" || approval?.kind === "plan") return `${PHASE_NAMES[approval.kind]} ready to read`;
      if (approval?.kind === "trust") return "Run a stranger's code?";
      if (approval?.kind !== "permission") return describeMergeGate(run);
      return approval.command
        ? `Wants to run ${commandInBrief(approval.command)}`
        : `Asks: ${firstLine(approval.title)}`;
    case "paused":
      if (waitsOnForge(run)) return describeWaiting(run);
      if (run.reason_code === "subtasks") return describeSubtasks(run);
      if (run.resumes_at && run.reason_code !== "runner_full")
        return `${run.reason_code === "scheduled" ? "Starts" : "Usage limit, resumes"} ${formatSoon(Date.parse(run.resumes_at))}`;
      return lifecycle.stateOf(run).pause_name ?? describePause(run.reason_code ?? "") ?? "Paused";
    case "interrupted":
      return whyOnlyShown(run) ? "Interrupted" : "Interrupted, can resume";
    case "failed":
      return whyOnlyShown(run) ? "Failed" : "Failed, can resume";
    case "cancelled":
      return "Cancelled";
    case "done":
      if (run.parent && run.outcome === "discarded") return "Dropped";
      if (run.outcome === "pull_request" && run.settings.pr) return `Left on ${pullRequestName(run)}`;
      return run.outcome ? nameIn(OUTCOME_NAMES, run.outcome) : "Done";
    default:
      return nameIn({}, run.status);
  }
}
