import { LIMITS } from "../contract/limits.ts";
import type { Run } from "../contract/run.ts";
import { hasPhase, pendingDocument } from "../contract/workflows.ts";

export type Step =
  | "begin"
  | "prepare"
  | "write"
  | "document_gate"
  | "order_build"
  | "turn"
  | "pause_unchanged"
  | "pause_unsettled"
  | "check"
  | "review"
  | "gate"
  | "land"
  | "publish"
  | "settle"
  | "finish";

/** What a run needs next, or undefined if it needs a person or nothing. Pure, so starting and resuming are one path. */
export function nextStep(run: Run): Step | undefined {
  const { status, progress } = run;
  if (status === "queued") return "begin";
  if (status !== "running") return undefined;
  if (run.merged_commit || run.pull_request) return "finish";
  if (progress.landing) return "settle";
  if (!progress.ready) return "prepare";
  const document = pendingDocument(run);
  if (document)
    return run.queue.length === 0 && run.documents[document]?.status === "written" ? "document_gate" : "write";
  if (hasPhase(run, "plan") && !progress.build_ordered) return "order_build";
  if (run.queue.length > 0) return "turn";
  if (run.changes.files === 0) return progress.turned ? "pause_unchanged" : "turn";
  if (progress.rewrites >= LIMITS.fixAttempts) return "pause_unsettled";
  if (progress.checked !== run.head) return "check";
  if (hasPhase(run, "review") && progress.review_settled !== run.head) return "review";
  if (progress.pull_request) return progress.approved === run.head ? "publish" : "gate";
  // A change that its reviewer objects to never lands unseen.
  const isGated = run.settings.gates.includes("merge") || progress.gated || run.review?.approved === false;
  if (isGated && progress.approved !== run.head) return "gate";
  return "land";
}
