// The spec and the plan: the agent writes each as its reply, a person may approve it, and the build is given both.
import { unsentDenials } from "../../contract/run.ts";
import type { DocumentKind } from "../../contract/values.ts";
import { pendingDocument } from "../../contract/workflows.ts";
import { documentText } from "../../store/attachments.ts";
import { sections } from "../../session/template.ts";
import type { HeldRun } from "../../workspace/workspace.ts";
import { enterPhase } from "../../contract/transitions.ts";
import { Pause, type StepContext } from "../step.ts";
import { takeTurn } from "../build/turn.ts";

export async function write(context: StepContext): Promise<void> {
  const { journal, conversation } = context;
  const kind = enterDocumentPhase(context);
  await takeTurn(context, conversation);
  // A denial may have cut the turn short. The next one carries its reason, and writes the document.
  if (unsentDenials(journal.run).length > 0) return;
  const text = conversation.lastWords;
  if (!text)
    throw new Pause("turn_incomplete", `The agent ended its turn without writing a ${kind}. Resume to ask again.`);
  await journal.write({ type: "document_written", kind, by: "agent", text });
}

export function documentGate(held: HeldRun): Promise<void> {
  const { journal } = held;
  const kind = enterDocumentPhase(held);
  return journal.write({
    type: "approval_requested",
    approval: journal.nextId("a"),
    kind,
    title: `Approve the ${kind}`,
  });
}

/** The texts are sent whole, since a person may have edited them. */
export function orderBuild({ journal }: HeldRun): Promise<void> {
  const { folder, run } = journal;
  const text = sections({
    "The spec": documentText(folder, run.documents.spec),
    "The plan": documentText(folder, run.documents.plan),
  });
  return journal.write({ type: "message_queued", message: journal.nextId("m"), kind: "build", by: "vibe", text });
}

function enterDocumentPhase({ journal }: HeldRun): DocumentKind {
  const kind = pendingDocument(journal.run) ?? "plan";
  journal.append(...enterPhase(journal.run, kind));
  return kind;
}
