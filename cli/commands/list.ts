import type { Command } from "commander";
import type { Run } from "../../engine/contract/run.ts";
import type { Context } from "../context.ts";
import { examples } from "../help.ts";
import { warn } from "../terminal/print.ts";

export function addList(program: Command, context: Context): void {
  program
    .command("list")
    .summary("list the project's runs")
    .description("Lists the project's runs, oldest first. A run that can't be opened is named on stderr.")
    .addHelpText("after", examples({ "vibe list": "a table", "vibe list --json": "an array of run objects" }))
    .action(async () => {
      const runs = (await context.hasRuns()) ? await listRuns(context) : [];
      if (runs.length === 0) return context.output(runs, () => ['No runs yet. Start one with: vibe run "TEXT"']);
      const { runTable } = await import("../views/run-table.ts");
      context.output(runs, () => runTable(runs));
    });
}

/** The feed's first update is the list, together with the runs that can't be opened. */
async function listRuns(context: Context): Promise<Run[]> {
  for await (const { runs, warnings } of (await context.seam()).feed(new AbortController().signal)) {
    for (const warning of [...warnings, ...runs.flatMap((run) => run.warning ?? [])]) warn(warning);
    return runs;
  }
  return [];
}
