import type { Command } from "commander";
import type { Run } from "../../engine/contract/run.ts";
import { LOCAL, runnerOf } from "../../engine/contract/runners.ts";
import { describeStatus } from "../../engine/contract/status.ts";
import { firstLine } from "../../engine/contract/wording.ts";
import type { Context } from "../context.ts";
import { examples } from "../help.ts";
import { warn } from "../terminal/print.ts";
import { printableLine } from "../terminal/printable.ts";
import { dim } from "../terminal/style.ts";
import { table } from "../terminal/table.ts";
import { lineCounts } from "../views/changes.ts";
import { inStatusColour } from "../views/status.ts";

const DETAIL_CHARS = 28;

export function addList(program: Command, context: Context): void {
  program
    .command("list")
    .summary("list the project's runs")
    .description("Lists the project's runs, oldest first. A run that can't be opened is named on stderr.")
    .addHelpText("after", examples({ "vibe list": "a table", "vibe list --json": "an array of run objects" }))
    .action(async () => {
      // The feed's first update is the list, together with the runs that can't be opened.
      for await (const { runs, warnings } of (await context.seam()).feed(new AbortController().signal)) {
        for (const warning of [...warnings, ...runs.flatMap((run) => run.warning ?? [])]) warn(warning);
        context.output(runs, () =>
          runs.length > 0 ? runTable(runs) : ['No runs yet. Start one with: vibe run "TEXT"'],
        );
        return;
      }
    });
}

function runTable(runs: Run[]): string[] {
  const hasRunners = runs.some(({ settings }) => runnerOf(settings) !== LOCAL);
  const runnerCell = (text: string): string[] => (hasRunners ? [printableLine(text)] : []);
  return table([
    ["RUN", "STATUS", "", "AGENT", ...runnerCell("RUNNER"), "CHANGES", "TITLE"].map(dim),
    ...runs.map((run) => [
      run.id,
      inStatusColour(run, run.status),
      detailOf(run),
      printableLine(run.agent),
      ...runnerCell(runnerOf(run.settings)),
      run.changes.files > 0 ? lineCounts(run.changes) : "",
      printableLine(run.title) + (run.parent ? dim(` (part of ${run.parent})`) : ""),
    ]),
  ]);
}

/** Empty where the status says it all. */
function detailOf(run: Run): string {
  const description = describeStatus(run);
  return description.toLowerCase().startsWith(run.status) ? "" : printableLine(firstLine(description, DETAIL_CHARS));
}
