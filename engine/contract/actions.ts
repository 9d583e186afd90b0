// What a person can do to a run now, and the words for it. Every interface offers these, and decides none itself.
import { agentAtWork, type AgentStatus } from "./agents.ts";
import { exhaustedPart } from "./budget.ts";
import { isPlainCommand } from "./command-prefix.ts";
import { allows, refusalOf, whyCommandsAreFixed } from "./decide.ts";
import { pullRequestName, pushTarget } from "./forge-wording.ts";
import { despiteChecksForm, mergePullRequestForm } from "./forms.ts";
import { whyOnlyShown, whyUnanswerable } from "./later.ts";
import { deliveryOf, isClosed, isDelivered, isFollowing } from "./parts/published.ts";
import { isSteerable } from "./parts/session.ts";
import { hasWon, openRivals } from "./race.ts";
import { canResume, isActive, isQuestion, waitsItsTurn, waitsOnForge, type Approval, type Run } from "./run.ts";
import { isRemote, LOCAL, runnerOf } from "./runners.ts";
import { failingChecks } from "./stages/checks.ts";
import { untrustedOf } from "./stages/source.ts";
import { waitsFor } from "./stages/stack.ts";
import { awaitsSubtasks, isSplit } from "./stages/subtasks.ts";
import type { ApprovalKind, PauseCode } from "./values.ts";
import { commandInBrief, count, listNames } from "./wording.ts";

/** What a run's actions depend on, beside the run. */
export interface Circumstances {
  /** The runs of its task, itself among them. */
  race?: readonly Run[];
  /** Without these, the run's agent is taken to have a CLI and a sign-in of its own. */
  agents?: readonly Pick<AgentStatus, "id" | "has_terminal" | "has_sign_in">[];
  /** The whole that it is a subtask of. Without this, a dropped subtask is taken to be past bringing back. */
  parent?: Run;
}

export interface Confirmation {
  title: string;
  detail: string;
  /** The label of the button that says yes. */
  action: string;
  /** `key` if it is asked only where a single key does the action. A labelled button is deliberate enough. */
  askedFor: "all" | "key";
}

interface Wording {
  label: string;
  /** What it does, as a phrase to go beside a command. */
  meaning: string;
  confirmation?: Confirmation;
}

export interface RunAction extends Wording {
  id: ActionId;
  /** Whether it is a way on from where the run has stopped. These come first, and the very first is the obvious one. */
  isWayOn: boolean;
  /** The approval that it answers, if any. */
  approval?: string;
}

/** When each action is offered: the run's owner would take it, and it has a use. Those that are no way on are offered in this order. */
const CONDITIONS = {
  approve: (run) => gateOf(run) !== undefined && gateOf(run) !== "question" && !isAskedToOpen(run),
  merge_here: isAskedToOpen,
  answer: (run) => gateOf(run) === "question",
  reject: (run) => gateOf(run) !== undefined,
  always_allow: (run) => gateOf(run) === "permission" && Boolean(run.approvals[0]?.command),
  allow_similar: (run) => gateOf(run) === "permission" && isPlainCommand(run.approvals[0]?.command ?? ""),
  edit_document: (run) => gateOf(run) === "spec" || gateOf(run) === "plan",
  start: (run) => allows(run, "start"),
  edit: (run) => allows(run, "edit"),
  sign_in: (run, { agents }) =>
    run.reason_code === "sign_in" &&
    // A profile's key stands in for the login, so signing in would change nothing.
    !profileAtWork(run) &&
    // Another machine has its own login.
    !isRemote(runnerOf(run.settings)) &&
    (agents?.some(({ id, has_sign_in }) => id === agentAtWork(run) && has_sign_in) ?? true),
  resume: (run) => canResume(run) && allows(run, "resume") && run.reason_code !== "subtasks",
  compare: (_run, { race = [] }) => race.length > 1,
  follow_up: (run) => allows(run, "send"),
  // A subtask's base is its parent's branch, which no other task may land on.
  carry_on: (run) => run.status === "done" && run.outcome !== "discarded" && !run.parent,
  send_now: (run) => isSteerable(run) && allows(run, "send"),
  stop: (run) => allows(run, "stop"),
  cancel: (run) => isActive(run) || waitsItsTurn(run),
  discard_rivals: (run, { race = [] }) => hasWon(run) && openRivals(race).length > 0,
  pull_request: (run) =>
    allows(run, "pr") && (deliveryOf(run) !== "push" || isClosed(run) || run.reason_code === "pull_request_failed"),
  merge_pull_request: (run) => allows(run, "mergePullRequest"),
  sync: isFollowing,
  follow: (run) => allows(run, "follow"),
  unfollow: (run) => allows(run, "mergePullRequest") && allows(run, "pr"),
  rewind: (run) => allows(run, "rewind"),
  budget: (run) => allows(run, "budget"),
  controls: (run) => run.status !== "draft" && allows(run, "set"),
  check: (run) => run.settings.checks.length > 0 && allows(run, "check"),
  edit_checks: (run) => run.status !== "draft" && !whyCommandsAreFixed(run) && allows(run, "set"),
  despite_checks: (run) => allows(run, "waive"),
  launch: (run, { agents }) =>
    allows(run, "handOver") && (agents?.some(({ id, has_terminal }) => id === run.agent && has_terminal) ?? true),
  discard: (run) => allows(run, "discard") && !isDelivered(run),
  undo: (run, { parent }) => allows(run, "undo") && (!run.parent || (parent !== undefined && awaitsSubtasks(parent))),
} satisfies Record<string, (run: Run, circumstances: Circumstances) => boolean>;

export type ActionId = keyof typeof CONDITIONS;
export const ACTION_IDS = Object.keys(CONDITIONS) as ActionId[];

/** At this merge gate, the obvious yes is a pull request, whose text a person may want to edit first. */
function isAskedToOpen(run: Run): boolean {
  return gateOf(run) === "merge" && deliveryOf(run) === "open";
}

function isOverBudget(run: Run): boolean {
  return run.reason_code === "budget" && exhaustedPart(run, run.settings.budget) !== undefined;
}

const ANSWERS: Record<ApprovalKind, ActionId[]> = {
  permission: ["approve", "reject", "always_allow", "allow_similar"],
  question: ["answer", "reject"],
  spec: ["approve", "reject", "edit_document"],
  plan: ["approve", "reject", "edit_document"],
  merge: ["approve", "reject", "pull_request"],
  trust: ["approve", "reject"],
};

/** The pauses whose ways on are not just to resume or discard. */
const WAYS_ON: Partial<Record<string, ActionId[]>> = {
  sign_in: ["sign_in", "resume"],
  in_terminal: ["resume"],
  pull_request_failed: ["pull_request", "resume", "discard"],
  pull_request: ["merge_pull_request", "sync", "follow_up"],
  pull_request_closed: ["pull_request", "sync", "discard"],
  ci_failed: ["resume", "follow_up", "sync"],
  conflict: ["follow_up", "resume", "discard"],
  no_changes: ["follow_up", "resume", "discard"],
  rejected: ["follow_up", "resume", "discard"],
  stopped: ["follow_up", "resume", "discard"],
  rewound: ["follow_up", "resume", "discard"],
  checks_failed: ["resume", "follow_up", "edit_checks", "despite_checks", "discard"],
  setup_failed: ["resume", "edit_checks", "discard"],
  files_keep_changing: ["resume", "follow_up", "discard"],
  restored: ["resume", "follow_up", "discard"],
  review_failed: ["resume", "follow_up", "discard"],
  turn_incomplete: ["resume", "follow_up", "discard"],
  plan_invalid: ["resume", "follow_up", "discard"],
  scheduled: ["resume", "cancel"],
  after: ["resume", "cancel"],
  subtasks: ["cancel"],
  stacked: ["follow_up", "cancel"],
} satisfies Partial<Record<PauseCode, ActionId[]>>;

function isRedOnBaseAlone(run: Run): boolean {
  const failing = failingChecks(run);
  return failing.length > 0 && failing.every((check) => check.passed_on_base === false);
}

/** Whether a person has said no to a stranger's code. No agent can be told anything until they say yes. */
function isDistrusted(run: Run): boolean {
  return run.reason_code === "rejected" && untrustedOf(run) !== null;
}

function waysOn(run: Run): ActionId[] {
  const gate = gateOf(run);
  if (gate) return isAskedToOpen(run) ? ["pull_request", "reject", "merge_here"] : ANSWERS[gate];
  if (waitsOnForge(run) && run.pull_request?.trouble) return ["sync", "follow_up"];
  if (run.status === "draft") return ["start", "edit"];
  if (run.outcome === "answered") return ["follow_up", "carry_on"];
  if (run.status === "done") return run.outcome === "discarded" ? ["undo"] : ["discard_rivals"];
  if (isOverBudget(run)) return ["budget", "discard"];
  if (isDistrusted(run)) return ["resume", "discard"];
  if (run.reason_code === "rate_limit" && waitsItsTurn(run)) return ["resume", "cancel"];
  // More attempts are not the obvious way past what the change didn't break.
  if (run.reason_code === "checks_failed" && isRedOnBaseAlone(run))
    return ["despite_checks", "edit_checks", "resume", "follow_up", "discard"];
  return canResume(run) ? (WAYS_ON[run.reason_code ?? ""] ?? ["resume", "discard"]) : [];
}

/** The pauses from which resuming is not just carrying on. */
const RESUMING: Partial<Record<string, Wording>> = {
  in_terminal: { label: "Take back", meaning: "stop the agent there, and keep its edits" },
  conflict: { label: "Go to the merge gate", meaning: "go on to the merge gate" },
  review_failed: { label: "Go to the merge gate", meaning: "go on to the merge gate" },
  review_unreadable: { label: "Review again", meaning: "review it again" },
  pull_request: { label: "Check my edits", meaning: "check what you have edited in its worktree, to push it" },
  scheduled: { label: "Start now", meaning: "start it now" },
  runner_full: { label: "Try now", meaning: "look for room now" },
  after: { label: "Start now", meaning: "start it without waiting" },
  after_failed: { label: "Start all the same", meaning: "start it all the same" },
  stacked: { label: "Check my edits", meaning: "check what you have edited in its worktree" },
  stack_broken: { label: "Go on without it", meaning: "take that run's change out of this one, and go on" },
  plan_invalid: { label: "Ask again", meaning: "ask the agent again" },
  ci_failed: { label: "Try again", meaning: "give the agent more attempts" },
  pull_request_failed: { label: "Back to the merge gate", meaning: "go back to the merge gate" },
} satisfies Partial<Record<PauseCode, Wording>>;

const WORDINGS: Record<ActionId, (run: Run, circumstances: Circumstances) => Wording> = {
  approve: (run) => {
    if (gateOf(run) === "permission") return { label: "Allow once", meaning: "allow it" };
    if (gateOf(run) === "trust")
      return asking("key", { label: "Run it", meaning: "let this code run as you" }, "Let this code run as you?", "");
    if (gateOf(run) !== "merge") return { label: "Approve", meaning: "go ahead with it" };
    if (deliveryOf(run) === "push")
      return asking("key", { label: "Push", meaning: "push it" }, `Push ${run.id} to ${pushTarget(run)} now?`, "");
    const below = waitsFor(run);
    if (below)
      return asking(
        "key",
        { label: `Merge after ${below}`, meaning: `merge it once ${below} has landed` },
        `Merge ${run.id} into ${run.base} once ${below} has landed?`,
        "",
      );
    return asking("key", { label: "Merge", meaning: "merge it" }, `Merge ${run.id} into ${run.base} now?`, "");
  },
  merge_here: ({ id, base }) =>
    asking(
      "key",
      { label: "Merge here", meaning: `merge it into your ${base} instead` },
      `Merge ${id} into ${base} now?`,
      "",
    ),
  answer: () => ({ label: "Answer", meaning: "answer it" }),
  reject: (run) => {
    if (gateOf(run) === "question") return { label: "Skip", meaning: "let the agent decide" };
    if (gateOf(run) === "trust") return { label: "Not now", meaning: "run nothing, and pause" };
    return gateOf(run) === "permission"
      ? { label: "Deny", meaning: "deny it" }
      : { label: "Request changes", meaning: "ask for changes" };
  },
  always_allow: ({ approvals }) =>
    asking(
      "key",
      { label: "Always allow", meaning: "allow this exact command in this project from now on" },
      "Always allow this exact command in this project?",
      commandInBrief(approvals[0]?.command ?? ""),
    ),
  allow_similar: () => ({ label: "Allow similar", meaning: "allow commands that begin like it from now on" }),
  edit_document: (run) => ({ label: `Edit the ${gateOf(run)}`, meaning: "go ahead with your own version" }),
  start: () => ({ label: "Start", meaning: "start it" }),
  edit: () => ({ label: "Edit", meaning: "change its task" }),
  sign_in: () => ({ label: "Sign in", meaning: "sign in, and carry on" }),
  resume(run) {
    if (run.reason_code === "rate_limit" && run.resumes_at) return { label: "Try now", meaning: "try again now" };
    if (isSplit(run)) return { label: "Resume all", meaning: "carry on, with all its subtasks" };
    return RESUMING[run.reason_code ?? ""] ?? { label: "Resume", meaning: "carry on" };
  },
  follow_up: (run) =>
    isQuestion(run)
      ? { label: "Ask more", meaning: "ask more" }
      : {
          label: waysOn(run)[0] === "follow_up" ? "Tell the agent what to do" : "Follow up",
          meaning: "tell the agent what to do",
        },
  carry_on: (run) => ({
    label: isQuestion(run) ? "Now build it" : "Carry on",
    meaning: "start a task with this conversation",
  }),
  send_now: () => ({ label: "Send now", meaning: "tell the agent during its turn" }),
  stop: () => ({ label: "Stop the turn", meaning: "stop the agent, and keep its conversation" }),
  cancel: (run) =>
    asking(
      "key",
      isSplit(run)
        ? { label: "Stop all", meaning: "stop it and its subtasks, and keep their work" }
        : { label: "Cancel run", meaning: "stop it, and keep its work" },
      `Cancel ${run.id}?`,
      "Its work is kept, and it can be resumed.",
    ),
  compare: () => ({ label: "Compare", meaning: "see the runs of this race side by side" }),
  discard_rivals: (_run, { race = [] }) => {
    const ids = openRivals(race);
    const label = `Discard ${ids.length > 1 ? count(ids.length, "run") : ids[0]}`;
    const detail = "The work is kept, and a discarded run can be brought back.";
    return asking("key", { label, meaning: "drop it, and keep its work" }, `Discard ${listNames(ids)}?`, detail);
  },
  pull_request(run) {
    if (isClosed(run)) return { label: "Open another", meaning: "open a new pull request from the same branch" };
    if (run.reason_code === "pull_request_failed")
      return { label: `Retry the ${deliveryOf(run) === "push" ? "push" : "pull request"}`, meaning: "try again" };
    const instead = deliveryOf(run) === "merge" ? " instead of merging" : "";
    return { label: "Open pull request", meaning: `open a pull request${instead}` };
  },
  merge_pull_request(run) {
    const { title, detail } = mergePullRequestForm(run);
    const wording = { label: `Merge ${pullRequestName(run)}`, meaning: "have the forge merge it" };
    return asking("all", wording, title, detail);
  },
  sync: () => ({ label: "Ask the forge now", meaning: "ask the forge now" }),
  follow: (run) => ({ label: `Follow ${pullRequestName(run)}`, meaning: "follow its CI and its reviews" }),
  unfollow: (run) =>
    asking(
      "key",
      { label: "Stop following", meaning: "end the run, and leave the pull request open" },
      `Stop following ${pullRequestName(run)}?`,
      "The run ends, and the pull request stays open. You can follow it again.",
    ),
  check: () => ({ label: "Run the checks again", meaning: "run its checks again, with no turn of the agent" }),
  edit_checks: ({ reason_code }) => ({
    label: reason_code === "setup_failed" ? "Change the setup" : "Change the checks",
    meaning: "change its checks or its setup",
  }),
  despite_checks(run) {
    const { title, detail, action } = despiteChecksForm(run);
    return asking(
      "all",
      { label: action, meaning: `${deliveryOf(run) === "merge" ? "merge" : "push"} it though its checks fail` },
      title,
      detail,
    );
  },
  rewind: () => ({ label: "Rewind", meaning: "take its files back to an earlier turn" }),
  budget: (run) =>
    isOverBudget(run)
      ? { label: "Raise and resume", meaning: "raise its budget, and carry on" }
      : { label: "Budget", meaning: "limit what it may spend" },
  controls: () => ({ label: "Model and permissions", meaning: "change its model, effort or permissions" }),
  launch: () => ({ label: "Launch agent in terminal", meaning: "take it over in the agent's own CLI" }),
  discard: (run) => asking("all", { label: "Discard", meaning: "drop it" }, `Discard ${run.id}?`, describeDiscard(run)),
  undo: ({ id, base, outcome }) =>
    outcome === "discarded"
      ? { label: "Bring back", meaning: "bring it back" }
      : asking(
          "all",
          { label: "Undo", meaning: "revert it with a new commit" },
          `Undo the merge of ${id}?`,
          `A new commit on ${base} reverts what ${id} changed. No check runs on it, and your uncommitted edits are left alone.`,
          "Undo the merge",
        ),
};

function describeDiscard({ branch, pull_request, parent }: Run): string {
  if (parent)
    return `Its work is left out of ${parent}. You can bring it back only while ${parent} waits for other subtasks.`;
  if (!branch) return "It moves to Done, from where you can bring it back.";
  const request = pull_request ? " Its pull request is left as it is." : "";
  return `It ends without merging, and its worktree is removed. Its commits and edits are kept, and you can bring it back.${request}`;
}

function asking(
  askedFor: Confirmation["askedFor"],
  wording: Wording,
  title: string,
  detail: string,
  action = wording.label,
): Wording {
  return { ...wording, confirmation: { title, detail, action, askedFor } };
}

/** What can be done to a run now, most needed first. The answers are to its oldest approval. */
export function actionsOf(run: Run, circumstances: Circumstances = {}): RunAction[] {
  const ways = waysOn(run);
  const gate = gateOf(run);
  const candidates: ActionId[] = whyOnlyShown(run) ? ["compare"] : [...new Set([...ways, ...ACTION_IDS])];
  return candidates
    .filter((id) => CONDITIONS[id](run, circumstances))
    .map((id) => ({
      id,
      ...WORDINGS[id](run, circumstances),
      isWayOn: ways.includes(id),
      approval: gate && ways.includes(id) ? run.approvals[0]?.id : undefined,
    }));
}

/** Why a run has no `launch`, if its runner is all that is in the way. An interface says so where it would offer that. */
export function whyRunnerBarsLaunch(run: Run, circumstances: Circumstances = {}): string | undefined {
  if (runnerOf(run.settings) === LOCAL || whyOnlyShown(run)) return undefined;
  const asLocal = { ...run, settings: { ...run.settings, runner: LOCAL } };
  return CONDITIONS.launch(asLocal, circumstances) ? refusalOf(run, "handOver")?.message : undefined;
}

/** Whether a run has a worktree in which its change can be tried, with a shell or its dev server. */
export function canBeTried(run: Run): boolean {
  return !whyOnlyShown(run) && allows(run, "startService");
}

/** The actions that answer one approval, of the several that a run can have. */
export function answersTo(run: Run, approval: Approval): RunAction[] {
  return actionsOf({ ...run, approvals: [approval] }).filter((action) => action.approval !== undefined);
}

/** The question that `answersTo` answers. */
export function questionOf(run: Run, { kind, title }: Approval): string {
  if (kind === "question") return title;
  if (kind === "permission") return "Allow?";
  if (kind === "trust") return "Let this code run as you?";
  if (kind !== "merge") return `Go ahead with this ${kind}?`;
  const questions = {
    merge: `Merge into ${run.base}?`,
    open: `Open a pull request into ${run.base}?`,
    push: `Push to ${pushTarget(run)}?`,
  };
  return questions[deliveryOf(run)];
}

/** The stops that are the agent's doing, or that it may have a way round. Any agent would meet the others again. */
const AGENTS_OWN = new Set<Run["reason_code"]>([
  null,
  "sign_in",
  "rate_limit",
  "turn_incomplete",
  "no_changes",
  "plan_invalid",
  "checks_failed",
  "ci_failed",
  "rejected",
  "stopped",
  "restored",
  "agent_failed",
  "agent_missing",
  "unknown_agent",
  "not_found",
  "bad_config",
]);

/** Whether another agent or profile could get a stopped run further. A switch changes the builder, and never the reviewer. */
export function canSwitchHelp(run: Run): boolean {
  return (
    canResume(run) &&
    !isSplit(run) &&
    AGENTS_OWN.has(run.reason_code) &&
    !isDistrusted(run) &&
    agentAtWork(run) === run.agent
  );
}

/** Undefined if the agent at work uses its own login. */
export function profileAtWork(run: Run): string | undefined {
  return agentAtWork(run) === run.agent ? run.settings.profile : run.settings.reviewer_profile;
}

/** The kind of the oldest approval, if this Vibe can answer it. */
function gateOf({ approvals: [approval] }: Run): ApprovalKind | undefined {
  return whyUnanswerable(approval) ? undefined : approval?.kind;
}
