import type { Run } from "../../engine/contract/run.ts";
import { LOCAL, runnerOf } from "../../engine/contract/runners.ts";
import { describeStatus } from "../../engine/contract/status.ts";
import { firstLine } from "../../engine/contract/wording.ts";
import { printableLine } from "../terminal/printable.ts";
import { dim } from "../terminal/style.ts";
import { table } from "../terminal/table.ts";
import { lineCounts } from "./changes.ts";
import { inStatusColour } from "./status.ts";

const DETAIL_CHARS = 28;

export function runTable(runs: Run[]): string[] {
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
