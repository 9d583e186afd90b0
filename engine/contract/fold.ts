import { VibeError } from "./errors.ts";
import type { Envelope, EventOf, EventType, RunEvent } from "./events.ts";
import { isActive, type CheckResult, type Document, type Message, type Progress, type Run } from "./run.ts";
import { conversationCost, sharesAfter, usageAfter } from "./spending.ts";
import { SCHEMA, type MessageKind } from "./values.ts";
import { describeAnswer } from "./wording.ts";
import { isReadOnly } from "./workflows.ts";

/** Raise this whenever the same events would fold to a different run. Every `run.json` is then rebuilt. */
export const FOLD_VERSION = 5;

const RESTORED = "The run is back, with the work that it had when it was discarded. Resume it, or send it a message.";

const REMEMBERED_REQUESTS = 32;

type Change = Partial<Omit<Run, "progress">> & { progress?: Partial<Progress> };
type Reducers = { [Type in EventType]?: (run: Run, event: EventOf<Type>, at: string) => Change };

/** The run after one more event. Pure. Pass no run with the first event. */
export function applyEvent(run: Run | undefined, { seq, at, event }: Envelope): Run {
  const before = run ?? create(event, at);
  const { progress, ...change } = reduce(before, event.type, event, at);
  const requests = event.request ? [...before.progress.requests, event.request].slice(-REMEMBERED_REQUESTS) : undefined;
  return {
    ...before,
    ...change,
    seq,
    updated_at: at,
    silent: isSilentAfter(before, event),
    shares: sharesAfter(before, event),
    active_ms: before.active_ms + activeTime(before, event, at),
    progress: { ...before.progress, ...progress, ...basesAfter(before, change), ...(requests && { requests }) },
  };
}

/** The run after these events, or undefined if there were none and no run to start from. */
export function fold(envelopes: readonly Envelope[], start?: Run): Run | undefined {
  return envelopes.reduce<Run | undefined>(applyEvent, start);
}

function reduce<Type extends EventType>(run: Run, type: Type, event: EventOf<Type>, at: string): Change {
  const reducer: Reducers[Type] = Object.hasOwn(reducers, type) ? reducers[type] : undefined;
  return reducer?.(run, event, at) ?? {};
}

function basesAfter({ base_commit: known, progress }: Run, { base_commit }: Change): Partial<Progress> {
  if (!base_commit || base_commit === known) return {};
  return { bases: [...progress.bases.filter((commit) => commit !== base_commit), base_commit] };
}

/** Recovery can come days after a host died, so the time before its events is not counted. */
function activeTime(run: Run, event: RunEvent, at: string): number {
  const recovering =
    event.type === "recovering" ||
    event.type === "interrupted" ||
    (event.type === "tool_returned" && event.abandoned === true);
  if (run.status !== "running" || recovering) return 0;
  return Math.max(0, Date.parse(at) - Date.parse(run.updated_at)) || 0;
}

/** A follow-up or a new budget is a person's doing, and says nothing of the agent. */
function isSilentAfter({ silent }: Run, event: RunEvent): boolean {
  if (event.type === "notice") return event.silent === true;
  return silent && (event.type === "message_queued" || event.type === "budget_changed");
}

function create(event: RunEvent, at: string): Run {
  if (event.type !== "run_created") throw new VibeError("damaged", "The log does not begin with run_created.");
  return {
    schema: SCHEMA,
    id: event.run,
    uuid: event.uuid,
    task: event.task,
    requires: event.requires ?? [],
    ...taskOf(event),
    status: event.draft ? "draft" : "queued",
    outcome: null,
    phase: null,
    reason: null,
    reason_code: null,
    silent: false,
    branch: null,
    worktree: null,
    seq: 0,
    approvals: [],
    usage: { input_tokens: null, output_tokens: null, total_tokens: null, cost: null, currency: null },
    shares: [],
    active_ms: 0,
    created_at: at,
    updated_at: at,
    session: null,
    todo: [],
    documents: { spec: null, plan: null },
    review: null,
    checks: [],
    changes: { files: 0, additions: 0, deletions: 0 },
    base_commit: null,
    head: null,
    reviewed_commit: null,
    merged_commit: null,
    revert_commit: null,
    pull_request: null,
    kept_ref: null,
    kept_files: [],
    warning: null,
    progress: {
      ready: false,
      copied: { files: [] },
      left_out: [],
      bases: [],
      phase_open: false,
      turns: 0,
      turned: false,
      open_calls: [],
      checked: null,
      approved: null,
      approved_at: null,
      reviewed_base: null,
      cautions: [],
      gated: false,
      build_ordered: false,
      read_only: false,
      review_settled: null,
      review_rounds: 0,
      reviewer_cost: 0,
      fixes: 0,
      rewrites: 0,
      last_fix: null,
      conflicts: [],
      subjects: [],
      proposed_message: null,
      commit_message: null,
      landing: null,
      moving_since: null,
      delivered_at: null,
      terminal: null,
      rewind: null,
      rewound_to: null,
      revert: null,
      pull_request: null,
      pushes: [],
      last_decision: null,
      requests: [],
    },
    fold_version: FOLD_VERSION,
  };
}

type Task = Pick<Run, "title" | "prompt" | "prompt_file" | "images" | "settings" | "agent" | "base" | "queue">;

function taskOf({ title, prompt, prompt_file, images, settings }: EventOf<"run_created" | "draft_edited">): Task {
  const message: Message = { id: "task", kind: "task", text: prompt, text_file: prompt_file, images, sent: false };
  return { title, prompt, prompt_file, images, settings, agent: settings.agent, base: settings.base, queue: [message] };
}

function informed({ session, phase }: Run): Change {
  return phase !== "review" && session && !session.informed ? { session: { ...session, informed: true } } : {};
}

function withCheck(run: Run, result: CheckResult): Change {
  const others = run.checks.filter((check) => check.commit === result.commit && check.command !== result.command);
  return { checks: [...others, result] };
}

/** @param name A phase or a kind of approval, which may not be a document's. */
function withDocumentStatus({ documents }: Run, name: string | null, status: Document["status"]): Change {
  const document = name === "spec" || name === "plan" ? documents[name] : null;
  return name && document ? { documents: { ...documents, [name]: { ...document, status } } } : {};
}

/** Vibe's own messages count against a limit. One from a person starts the counts again. */
function progressAfter(
  kind: MessageKind,
  { head, checks, progress: { fixes, review_rounds } }: Run,
): Partial<Progress> {
  if (kind === "conflict") return { fixes: fixes + 1, last_fix: { head, check: null } };
  if (kind === "check_failure") return { fixes: fixes + 1, last_fix: { head, check: checks.at(-1)?.command ?? "" } };
  if (kind === "findings") return { fixes: 0, review_rounds: review_rounds + 1 };
  return kind === "build" ? { build_ordered: true } : { fixes: 0, review_rounds: 0 };
}

/** A stopped run has nothing under way. */
function stopped(run: Run): Change {
  return { approvals: [], checks: run.checks.filter((check) => check.passed !== null) };
}

const reducers: Reducers = {
  draft_edited: (_run, event) => taskOf(event),
  run_queued: (run, { agent, profile, model }) => ({
    status: "queued",
    reason: null,
    reason_code: null,
    ...(agent && { agent, settings: { ...run.settings, agent, profile, model } }),
    ...(agent && agent !== run.agent && { session: null }),
    // Resuming gives the agent fresh attempts. Waiting for a slot on the way does not.
    progress: isActive(run) ? {} : { turned: false, fixes: 0, rewrites: 0 },
  }),
  run_started: (run, { base_commit, branch, worktree }) => ({
    status: "running",
    base_commit,
    head: run.head ?? base_commit,
    branch,
    worktree,
  }),
  worktree_ready: (run, { copied: files, copied_file: files_file, worktree = run.worktree, subjects = [] }) => ({
    worktree,
    progress: { ready: true, copied: { files, files_file }, subjects },
  }),
  worktree_lost: () => ({ progress: { ready: false } }),
  phase_started: (_run, { phase }) => ({ phase, progress: { phase_open: true } }),
  phase_finished: () => ({ progress: { phase_open: false } }),

  message_queued: (run, { message: id, kind, text, text_file, images }) => ({
    queue: [...run.queue, { id, kind, text, text_file, images, sent: false }],
    progress: progressAfter(kind, run),
  }),
  session_lost: () => ({ session: null }),
  agent_started: (run, { session: id, memory, model = null, reviewer }) =>
    reviewer
      ? { progress: { reviewer_cost: 0 } }
      : {
          session: {
            id,
            memory,
            model,
            informed: memory === "resumed",
            cost: run.session?.id === id ? run.session.cost : 0,
          },
        },
  turn_started: (run, { turn, messages }) => ({
    ...withDocumentStatus(run, run.phase, "outdated"),
    queue: run.queue.map((message) => (messages.includes(message.id) ? { ...message, sent: true } : message)),
    progress: {
      turns: turn,
      rewrites: run.phase === "review" ? run.progress.rewrites : 0,
      read_only: isReadOnly(run.phase),
    },
  }),
  agent_text: informed,
  agent_thought: informed,
  agent_plan: (run, { entries }) => (run.phase === "review" ? {} : { todo: entries }),
  tool_called: (run, { call }) => ({ ...informed(run), progress: { open_calls: [...run.progress.open_calls, call] } }),
  tool_returned: (run, { call }) => ({
    progress: { open_calls: run.progress.open_calls.filter((open) => open !== call) },
  }),
  usage_reported: (run, event) => {
    const { session, phase } = run;
    const cost = event.session_cost ?? conversationCost(run);
    const baseline =
      phase === "review" ? { progress: { reviewer_cost: cost } } : { session: session && { ...session, cost } };
    return { ...baseline, usage: usageAfter(run, event) };
  },
  turn_finished: (run, { complete }) =>
    complete
      ? {
          ...informed(run),
          queue: run.queue.filter(({ sent }) => !sent),
          progress: run.phase === "build" ? { turned: true, rewound_to: null } : {},
        }
      : {},

  document_written: (run, { kind, text, text_file }) => ({
    documents: { ...run.documents, [kind]: { text, text_file, status: "written" } },
  }),
  review_finished: (run, { commit, agent, approved, summary, findings }) => ({
    review: { commit, agent, round: (run.review?.round ?? 0) + 1, approved, summary, findings },
    progress: { review_settled: approved ? commit : null, read_only: false },
  }),
  budget_changed: (run, { budget }) => ({ settings: { ...run.settings, budget } }),

  approval_requested: (run, { type: _type, run: _run, request: _request, approval: id, automatic, ...details }, at) =>
    automatic
      ? {}
      : {
          status: "waiting",
          approvals: [...run.approvals, { id, ...details, requested_at: at }],
          // A gate asks anew whether the change is to be merged or to be a pull request.
          progress:
            details.kind === "permission"
              ? {}
              : { read_only: false, pull_request: null, gated: run.progress.gated || details.kind === "merge" },
        },
  approval_resolved: (run, { approval: id, approved, by, withdrawn, commit_message = null }, at) => {
    const approval = run.approvals.find((pending) => pending.id === id);
    if (!approval) return {};
    const approvals = run.approvals.filter((pending) => pending !== approval);
    const reviewed = withdrawn ? undefined : approval.commit;
    return {
      ...(approved && withDocumentStatus(run, approval.kind, "approved")),
      approvals,
      status: approvals.length > 0 ? "waiting" : "running",
      reviewed_commit: reviewed ?? run.reviewed_commit,
      progress: {
        last_decision: { approval: id, summary: describeAnswer({ approved, by, withdrawn }) },
        ...(reviewed && { reviewed_base: run.base_commit }),
        ...(reviewed && approved && { approved: reviewed, approved_at: at, commit_message, cautions: [] }),
      },
    };
  },

  committed: (run, { commit, base_commit, changes, cause }) => ({
    head: commit,
    base_commit,
    changes,
    progress: { rewrites: cause === "checks" || cause === "hook" ? run.progress.rewrites + 1 : 0 },
  }),
  files_left_out: (run, { files, files_file }) => ({
    progress: { left_out: [...run.progress.left_out, { files, files_file }] },
  }),
  files_kept: (run, { folder, files, files_file }) => ({
    kept_files: [...run.kept_files, { folder, files, files_file }],
  }),
  commit_message_proposed: (_run, { text }) => ({ progress: { proposed_message: text } }),
  caution_raised: (run, { text }) => ({
    progress: { approved: null, gated: true, cautions: [...new Set([...run.progress.cautions, text])] },
  }),
  validation_started: (run, { command, call, commit }) =>
    withCheck(run, { command, call, commit, passed: null, exit_code: null, duration_ms: null }),
  validation_finished: (run, { command, call, commit, passed, exit_code, duration_ms }) => ({
    ...withCheck(run, { command, call, commit, passed, exit_code, duration_ms }),
    progress: passed ? {} : { approved: null },
  }),
  checks_passed: ({ progress }, { commit }) => ({
    // A rewind can still bring their markers back.
    progress: { checked: commit, conflicts: progress.conflicts.map((conflict) => ({ ...conflict, commit: null })) },
  }),
  base_merged: (run, { commit, base_commit, changes }) => ({
    head: commit,
    base_commit,
    changes,
    progress: {
      approved: run.progress.approved === run.head ? commit : null,
      review_settled: run.progress.review_settled === run.head ? commit : null,
    },
  }),
  conflicts_found: ({ head, base_commit, progress }, { files, files_file, own = false, commit = null }) => ({
    progress: {
      conflicts: [...progress.conflicts, { files, files_file, own, commit, head, base_commit, shown: false }],
      approved: null,
      checked: null,
    },
  }),
  landing_started: (_run, { commit }, at) => ({ progress: { landing: commit, moving_since: at, delivered_at: at } }),
  landing_abandoned: () => ({ progress: { landing: null } }),
  merged: (run, { commit }, at) => ({
    merged_commit: commit,
    // A commit hook that once refused this commit has now accepted it.
    checks: run.checks.filter((check) => check.passed),
    progress: { landing: null, delivered_at: at },
  }),
  work_kept: (_run, { ref }) => ({ kept_ref: ref }),

  rewind_started: (_run, { turn, commit, base_commit, changes, ref }) => ({
    progress: { rewind: { turn, commit, base_commit, changes, ref }, approved: null },
  }),
  rewind_abandoned: () => ({ progress: { rewind: null } }),
  rewound: (run, { turn, commit, base_commit, changes }) => ({
    head: commit,
    base_commit,
    changes,
    checks: [],
    // What was said about the abandoned work no longer applies. A request that was never sent still does.
    queue: run.queue.filter(
      ({ kind, sent }) =>
        kind === "task" || kind === "build" || (!sent && (kind === "follow_up" || kind === "rejection")),
    ),
    progress: { rewind: null, rewound_to: turn, checked: null, review_settled: null, proposed_message: null },
  }),
  revert_started: (_run, { commit, base_commit }, at) => ({
    progress: { revert: { commit, base_commit }, moving_since: at },
  }),
  revert_abandoned: () => ({ progress: { revert: null } }),
  reverted: (_run, { commit }) => ({ outcome: "reverted", revert_commit: commit, progress: { revert: null } }),
  restored: (run, { commit, base_commit = run.base_commit, changes = run.changes }) => ({
    ...(commit ? { status: "paused", reason: RESTORED, reason_code: "restored" } : { status: "draft" }),
    outcome: null,
    head: commit ?? null,
    base_commit,
    changes,
    kept_ref: null,
    progress: { ready: false, checked: null, approved: null },
  }),
  pull_request_requested: (_run, { commit, remote, branch, title, draft }, at) => ({
    progress: { approved: commit, approved_at: at, pull_request: { remote, branch, title, draft } },
  }),
  push_started: (run, { commit, head }) => ({ progress: { pushes: [...run.progress.pushes, { commit, head }] } }),
  pull_request_opened: (run, { url, remote, branch, commit }, at) => ({
    progress: { delivered_at: at },
    pull_request: { url, remote, branch, commit },
    checks: run.checks.filter((check) => check.passed),
  }),

  terminal_opened: (_run, { ticket }) => ({ progress: { terminal: ticket } }),
  terminal_closed: (run) => ({
    // The person has taken over whatever the hosted agent was doing, unless there is still nothing to check.
    queue:
      run.changes.files > 0
        ? run.queue.filter(({ sent, kind }) => !sent && kind !== "task" && kind !== "build")
        : run.queue,
    progress: { terminal: null, build_ordered: run.progress.build_ordered || run.changes.files > 0 },
  }),
  paused: (run, { code, reason }) => ({
    ...stopped(run),
    status: "paused",
    reason,
    reason_code: code,
    progress: {
      read_only: false,
      // The reviewer and the builder have had their rounds, so a person judges this commit.
      ...(code === "review_failed" && { review_settled: run.head }),
      ...(code === "conflict" && { conflicts: run.progress.conflicts.map((past) => ({ ...past, shown: true })) }),
      ...(code === "pull_request_failed" && { approved: null }),
    },
  }),
  interrupted: (run, { reason }) => ({
    ...stopped(run),
    status: "interrupted",
    reason,
    progress: { phase_open: false },
  }),
  run_finished: (run, { status, outcome = null, error }) => ({
    ...stopped(run),
    status,
    outcome,
    reason: error?.message ?? null,
    reason_code: error?.code ?? null,
    worktree: status === "done" ? null : run.worktree,
    progress: { read_only: false },
  }),
  unreadable: (_run, { file }) => ({ warning: `${file} has a damaged line. The event on it is skipped.` }),
};
