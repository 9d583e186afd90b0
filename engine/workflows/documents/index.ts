import { plan, spec } from "../../contract/stages/documents.ts";
import type { DocumentKind } from "../../contract/values.ts";
import { workOf, type Step } from "../work.ts";
import { ask, orderBuild, write } from "./document.ts";

function stepsFor(kind: DocumentKind): Record<"write" | "document_gate", Step> {
  return {
    write: {
      needs: ["slot", "checkpoint"],
      keeps: ["agent"],
      perform: ({ workspace, session }) => write(workspace, session.builder, kind),
    },
    document_gate: { needs: ["checkpoint"], perform: ({ workspace }) => ask(workspace.journal, kind) },
  };
}

export default [
  workOf(spec, { steps: stepsFor("spec") }),
  workOf(plan, {
    steps: {
      ...stepsFor("plan"),
      order_build: { keeps: ["agent"], perform: ({ workspace }) => orderBuild(workspace.journal) },
    },
  }),
];
