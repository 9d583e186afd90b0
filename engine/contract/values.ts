import { z } from "zod";
import { RUN_ID } from "./run-id.ts";

/** The version of what Vibe stores. New event types and optional fields keep it. */
export const SCHEMA = 1;

export const RunId = z.string().regex(RUN_ID);

/** A run id, or the number of a task that has one run. */
export const RunRef = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^\d{1,9}[a-z]?$/, "Name a run by its id, such as 3a, or by its task number.");

/** Vibe's own id for a tool call or a command. It names a file in the trace store. */
export const CallId = z.string().regex(/^c\d{1,12}$/, "Name a call by its id, such as c17.");

export const Commit = z.string().regex(/^[0-9a-f]{40}([0-9a-f]{24})?$/);

export const Status = z.enum([
  "draft",
  "queued",
  "running",
  "waiting",
  "paused",
  "interrupted",
  "failed",
  "cancelled",
  "done",
]);
export type Status = z.infer<typeof Status>;

export const Outcome = z.enum(["merged", "pull_request", "discarded", "reverted", "answered", "pushed", "unchanged"]);
export type Outcome = z.infer<typeof Outcome>;

export const Phase = z.enum(["spec", "plan", "build", "checks", "review", "merge", "answer", "subtasks"]);
export type Phase = z.infer<typeof Phase>;

export const PauseCode = z.enum([
  "setup_failed",
  "sign_in",
  "rate_limit",
  "turn_incomplete",
  "no_changes",
  "checks_failed",
  "conflict",
  "files_keep_changing",
  "rejected",
  "landing_blocked",
  "locked",
  "in_terminal",
  "stopped",
  "rewound",
  "restored",
  "pull_request_failed",
  "review_unreadable",
  "review_failed",
  "budget",
  "pull_request",
  "pull_request_closed",
  "ci_failed",
  "fetch_failed",
  "scheduled",
  "after",
  "after_failed",
  "subtasks",
  "plan_invalid",
  "stacked",
  "stack_broken",
  "runner_full",
  "runner_failed",
  "runner_lost",
]);
export type PauseCode = z.infer<typeof PauseCode>;

export const ApprovalKind = z.enum(["spec", "plan", "merge", "permission", "question", "trust"]);
export type ApprovalKind = z.infer<typeof ApprovalKind>;

/** Whether an agent asks this in the middle of its turn, and waits. Any other approval is a gate, which needs no process. */
export function isRequest(kind: ApprovalKind): boolean {
  return kind === "permission" || kind === "question";
}

/** Why the agent is being told something. The first five come from a person, the rest from Vibe. */
export const MessageKind = z.enum([
  "task",
  "follow_up",
  "rejection",
  "denial",
  "answer",
  "read_only",
  "check_failure",
  "conflict",
  "build",
  "findings",
  "forge_context",
  "comments",
  "ci_failure",
  "plan_repair",
  "subtask_context",
]);
export type MessageKind = z.infer<typeof MessageKind>;

export const Memory = z.enum(["fresh", "resumed", "briefed", "forked"]);
export type Memory = z.infer<typeof Memory>;

/** What an agent hasn't reported is null, never zero. */
export const Usage = z.object({
  input_tokens: z.number().nullable(),
  output_tokens: z.number().nullable(),
  total_tokens: z.number().nullable(),
  cost: z.number().nullable(),
  currency: z.string().nullable(),
});
export type Usage = z.infer<typeof Usage>;

/** `currency` is null if the agent named none. */
export const Cost = z.object({ currency: z.string().nullable(), amount: z.number() });
export type Cost = z.infer<typeof Cost>;

/** What an agent's figure for the cost covers: the whole conversation, as ACP asks, or only its present process. */
export const CostScope = z.enum(["conversation", "process"]);

/** What one agent has reported in a run. */
export const Share = z.object({ agent: z.string(), tokens: z.number().nullable(), costs: z.array(Cost) });
export type Share = z.infer<typeof Share>;

export const Changes = z.object({ files: z.int(), additions: z.int(), deletions: z.int() });
export type Changes = z.infer<typeof Changes>;

export const TodoEntry = z.object({ content: z.string(), status: z.enum(["pending", "in_progress", "completed"]) });
export type TodoEntry = z.infer<typeof TodoEntry>;

export const ImageType = z.enum(["image/png", "image/jpeg", "image/gif", "image/webp"]);

/** An image in a run's attachments. `file` is relative to the project. */
export const StoredImage = z.object({ file: z.string(), mime: ImageType });
export type StoredImage = z.infer<typeof StoredImage>;

export const Model = z.object({ id: z.string(), name: z.string() });
export type Model = z.infer<typeof Model>;

/** What is written, and may be approved, before the build. */
export const DocumentKind = z.enum(["spec", "plan"]);
export type DocumentKind = z.infer<typeof DocumentKind>;

/** What a reviewer found. `line` counts in the changed file. Without a `path` it is about the whole change. */
export const Finding = z.object({ path: z.string().optional(), line: z.int().min(1).optional(), text: z.string() });
export type Finding = z.infer<typeof Finding>;
