import { answered, type Document, type Run } from "../run.ts";
import type { DocumentKind } from "../values.ts";
import { definePart } from "./part.ts";

/** The run's spec and plan, which briefs, reviews and pull requests all quote. */
export const documents = definePart({
  name: "documents",
  fields: ["documents"],
  on: {
    turn_started: (_event, { run }) => withStatus(run, run.phase, "outdated"),
    document_written: ({ kind, text, text_file }, { run }) => ({
      documents: { ...run.documents, [kind]: { text, text_file, status: "written" } },
    }),
    approval_resolved: (answer, { run }) =>
      answer.approved ? withStatus(run, answered(run, answer)?.kind, "approved") : {},
  },
});

/** Whether the document is written, and approved if it has a gate. */
export function isAccepted(run: Run, kind: DocumentKind): boolean {
  const status = run.documents[kind]?.status;
  return status === "approved" || (status === "written" && !run.settings.gates.includes(kind));
}

/** @param name A phase or a kind of approval, which may not be a document's. */
function withStatus(
  run: Run,
  name: string | null | undefined,
  status: Document["status"],
): Partial<Pick<Run, "documents">> {
  const document = name === "spec" || name === "plan" ? run.documents[name] : null;
  return name && document ? { documents: { ...run.documents, [name]: { ...document, status } } } : {};
}
