// The spec and the plan: the agent writes each as its reply, a person may approve it, and the build is given both.
import planTemplate from "../../../resources/prompts/plan.md?raw";
import specTemplate from "../../../resources/prompts/spec.md?raw";
import { Pause } from "../../contract/pause.ts";
import { unsentDenials } from "../../contract/run.ts";
import { enterPhase } from "../../contract/transitions.ts";
import type { DocumentKind } from "../../contract/values.ts";
import type { Conversation } from "../../session/conversation.ts";
import { fill, sections } from "../../session/template.ts";
import { documentText } from "../../store/attachments.ts";
import type { Journal } from "../../store/journal.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { takeTurn } from "../common/take-turn.ts";

const TEMPLATES: Record<DocumentKind, string> = { spec: specTemplate, plan: planTemplate };

export async function write(workspace: Workspace, builder: Conversation, kind: DocumentKind): Promise<void> {
  const text = await askFor(workspace, builder, kind, (context) => fill(TEMPLATES[kind], { context }));
  if (text) await workspace.journal.write({ type: "document_written", kind, by: "agent", text });
}

/** Gives the agent's text, or undefined if it needs another turn. */
export async function askFor(
  workspace: Workspace,
  builder: Conversation,
  kind: DocumentKind,
  request: (context: string) => string,
): Promise<string | undefined> {
  const { journal } = workspace;
  journal.append(...enterPhase(journal.run, kind));
  const { documents, settings } = journal.run;
  const context = sections({
    "The spec": kind === "plan" ? documentText(journal.folder, documents.spec) : "",
    "This project's instructions": settings.instructions?.[kind],
  });
  await takeTurn(workspace, builder, { text: request(context) });
  // A denial may have cut the turn short. The next one carries its reason, and writes the document.
  if (unsentDenials(journal.run).length > 0) return undefined;
  const text = builder.lastWords;
  if (!text)
    throw new Pause("turn_incomplete", `The agent ended its turn without writing a ${kind}. Resume to ask again.`);
  return text;
}

export function ask(journal: Journal, kind: DocumentKind): Promise<void> {
  journal.append(...enterPhase(journal.run, kind));
  return journal.write({
    type: "approval_requested",
    approval: journal.nextId("a"),
    kind,
    title: `Approve the ${kind}`,
  });
}

/** The texts are sent whole, since a person may have edited them. */
export function orderBuild(journal: Journal): Promise<void> {
  const { folder, run } = journal;
  const text = sections({
    "The spec": documentText(folder, run.documents.spec),
    "The plan": documentText(folder, run.documents.plan),
  });
  return journal.write({ type: "message_queued", message: journal.nextId("m"), kind: "build", by: "vibe", text });
}
