import { plan, spec, split } from "../../contract/stages/documents.ts";
import type { DocumentKind } from "../../contract/values.ts";
import { workOf, type Step } from "../work.ts";
import { ask, orderBuild, write } from "./document.ts";
import { writeSplit } from "./split.ts";

function stepsFor(
  kind: DocumentKind,
  perform: Step["perform"] = ({ workspace, session }) => write(workspace, session.builder, kind),
): Record<"write" | "document_gate", Step> {
  return {
    write: {
      needs: ["slot", "checkpoint"],
      keeps: ["agent"],
      perform,
    },
    document_gate: { needs: ["checkpoint"], perform: ({ workspace }) => ask(workspace.journal, kind) },
  };
}

export default [
  workOf(spec, { steps: stepsFor("spec") }),
  workOf(split, {
    steps: stepsFor("plan", ({ workspace, session, splitter }) => writeSplit(workspace, session.builder, splitter)),
  }),
  workOf(plan, {
    steps: {
      ...stepsFor("plan"),
      order_build: { keeps: ["agent"], perform: ({ workspace }) => orderBuild(workspace.journal) },
    },
  }),
];
