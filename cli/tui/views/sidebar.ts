import { groupOf, listedId } from "../../../engine/contract/groups.ts";
import { drawnStatus } from "../../../engine/contract/later.ts";
import { entrantName } from "../../../engine/contract/race.ts";
import { isWaiting, type Run } from "../../../engine/contract/run.ts";
import { isRequest } from "../../../engine/contract/values.ts";
import { describeStatusAndRunner } from "../../../engine/contract/status.ts";
import type { Status } from "../../../engine/contract/values.ts";
import { count } from "../../../engine/contract/wording.ts";
import { printableLine } from "../../terminal/printable.ts";
import { bold, cyan, dim, plain, yellow } from "../../terminal/style.ts";
import { lineCounts } from "../../views/changes.ts";
import { inStatusColour } from "../../views/status.ts";
import type { RunList } from "../run-list.ts";
import { clip, spread } from "../terminal/cells.ts";
import type { Size } from "../terminal/display.ts";

/** Below this width, a run's status needs the room that its line counts would take. */
const COUNTS_WIDTH = 32;

const GLYPHS: Record<Status, string> = {
  draft: "○",
  queued: "◌",
  running: "●",
  waiting: "◆",
  paused: "◆",
  interrupted: "▲",
  failed: "▲",
  cancelled: "■",
  done: "✓",
};

export function glyphOf(run: Run): string {
  if (isWaiting(run)) return groupOf(run) === "Waiting" ? dim("◷") : yellow(GLYPHS.paused);
  return inStatusColour(run, run.outcome === "discarded" ? "×" : GLYPHS[drawnStatus(run)]);
}

/** The run list, scrolled to keep the selected run in the middle. */
export function sidebarRows(project: string, list: RunList, hasFocus: boolean, { width, height }: Size): string[] {
  const { selected, groups, warnings } = list;
  // There can be thousands of runs, so a row is laid out only if it is in view.
  const rows: (() => string)[] = [];
  let selectedRow = 0;
  for (const { name, runs, nested } of groups) {
    const style = name === "Needs you" ? yellow : dim;
    rows.push(
      () => "",
      () => spread(` ${style(name)}`, style(String(runs.length - nested.size)), width),
    );
    for (const run of runs) {
      const isSelected = run === selected;
      const isNested = nested.has(run);
      const edge = (isSelected ? (hasFocus ? cyan("▌") : dim("│")) : " ") + (isNested ? "  " : "");
      if (isSelected) selectedRow = rows.length;
      rows.push(
        () => {
          const title = `${edge}${glyphOf(run)} ${(isSelected ? bold : plain)(printableLine(run.title))}`;
          return spread(title, entrantOf(run, list.raceOf(run), width), width);
        },
        () => detailRow(edge, run, isNested, width),
      );
    }
  }
  const problems = warnings.length > 0 ? [clip(yellow(` ${count(warnings.length, "run")} can't open: ?`), width)] : [];
  const room = height - 1 - problems.length;
  const first = Math.max(0, Math.min(selectedRow + 1 - Math.floor(room / 2), rows.length - room));
  const inView = rows.slice(first, first + room).map((row) => row());
  return [clip(` ${bold(printableLine(project))}`, width), ...problems, ...inView];
}

/** The runs of a race have one title, so each is named too. */
function entrantOf(run: Run, race: Run[], width: number): string {
  return race.length > 1 ? dim(clip(printableLine(entrantName(run, race)), Math.floor(width / 3))) : "";
}

function detailRow(edge: string, run: Run, isNested: boolean, width: number): string {
  const hasCounts =
    width >= COUNTS_WIDTH && run.changes.files > 0 && !run.approvals.some(({ kind }) => isRequest(kind));
  const detail = dim(printableLine(`${listedId(run, isNested)} · ${describeStatusAndRunner(run)}`));
  return spread(`${edge}  ${detail}`, hasCounts ? lineCounts(run.approvals[0]?.changes ?? run.changes) : "", width);
}
