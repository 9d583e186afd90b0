// The agent writes a document as its reply, and a person may have to approve it. No code changes until then.
import { z } from "zod";
import type { ErrorBody } from "../errors.ts";
import { isAccepted } from "../parts/documents.ts";
import { refusal } from "../parts/part.ts";
import type { Run } from "../run.ts";
import type { DocumentKind } from "../values.ts";
import { defineStage } from "./stage.ts";

export const spec = defineStage({
  name: "spec",
  phase: "spec",
  next: (run) => nextFor(run, "spec"),
  refuses: { handOver: (run) => refuseEdits(run, "spec") },
});

export const plan = defineStage({
  name: "plan",
  phase: "plan",
  state: { schema: z.object({ build_ordered: z.boolean() }), initial: { build_ordered: false } },
  on: {
    message_queued: ({ kind }) => (kind === "build" ? { state: { build_ordered: true } } : {}),
    // A person has built it in their terminal.
    terminal_closed: (_event, { run }) => (run.changes.files > 0 ? { state: { build_ordered: true } } : {}),
  },
  next: (run, { build_ordered }) => nextFor(run, "plan") ?? (build_ordered ? undefined : "order_build"),
  refuses: { handOver: (run) => refuseEdits(run, "plan") },
});

/** A plan that lists subtasks, which other runs build. */
export const split = defineStage({
  name: "split",
  phase: "plan",
  next: (run) => nextFor(run, "plan"),
  refuses: { handOver: (run) => refuseEdits(run, "plan") },
});

function nextFor(run: Run, kind: DocumentKind): "write" | "document_gate" | undefined {
  if (isAccepted(run, kind)) return undefined;
  return run.queue.length === 0 && run.documents[kind]?.status === "written" ? "document_gate" : "write";
}

function refuseEdits(run: Run, kind: DocumentKind): ErrorBody | false {
  const why = `has no approved ${kind} yet, so its code may not change. Approve that first.`;
  return !isAccepted(run, kind) && refusal(run, why);
}
