import { z } from "zod";
import { ApprovalDetails } from "./events.ts";
import { PullRequestStatus, Trouble } from "./forge.ts";
import { AgentOption, UsageLimit } from "./offers.ts";
import { ErrorCode, Remedy } from "./problems.ts";
import { Place } from "./runners.ts";
import { DevServer, Port, Service } from "./services.ts";
import { Settings } from "./settings.ts";
import {
  CallId,
  Changes,
  Commit,
  Finding,
  isRequest,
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
  now: z.boolean().optional(),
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
  /** How it fares on the base, without the change. Null if that isn't known. */
  passed_on_base: z.boolean().nullable(),
  /** Set if it fails, and a person has let the change go on all the same. */
  waived: z.boolean().optional(),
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
export const FileList = z.object({ files: z.array(z.string()), files_file: z.string().optional() });
export type FileList = z.infer<typeof FileList>;

export const PullRequest = z.object({
  url: z.string(),
  /** Null if its address doesn't say. */
  number: z.int().nullable(),
  remote: z.string(),
  branch: z.string(),
  /** The branch's latest commit that the run has pushed or taken in. */
  commit: Commit,
  following: z.boolean(),
  /** Null until the forge has been asked. */
  status: PullRequestStatus.nullable(),
  /** Why the forge could not be asked the last time, so that `status` may be out of date. */
  trouble: Trouble.nullable(),
});
export type PullRequest = z.infer<typeof PullRequest>;

/** A subtask as its parent knows it. Its own run says what it is doing. */
export const Subtask = z.object({
  /** As the plan names it. */
  id: z.string(),
  run: RunId,
  title: z.string(),
  after: z.array(RunId),
  /** Null while it is open. The rest is filled in when it ends. */
  outcome: z.enum(["merged", "dropped"]).nullable(),
  usage: Usage.nullable(),
  active_ms: z.number(),
});
export type Subtask = z.infer<typeof Subtask>;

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
  /** What to do about the reason, beyond what the run's status allows anyway. */
  remedy: Remedy.nullable(),
  /** When a paused run goes on by itself. Null if it doesn't, or if no clock decides that. */
  resumes_at: z.string().nullable(),
  /** The run that it is a subtask of. */
  parent: RunId.nullable(),
  /** The runs that must land before it begins. */
  after: z.array(RunId),
  subtasks: z.array(Subtask),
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
  /** When it got its outcome, or was cancelled. Null while it is open. */
  ended_at: z.string().nullable(),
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
  /** The conversation's options, beside its model and mode. */
  options: z.array(AgentOption),
  /** In tokens. */
  context: z.object({ used: z.number(), size: z.number() }).nullable(),
  usage_limit: UsageLimit.nullable(),
  /** The runs that carry its conversation on. Each names it in `settings.from`. */
  carried_on_in: z.array(RunId),
  /** The files whose uncommitted edits it began with, or the first hundred of them. */
  brought_files: z.array(z.string()),
  queue: z.array(Message),
  todo: z.array(TodoEntry),
  documents: z.object({ spec: Document.nullable(), plan: Document.nullable() }),
  review: Review.nullable(),
  checks: z.array(CheckResult),
  /** Whether a check fails on the base once that has the change's tests. Null if that isn't known. */
  tests_fail_without_change: z.boolean().nullable(),
  /** As the events `evidence_gathered` and `tests_tried` have it. Null if there is nothing to say of this change. */
  evidence: z
    .object({
      test_files: z.int(),
      deleted_tests: z.array(z.string()),
      check_files: z.array(z.string()),
      tried: z.boolean(),
      detail: z.string().nullable(),
    })
    .nullable(),
  /** On its runner. A local run has none. */
  place: Place,
  /** The run's own, on which its dev server listens. */
  port: Port.nullable(),
  /** The shells and the dev server that are up now, in any host. */
  services: z.array(Service),
  dev: DevServer.nullable(),
  changes: Changes,
  base_commit: Commit.nullable(),
  head: Commit.nullable(),
  /** The commit that a person last approved or rejected at the merge gate. */
  reviewed_commit: Commit.nullable(),
  merged_commit: Commit.nullable(),
  /** The commit that undid the merge. */
  revert_commit: Commit.nullable(),
  pull_request: PullRequest.nullable(),
  kept_ref: z.string().nullable(),
  /** The folders that hold what was taken out of the worktree and is in no commit. */
  kept_files: z.array(FileList.extend({ folder: z.string() })),
  /** Set when part of the log is damaged. */
  warning: z.string().nullable(),
  /** The state of each part and stage, by its name. Not for interfaces: it may change in any version. */
  progress: z.record(z.string(), z.unknown()),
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

/** Whether the run has come to a stop from which a message sets it going again. */
export function isAtRest(run: Run): boolean {
  return canResume(run) || (run.status === "done" && !hasEnded(run));
}

/** A run that ended in an answer or on a remote's branch is done, and a message still takes it up again. */
export function hasEnded({ status, outcome }: Run): boolean {
  return status === "done" && outcome !== "answered" && outcome !== "pull_request" && outcome !== "pushed";
}

/** Whether the run is paused for something other than a person, and goes on by itself. */
export function isWaiting(run: Run): boolean {
  return waitsOnForge(run) || waitsItsTurn(run);
}

export function waitsOnForge({ status, reason_code }: Run): boolean {
  return status === "paused" && reason_code === "pull_request";
}

/** Whether it waits for a time or for other runs. */
export function waitsItsTurn({ status, reason_code, resumes_at }: Run): boolean {
  return status === "paused" && (resumes_at !== null || ["after", "subtasks", "stacked"].includes(reason_code ?? ""));
}

export function isQuestion({ settings }: Run): boolean {
  return settings.workflow === "ask";
}

/** A run at a gate needs no process, so it can keep waiting with no host. */
export function isAtGate(run: Run): boolean {
  return run.status === "waiting" && run.approvals.every(({ kind }) => !isRequest(kind));
}

/** Whether the run would be interrupted if its host went away. */
export function isWorking(run: Run): boolean {
  return isActive(run) && !isAtGate(run);
}

/** The pending approval that an answer is to. A policy's answer has none. */
export function answered({ approvals }: Run, { approval }: { approval: string }): Approval | undefined {
  return approvals.find(({ id }) => id === approval);
}

/** The reasons for denied requests that no turn has carried yet. */
export function unsentDenials({ queue }: Run): Message[] {
  return queue.filter(({ kind, sent }) => (kind === "denial" || kind === "read_only") && !sent);
}

/** The messages that are not to wait for the end of the turn, and that the agent hasn't got yet. */
export function urgentMessages({ queue }: Run): Message[] {
  return queue.filter(({ now, sent }) => now && !sent);
}

/** Oldest first. */
export function compareRuns(first: Run, second: Run): number {
  return first.task - second.task || first.id.localeCompare(second.id);
}
