import { z } from "zod";
import { commandResult, event, headMoved, whole } from "./events/define.ts";
import { evidenceEvents } from "./events/evidence.ts";
import { forgeEvents } from "./events/forge.ts";
import { orderEvents } from "./events/order.ts";
import { runnerEvents } from "./events/runners.ts";
import { serviceEvents } from "./events/services.ts";
import { takeBackEvents } from "./events/take-back.ts";
import { AgentOption, UsageLimit } from "./offers.ts";
import { ErrorBody, Remedy } from "./problems.ts";
import { AnswerContent, QuestionField } from "./questions.ts";
import { Port } from "./services.ts";
import { Budget, Controls, Settings } from "./settings.ts";
import {
  ApprovalKind,
  CallId,
  Changes,
  Commit,
  CostScope,
  DocumentKind,
  Finding,
  Memory,
  MessageKind,
  Outcome,
  PauseCode,
  Phase,
  RunId,
  SCHEMA,
  StoredImage,
  TodoEntry,
  Usage,
} from "./values.ts";

const task = {
  title: z.string(),
  prompt: z.string(),
  prompt_file: whole,
  images: z.array(StoredImage),
  settings: Settings,
};

const toolDetails = {
  title: z.string(),
  title_file: whole,
  /** ACP's kind of tool: read, edit, delete, move, search, execute, think, fetch or other. */
  tool_kind: z.string(),
  input: z.unknown(),
  input_file: whole,
  command: z.string().optional(),
  command_file: whole,
  /** Relative to the worktree when inside it. */
  paths: z.array(z.string()),
  paths_file: whole,
  /** The tool's edits, as a unified diff. */
  patch: z.string().optional(),
  patch_file: whole,
  changes: Changes.optional(),
};

export const ToolDetails = z.object(toolDetails);
export type ToolDetails = z.infer<typeof ToolDetails>;

/** A merge gate and a request for trust have `commit` and `changes`. A permission has `call` and the tool's details. A question has `fields`. */
export const ApprovalDetails = ToolDetails.partial().extend({
  kind: ApprovalKind,
  title: z.string(),
  commit: Commit.optional(),
  /** At a merge gate: what the worktree holds that won't land, such as ignored files. */
  left_out: z.array(z.string()).optional(),
  left_out_file: whole,
  /** At a merge gate: what the person should know before they answer. */
  cautions: z.array(z.string()).optional(),
  cautions_file: whole,
  /** At a merge gate: the message that lands unless the answer gives another. */
  commit_message: z.string().optional(),
  call: CallId.optional(),
  /** Of a permission request: why the agent wants it, in its own words. */
  explanation: z.string().optional(),
  fields: z.array(QuestionField).optional(),
});

/**
 * Uncommitted edits in the user's checkout, as two commits on the base: its files, and its index. If git's filters alter
 * some of the files, `bytes` has those as they were on the disk.
 */
export const Uncommitted = z.object({ files: Commit, index: Commit, bytes: Commit.optional() });
export type Uncommitted = z.infer<typeof Uncommitted>;

/** Where a rewind takes a run. */
export const Rewind = z.object({
  turn: z.int(),
  ...headMoved,
  /** Keeps the commits and edits that the run had before. */
  ref: z.string(),
});

export const RunEvent = z.discriminatedUnion("type", [
  event("run_created", "The first event: the task, and how it is to be done.", {
    uuid: z.uuid(),
    task: z.int(),
    draft: z.boolean(),
    /** Features that a host must have to drive the run. One that lacks any only shows it. */
    requires: z.array(z.string()).optional(),
    /** Of a subtask: the run that it is part of, and its id in that run's plan. */
    parent: RunId.optional(),
    subtask: z.string().optional(),
    ...task,
  }),
  event("draft_edited", "A draft's prompt and settings were replaced.", task),
  event("run_queued", "The run was started or resumed, and waits for a free slot in its host.", {
    /** If given, these three replace the run's own: a missing profile or model means none. */
    agent: z.string().optional(),
    profile: z.string().optional(),
    model: z.string().optional(),
    /** As people know the agent. */
    agent_name: z.string().optional(),
    /** Why it goes on, if no person set it going. */
    reason: z.string().optional(),
  }),
  event("changes_taken", "The checkout's uncommitted edits to `files` are in `commit`, with which the run begins.", {
    ...headMoved,
    /** The checkout's index as it was. */
    staged: Commit,
    files: z.array(z.string()),
    files_file: whole,
    /** Of each file's bytes. */
    digests: z.array(z.string()),
    digests_file: whole,
  }),
  event("run_started", "A host began to drive the run. It comes at each start and resume.", {
    base_commit: Commit,
    branch: z.string(),
    worktree: z.string(),
    /** Its `VIBE_PORT`. */
    port: Port.optional(),
  }),
  event("setup_started", "A `setup` command began.", { call: CallId, command: z.string() }),
  event("setup_finished", "A `setup` command ended.", commandResult),
  event("worktree_ready", "The worktree exists, with the files of `copy` in it and `setup` done.", {
    copied: z.array(z.string()),
    copied_file: whole,
    worktree: z.string().optional(),
    /** Of the base's latest commits, as examples for the agent's commit message. */
    subjects: z.array(z.string()).optional(),
  }),
  event("worktree_lost", "The worktree is gone, and will be rebuilt from the branch.", {}),
  event("worktree_removed", "An answered or a split run gave up its worktree. It is made again when needed.", {}),
  event("phase_started", "A phase began. A phase can come more than once.", { phase: Phase }),
  event("phase_finished", "A phase ended.", { phase: Phase, success: z.boolean() }),
  event("message_queued", "Something is to be told to the agent in its next turn.", {
    message: z.string(),
    kind: MessageKind,
    by: z.string(),
    text: z.string(),
    text_file: whole,
    images: z.array(StoredImage).optional(),
    /** It is not to wait for the end of the turn that is under way. */
    now: z.boolean().optional(),
    /** The comments on the pull request that it carries, by their numbers. */
    comments: z.array(z.int()).optional(),
    /** The failing jobs of CI that it carries, by their names. */
    jobs: z.array(z.string()).optional(),
  }),
  event("message_edited", "A queued message's text was replaced.", {
    message: z.string(),
    by: z.string(),
    text: z.string(),
    text_file: whole,
  }),
  event("message_withdrawn", "A queued message will not be sent.", { message: z.string(), by: z.string() }),
  event("message_hurried", "A queued message is not to wait for the end of the turn.", {
    message: z.string(),
    by: z.string(),
  }),
  event("message_steered", "The agent took a message inside its turn.", { message: z.string() }),
  event("session_lost", "The agent could not reopen its conversation, so its id is forgotten.", { reason: z.string() }),
  event("agent_started", "An agent process is ready. `memory` says what it knows of the run.", {
    agent: z.string(),
    session: z.string(),
    memory: Memory,
    model: z.string().optional(),
    /** A reviewer has a conversation of its own, beside the run's. */
    reviewer: z.boolean().optional(),
    /** What its `session_cost` covers, if that is known. */
    cost_scope: CostScope.optional(),
    /** The run, or else the agent's own session, whose conversation it has just taken up. */
    from_run: RunId.optional(),
    from_session: z.string().optional(),
    /** What that conversation had cost by then. */
    cost_before: z.number().optional(),
  }),
  event("agent_idled", "The agent stays up between turns, in the host that owns the run.", {}),
  event("agent_stopped", "The agent that stayed up is gone. Its conversation is kept.", {}),
  event("carried_on", "The run `to` carries this run's conversation on.", { to: RunId }),
  event("settings_changed", "A person changed these settings. Null takes a choice back.", {
    ...Controls.shape,
    by: z.string(),
  }),
  event("options_reported", "The conversation's options as they now are, beside its model and mode.", {
    options: z.array(AgentOption),
    options_file: whole,
  }),
  event("context_reported", "How many tokens the agent's context holds, and can hold.", {
    used: z.number(),
    size: z.number(),
  }),
  event("context_compacted", "The agent replaced its conversation so far with a summary.", {}),
  event("limit_reported", "How near the agent's account is to its usage limit.", { limit: UsageLimit }),
  event("turn_started", "The queued messages with these ids were sent to the agent.", {
    turn: z.int(),
    messages: z.array(z.string()),
    /** The one message is a slash command. */
    command: z.boolean().optional(),
  }),
  event("agent_text", "Part of the agent's reply. Joined in order, these are exactly what it said.", {
    text: z.string(),
  }),
  event("agent_image", "An image in the agent's reply.", { image: StoredImage }),
  event(
    "agent_thought",
    "Part of the agent's thinking, or of the words of the subagent that the call `parent` began.",
    { text: z.string(), parent: CallId.optional() },
  ),
  event("agent_plan", "The agent's whole to-do list, replacing the last one.", {
    entries: z.array(TodoEntry),
    entries_file: whole,
  }),
  event("tool_called", "The agent used a tool, or the subagent that the call `parent` began did.", {
    call: CallId,
    parent: CallId.optional(),
    tool: z.string(),
    ...toolDetails,
  }),
  event("tool_updated", "The agent corrected or completed what it had said about a call.", {
    call: CallId,
    ...toolDetails,
  }),
  event("tool_returned", "A tool call ended. `abandoned` means that the agent never reported its end.", {
    call: CallId,
    is_error: z.boolean(),
    abandoned: z.boolean().optional(),
    /** Of a command, if the agent says. */
    exit_code: z.int().optional(),
    images: z.array(StoredImage).optional(),
    preview: z.string(),
    output_chars: z.int(),
    output_file: z.string(),
  }),
  event("usage_reported", "Tokens that a turn used, or what the agent's conversation has cost so far.", {
    input_tokens: z.number().optional(),
    output_tokens: z.number().optional(),
    total_tokens: z.number().optional(),
    session_cost: z.number().optional(),
    currency: z.string().optional(),
  }),
  event(
    "turn_finished",
    "A turn ended. Unless it is `complete`, or was `stopped` for a newer message, its messages are sent again on resume.",
    {
      turn: z.int(),
      stop_reason: z.string(),
      complete: z.boolean(),
      stopped: z.boolean().optional(),
    },
  ),
  event("approval_requested", "A question for a person. If `automatic`, a policy's answer follows at once.", {
    approval: z.string(),
    automatic: z.boolean().optional(),
    ...ApprovalDetails.shape,
  }),
  event("approval_resolved", "The answer. If `withdrawn`, nobody answered, and `comment` says why it lapsed.", {
    approval: z.string(),
    kind: ApprovalKind,
    approved: z.boolean(),
    by: z.string(),
    comment: z.string().nullable(),
    comment_file: whole,
    withdrawn: z.boolean().optional(),
    /** To a question. `comment` has them in words. */
    answers: AnswerContent.optional(),
    /** Replaces the message of the commit that lands on this approval. */
    commit_message: z.string().optional(),
    /** It is to be merged into the local base, though the run was to land as a pull request. */
    merge_here: z.boolean().optional(),
  }),
  event("document_written", "A spec or a plan, as Markdown, from the agent or as a person edited it.", {
    kind: DocumentKind,
    by: z.string(),
    text: z.string(),
    text_file: whole,
  }),
  event(
    "edits_set_aside",
    "An agent changed files in a phase that only reads. They were undone, and are kept under `ref`.",
    {
      ref: z.string(),
      commit: Commit,
      files: z.array(z.string()),
      files_file: whole,
    },
  ),
  event("review_finished", "A reviewer's verdict on a commit.", {
    commit: Commit,
    agent: z.string(),
    approved: z.boolean(),
    summary: z.string(),
    summary_file: whole,
    findings: z.array(Finding),
    findings_file: whole,
  }),
  event("budget_changed", "The run's whole budget, replacing the last one.", { budget: Budget, by: z.string() }),
  event("committed", "A checkpoint on the run's branch. `cause` says what made the changes.", {
    ...headMoved,
    files: z.array(z.string()),
    files_file: whole,
    cause: z.enum(["agent", "outside", "checks", "hook", "terminal", "branch"]),
  }),
  event("files_left_out", "These files in the worktree are in no checkpoint, and won't land.", {
    files: z.array(z.string()),
    files_file: whole,
    reason: z.string(),
  }),
  event("files_kept", "These files are in no commit, so they move from the worktree to `folder`, and stay there.", {
    folder: z.string(),
    files: z.array(z.string()),
    files_file: whole,
  }),
  event("commit_message_proposed", "The agent's message for the commit that lands, from its closing reply.", {
    text: z.string(),
  }),
  event(
    "caution_raised",
    "Any approval is void, and the run comes to the merge gate with this text, whatever its gates.",
    {
      text: z.string(),
    },
  ),
  ...takeBackEvents,
  event("validation_started", "A check began.", { call: CallId, command: z.string(), commit: Commit }),
  event("validation_finished", "A check ended. A commit hook that refuses the landing counts as one.", {
    ...commandResult,
    commit: Commit,
  }),
  event("checks_passed", "Every check passed on this commit.", { commit: Commit }),
  ...evidenceEvents,
  event("base_merged", "The base had moved, and merged cleanly into the run. An approval carries over.", headMoved),
  event(
    "conflicts_found",
    "Merging the base, or if `own` a git command in the worktree, left conflicts in these files.",
    {
      files: z.array(z.string()),
      files_file: whole,
      own: z.boolean().optional(),
      /** With `own`: that was Vibe's merge of what others pushed to the pull request's branch. */
      pushed: z.boolean().optional(),
      /** The worktree's files as git left them. */
      commit: Commit.optional(),
    },
  ),
  event("landing_started", "The squashed commit exists, and the base is about to move to it.", {
    commit: Commit,
    base_commit: Commit,
    replaces: Uncommitted.optional(),
  }),
  event("landing_abandoned", "The base did not move to the squashed commit.", {}),
  event("merged", "The base was seen to hold the change, here or on the forge.", {
    commit: Commit,
    branch: z.string(),
    base: z.string(),
  }),
  event("work_kept", "The run's commits and uncommitted edits are under `ref`, and its worktree can go.", {
    ref: z.string(),
    commit: Commit,
  }),
  event("terminal_opened", "The hosted agent is stopped, and the run passes to the agent's own CLI in a terminal.", {
    ticket: z.uuid(),
    by: z.string(),
  }),
  event("terminal_closed", "The terminal's agent is gone, and its edits are in a checkpoint.", {}),
  event("rewind_started", "The run's work is safe under `ref`, and its files are about to go back to `turn`.", {
    ...Rewind.shape,
    by: z.string(),
  }),
  event("rewind_abandoned", "git could not take the files back. The run's branch did not move.", {}),
  event("rewound", "The run's files and branch are as they were after `turn`. The agent's next turn says so.", {
    ...Rewind.shape,
  }),
  event("revert_started", "`commit` undoes the merged commit `reverts`, and the base is about to move to it.", {
    commit: Commit,
    reverts: Commit,
    /** `commit` with the user's own edits on top, which the checkout gets back uncommitted. */
    gives_back: Commit.optional(),
    base_commit: Commit,
    by: z.string(),
  }),
  event("revert_abandoned", "The base did not move to the commit that undoes the run.", {}),
  event("reverted", "The base was seen to hold the commit that undoes the run. Its outcome is now `reverted`.", {
    commit: Commit,
    base: z.string(),
  }),
  event("restored", "A discarded run was brought back at `commit`, paused. With no `commit`, it is a draft again.", {
    ...z.object(headMoved).partial().shape,
    by: z.string(),
  }),
  ...forgeEvents,
  ...orderEvents,
  ...serviceEvents,
  ...runnerEvents,
  event("pruned", "The run's tool output and any leftover worktree were removed, which freed `bytes`.", {
    bytes: z.int(),
  }),
  event("notice", "Something that a person should know, which doesn't stop the run.", {
    message: z.string(),
    message_file: whole,
    /** The agent has sent nothing for long. The run's `silent` is true until the next event of its turn. */
    silent: z.boolean().optional(),
  }),
  event("paused", "The run needs a person before it can go on, or waits for a time, other runs or a forge.", {
    code: PauseCode,
    /** What to call it, where the code covers more than one cause. */
    name: z.string().optional(),
    reason: z.string(),
    reason_file: whole,
    remedy: Remedy.optional(),
    /** When it goes on by itself. */
    resumes_at: z.string().optional(),
  }),
  event("recovering", "The run's host died in a step that is now seen through. The time since is not active.", {}),
  event("interrupted", "The run's host died or was closed.", { reason: z.string() }),
  event("run_finished", "The run failed, was cancelled or is done. The totals cover all resumes.", {
    status: z.enum(["failed", "cancelled", "done"]),
    outcome: Outcome.optional(),
    by: z.string().optional(),
    error: ErrorBody.optional(),
    usage: Usage,
    active_ms: z.number(),
  }),
  event("unreadable", "Never stored. A reader gives it in place of a damaged line, so that `seq` has no gap.", {
    file: z.string(),
  }),
]);
export type RunEvent = z.infer<typeof RunEvent>;
export type EventType = RunEvent["type"];
export type EventOf<Type extends EventType> = Extract<RunEvent, { type: Type }>;

/** An event before the log adds the run's id. */
export type NewEvent = { [Type in EventType]: Omit<EventOf<Type>, "run"> }[EventType];

/** A newer Vibe may have written event types that aren't in `RunEvent`: skip what you don't know. */
export const Envelope = z.object({
  schema: z.literal(SCHEMA),
  seq: z.int().min(1),
  at: z.string(),
  event: RunEvent,
});
export type Envelope = z.infer<typeof Envelope>;
