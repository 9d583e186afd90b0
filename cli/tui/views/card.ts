import { whyUpdateIsNeeded } from "../../../engine/contract/later.ts";
import { isWorking, type Approval, type Run } from "../../../engine/contract/run.ts";
import { describeStatus } from "../../../engine/contract/status.ts";
import { describeKept } from "../../../engine/contract/warnings.ts";
import { PHASE_NAMES, shortCommit } from "../../../engine/contract/wording.ts";
import { printableLine, printableLines } from "../../terminal/printable.ts";
import { bold, cyan, dim, mark, yellow } from "../../terminal/style.ts";
import { warningLines } from "../../views/approval.ts";
import { changeSummary } from "../../views/changes.ts";
import { inStatusColour } from "../../views/status.ts";
import type { OpenRun } from "../open-run.ts";
import { clip, wrapExactly, wrapProse } from "../terminal/cells.ts";
import type { Size } from "../terminal/display.ts";
import { verdictLine } from "./documents.ts";
import type { RunPane } from "./run-pane.ts";

export const SPINNER_MS = 100;
const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const EDGE = "┃ ";

/** The foot of the run pane: what the run is doing, what it asks, or why it has stopped. */
export function cardOf(open: OpenRun, { width, height }: Size): RunPane {
  const { run } = open;
  const approval = whyUpdateIsNeeded(run) ? undefined : open.approval;
  if (!approval && isWorking(run)) {
    const frame = SPINNER.charAt(Math.floor(Date.now() / SPINNER_MS) % SPINNER.length);
    return { rows: ["", clip(`${cyan(frame)} ${dim(open.activity.doing(run))}`, width)], shows: "nothing" };
  }
  const isRequest = approval?.kind === "permission";
  const lines = isRequest ? requestLines(open) : approval ? gateLines(run, approval) : standingLines(run);
  const inner = width - EDGE.length;
  const rows = (lines ?? [dim("Reading the request…")])
    .slice(0, height + 1)
    .flatMap((line) => (isRequest ? wrapExactly : wrapProse)(line, inner));
  const isCut = rows.length > height;
  const more = isRequest ? "… The Request tab has the rest." : `… "vibe show ${run.id}" has the rest.`;
  const shown = isCut ? [...rows.slice(0, height - 1), clip(yellow(more), inner)] : rows;
  const edged = shown.map((row) => inStatusColour(run, EDGE) + row);
  const isPartial = isRequest && (isCut || open.tab === "request");
  return {
    rows: edged.length < height ? ["", ...edged] : edged,
    shows: !approval || !lines ? "nothing" : isPartial ? "part" : "all",
  };
}

function requestLines(open: OpenRun): readonly string[] | undefined {
  const lines = open.linesOf("request");
  const later = open.run.approvals.length - 1;
  const [heading = "", ...details] = open.tab === "request" ? [yellow(bold("Allow this?"))] : (lines ?? []);
  return lines && [later > 0 ? `${heading} ${dim(`(${later} more after this)`)}` : heading, ...details];
}

function gateLines(run: Run, approval: Approval): string[] {
  const { kind } = approval;
  if (kind === "spec" || kind === "plan") return [yellow(bold(`Approve the ${PHASE_NAMES[kind].toLowerCase()}?`))];
  const checks = run.checks.map(({ passed, command }) => `${mark(passed)} ${printableLine(command)}`);
  return [
    `${yellow(bold(`Merge into ${printableLine(run.base)}?`))} ${changeSummary(run.changes)}`,
    checks.length > 0 ? checks.join("  ") : dim('No checks ran. "vibe init" proposes some.'),
    ...(run.review ? [verdictLine(run.review)] : []),
    ...warningLines(approval),
  ];
}

function standingLines(run: Run): string[] {
  const merged = run.outcome === "merged" && run.merged_commit;
  const where = merged ? ` into ${run.base} as ${shortCommit(merged)}` : "";
  const kept = run.outcome === "discarded" && run.kept_ref ? `Its work is kept at ${run.kept_ref}` : null;
  const files = run.status === "done" ? run.kept_files.map(describeKept) : [];
  const details = [run.reason, kept, ...files, run.pull_request?.url, run.warning, whyUpdateIsNeeded(run)].flatMap(
    (text) => (text ? printableLines(text) : []),
  );
  return [bold(inStatusColour(run, describeStatus(run) + where)), ...details];
}
