import type { Command } from "commander";
import { VibeError } from "../../engine/contract/errors.ts";
import type { DocumentKind } from "../../engine/contract/values.ts";
import type { Context } from "../context.ts";
import { examples, REF_HELP } from "../help.ts";
import { printableLines } from "../terminal/printable.ts";
import { documentOf } from "../views/approval.ts";

export const addSpec = (program: Command, context: Context): void => addDocument(program, context, "spec");
export const addPlan = (program: Command, context: Context): void => addDocument(program, context, "plan");

function addDocument(program: Command, context: Context, kind: DocumentKind): void {
  program
    .command(kind)
    .argument("<ref>", REF_HELP)
    .summary(`print a run's ${kind}`)
    .description(`Prints a run's ${kind} as Markdown.`)
    .addHelpText(
      "after",
      examples({
        [`vibe ${kind} 3a > ${kind}.md`]: "save it, to edit",
        [`vibe approve 3a --file ${kind}.md`]: "approve your version",
      }),
    )
    .action(async (ref: string) => {
      const seam = await context.seam();
      const run = await seam.call("show", { run: ref });
      const status = run.documents[kind]?.status;
      if (!status)
        throw new VibeError("not_found", `Run ${run.id} has no ${kind}. Its workflow is ${run.settings.workflow}.`);
      const text = await documentOf(seam, run, kind);
      context.output({ text, status }, () => printableLines(text));
    });
}
