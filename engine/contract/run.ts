import { z } from "zod";
import { ErrorCode } from "./errors.ts";
import { ApprovalDetails, PullRequestOrder, Rewind } from "./events.ts";
import { Settings } from "./settings.ts";
import {
  CallId,
  Changes,
  Commit,
  Finding,
  Memory,
  MessageKind,
  Outcome,
  PauseCode,
  Phase,
  RunId,
  SCHEMA,
  Share,
  Status,
  StoredImage,
  TodoEntry,
  Usage,
} from "./values.ts";

export const Approval = ApprovalDetails.extend({ id: z.string(), requested_at: z.string() });
export type Approval = z.infer<typeof Approval>;

/** Something that the agent hasn't finished a turn on yet. */
export const Message = z.object({
  id: z.string(),
  kind: MessageKind,
  text: z.string(),
  text_file: z.string().optional(),
  images: z.array(StoredImage).optional(),
  sent: z.boolean(),
});
export type Message = z.infer<typeof Message>;

/** The latest result of one check. `passed` is null while it runs. */
export const CheckResult = z.object({
  command: z.string(),
  call: CallId,
  commit: Commit,
  passed: z.boolean().nullable(),
  exit_code: z.int().nullable(),
  duration_ms: z.number().nullable(),
});
export type CheckResult = z.infer<typeof CheckResult>;

/** A spec or a plan. It is `outdated` from the moment the agent begins to write it again. */
export const Document = z.object({
  text: z.string(),
  text_file: z.string().optional(),
  status: z.enum(["written", "approved", "outdated"]),
});
export type Document = z.infer<typeof Document>;

/** The latest verdict. `round` counts the run's reviews. */
export const Review = z.object({
  commit: Commit,
  agent: z.string(),
  round: z.int(),
  approved: z.boolean(),
  summary: z.string(),
  findings: z.array(Finding),
});
export type Review = z.infer<typeof Review>;

/** Paths as an event has them: only the first few if `files_file` names the whole list. */
const FileList = z.object({ files: z.array(z.string()), files_file: z.string().optional() });
export type FileList = z.infer<typeof FileList>;

/** Conflicts that a run has had. `head` and `base_commit` are its own from before them. */
const PastConflict = FileList.extend({
  own: z.boolean(),
  /** The files as git left them, until the checks have passed on a resolution. */
  commit: Commit.nullable(),
  head: Commit.nullable(),
  base_commit: Commit.nullable(),
  /** Whether the run has paused for a person to choose. */
  shown: z.boolean(),
});
export type PastConflict = z.infer<typeof PastConflict>;

/** What the pipeline needs to pick its next step. Not for interfaces: it may change in any version. */
export const Progress = z.object({
  ready: z.boolean(),
  copied: FileList,
  left_out: z.array(FileList),
  /** Each commit of the base that the run has been measured from, oldest first. */
  bases: z.array(Commit),
  phase_open: z.boolean(),
  turns: z.int(),
  /** Whether a turn was completed since the run was last started or resumed. */
  turned: z.boolean(),
  open_calls: z.array(CallId),
  checked: Commit.nullable(),
  approved: Commit.nullable(),
  approved_at: z.string().nullable(),
  /** The `base_commit` of `reviewed_commit`. */
  reviewed_base: Commit.nullable(),
  /** For the merge gate, until it is approved. */
  cautions: z.array(z.string()),
  /** Whether the run has been at the merge gate. From then on it needs that gate, whatever its settings say. */
  gated: z.boolean(),
  /** Whether the agent has been told to build what was planned. */
  build_ordered: z.boolean(),
  /** Whether any change in the worktree comes from a turn that was only to read. */
  read_only: z.boolean(),
  /** The commit that needs no further review: the reviewer approved it, or it is left to a person. */
  review_settled: Commit.nullable(),
  /** Reviews whose findings went to the agent since a person last steered. */
  review_rounds: z.int(),
  /** What the current reviewer's conversation has cost. */
  reviewer_cost: z.number(),
  /** Failures and conflicts handed to the agent since a person last steered. */
  fixes: z.int(),
  /** Checkpoints in a row that a check or a hook caused. */
  rewrites: z.int(),
  /** The last failure that was handed to the agent: the run's head then, and the check, or null for a conflict. */
  last_fix: z.object({ head: Commit.nullable(), check: z.string().nullable() }).nullable(),
  conflicts: z.array(PastConflict),
  subjects: z.array(z.string()),
  proposed_message: z.string().nullable(),
  /** The one that came with the latest approval. */
  commit_message: z.string().nullable(),
  landing: Commit.nullable(),
  /** When the run last began to move its base. */
  moving_since: z.string().nullable(),
  /** When it was last seen to land, or begin to, or to become a pull request. */
  delivered_at: z.string().nullable(),
  /** The ticket of the terminal launch that has the run. */
  terminal: z.uuid().nullable(),
  /** A rewind that has begun and not ended. */
  rewind: Rewind.nullable(),
  /** The turn that the files went back to, until the agent has been told. */
  rewound_to: z.int().nullable(),
  /** An undo whose commit the base may or may not hold. */
  revert: z.object({ commit: Commit, base_commit: Commit }).nullable(),
  /** Set while the run is bound for a pull request and not for a merge. */
  pull_request: PullRequestOrder.nullable(),
  /** Every squashed commit that may have reached a remote. */
  pushes: z.array(z.object({ commit: Commit, head: Commit })),
  last_decision: z.object({ approval: z.string(), summary: z.string() }).nullable(),
  /** The latest inbox commands applied, so that none is applied twice. */
  requests: z.array(z.string()),
});
export type Progress = z.infer<typeof Progress>;

/** The run object: the fold of a run's events. */
export const Run = z.object({
  schema: z.literal(SCHEMA),
  id: RunId,
  uuid: z.uuid(),
  task: z.int(),
  /** Features that a host must have to drive the run. */
  requires: z.array(z.string()),
  title: z.string(),
  status: Status,
  outcome: Outcome.nullable(),
  phase: Phase.nullable(),
  /** Why the run is paused, interrupted or failed, in plain words. */
  reason: z.string().nullable(),
  reason_code: z.union([PauseCode, ErrorCode]).nullable(),
  /** Whether the agent has sent nothing for long in the turn that is under way. */
  silent: z.boolean(),
  agent: z.string(),
  base: z.string(),
  branch: z.string().nullable(),
  worktree: z.string().nullable(),
  seq: z.int(),
  approvals: z.array(Approval),
  usage: Usage,
  /** `usage` by agent, and by currency. */
  shares: z.array(Share),
  /** Time spent running, up to `updated_at`. */
  active_ms: z.number(),
  created_at: z.string(),
  updated_at: z.string(),
  prompt: z.string(),
  prompt_file: z.string().optional(),
  images: z.array(StoredImage),
  settings: Settings,
  session: z
    .object({
      id: z.string(),
      memory: Memory,
      model: z.string().nullable(),
      /** Whether the agent has answered in this conversation, and so knows the task. */
      informed: z.boolean(),
      cost: z.number(),
    })
    .nullable(),
  queue: z.array(Message),
  todo: z.array(TodoEntry),
  documents: z.object({ spec: Document.nullable(), plan: Document.nullable() }),
  review: Review.nullable(),
  checks: z.array(CheckResult),
  changes: Changes,
  base_commit: Commit.nullable(),
  head: Commit.nullable(),
  /** The commit that a person last approved or rejected at the merge gate. */
  reviewed_commit: Commit.nullable(),
  merged_commit: Commit.nullable(),
  /** The commit that undid the merge. */
  revert_commit: Commit.nullable(),
  pull_request: z.object({ url: z.string(), remote: z.string(), branch: z.string(), commit: Commit }).nullable(),
  kept_ref: z.string().nullable(),
  /** The folders that hold what was taken out of the worktree and is in no commit. */
  kept_files: z.array(FileList.extend({ folder: z.string() })),
  /** Set when part of the log is damaged. */
  warning: z.string().nullable(),
  progress: Progress,
  fold_version: z.int(),
  /** The length of the log that this is the fold of. The store sets it. */
  log_bytes: z.int().optional(),
});
export type Run = z.infer<typeof Run>;

/** Whether a host should be holding the run. */
export function isActive(run: Run): boolean {
  return run.status === "queued" || run.status === "running" || run.status === "waiting";
}

export function canResume(run: Run): boolean {
  return ["paused", "interrupted", "failed", "cancelled"].includes(run.status);
}

/** A run at a gate has no process, so it can keep waiting with no host. */
export function isAtGate(run: Run): boolean {
  return run.status === "waiting" && run.approvals.every((approval) => approval.kind !== "permission");
}

/** Whether the run would be interrupted if its host went away. */
export function isWorking(run: Run): boolean {
  return isActive(run) && !isAtGate(run);
}

/** Whether an undo, a rewind or a discard has begun and not ended. Whoever finds its host dead sees it through. */
export function isBeingTakenBack(run: Run): boolean {
  return run.progress.revert !== null || run.progress.rewind !== null || isBeingDiscarded(run);
}

/** Once its work is kept, a run's worktree may be partly gone, so there is no way back but `undo`. */
export function isBeingDiscarded({ kept_ref, status, merged_commit, pull_request }: Run): boolean {
  return kept_ref !== null && status !== "done" && !merged_commit && !pull_request;
}

/** The reasons for denied requests that no turn has carried yet. */
export function unsentDenials({ queue }: Run): Message[] {
  return queue.filter(({ kind, sent }) => kind === "denial" && !sent);
}

/** Oldest first. */
export function compareRuns(first: Run, second: Run): number {
  return first.task - second.task || first.id.localeCompare(second.id);
}
