import { LIMITS } from "../contract/limits.ts";
import type { Run } from "../contract/run.ts";

export type Step =
  | "begin"
  | "prepare"
  | "turn"
  | "pause_unchanged"
  | "pause_unsettled"
  | "check"
  | "gate"
  | "land"
  | "settle"
  | "finish";

/** What a run needs next, or undefined if it needs a person or nothing. Pure, so starting and resuming are one path. */
export function nextStep({ status, progress, ...run }: Run): Step | undefined {
  if (status === "queued") return "begin";
  if (status !== "running") return undefined;
  if (run.merged_commit) return "finish";
  if (progress.landing) return "settle";
  if (!progress.ready) return "prepare";
  if (run.queue.length > 0) return "turn";
  if (run.changes.files === 0) return progress.turned ? "pause_unchanged" : "turn";
  if (progress.rewrites >= LIMITS.fixAttempts) return "pause_unsettled";
  if (progress.checked !== run.head) return "check";
  if (run.settings.gates.includes("merge") && progress.approved !== run.head) return "gate";
  return "land";
}
