import { questionOf } from "../../../engine/contract/actions.ts";
import { whyUpdateIsNeeded } from "../../../engine/contract/later.ts";
import { hasWon, openRivals, rivalsOf } from "../../../engine/contract/race.ts";
import { isWorking, type Approval, type Run } from "../../../engine/contract/run.ts";
import { describeQueue, messageInBrief, queuedMessages } from "../../../engine/contract/timeline/timeline.ts";
import { isRequest } from "../../../engine/contract/values.ts";
import { listNames } from "../../../engine/contract/wording.ts";
import { printableLine, printableLines } from "../../terminal/printable.ts";
import { bold, cyan, dim, yellow } from "../../terminal/style.ts";
import { warningLines } from "../../views/approval.ts";
import { changeSummary } from "../../views/changes.ts";
import { evidenceLines, resultLines } from "../../views/checks.ts";
import { commentSteps, pullRequestLines } from "../../views/pull-request.ts";
import { verdictLine } from "../../views/review.ts";
import { describeStanding, inStatusColour, standingDetails } from "../../views/status.ts";
import type { OpenRun } from "../open-run.ts";
import { clip, wrapExactly, wrapProse } from "../terminal/cells.ts";
import type { Size } from "../terminal/display.ts";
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
    const lines = [...queueLines(run).slice(0, height - 2), `${cyan(frame)} ${dim(open.activity.doing(run))}`];
    return { rows: ["", ...lines.map((line) => clip(line, width))], shows: "nothing" };
  }
  const isAsked = approval !== undefined && isRequest(approval.kind);
  const lines = isAsked
    ? requestLines(open, approval, width)
    : approval
      ? gateLines(open, approval)
      : standingLines(open);
  const inner = width - EDGE.length;
  const rows = (lines ?? [dim("Reading the request…")])
    .slice(0, height + 1)
    .flatMap((line) => (isAsked ? wrapExactly : wrapProse)(line, inner));
  const isCut = rows.length > height;
  const more = isAsked ? "… The Request tab has the rest." : `… "vibe show ${run.id}" has the rest.`;
  const shown = isCut ? [...rows.slice(0, height - 1), clip(yellow(more), inner)] : rows;
  const edged = shown.map((row) => inStatusColour(run, EDGE) + row);
  const isPartial = isAsked && (isCut || open.tab === "request");
  return {
    rows: edged.length < height ? ["", ...edged] : edged,
    shows: !approval || !lines ? "nothing" : isPartial ? "part" : "all",
  };
}

function requestLines(open: OpenRun, approval: Approval, width: number): readonly string[] | undefined {
  const lines = open.linesOf("request", width);
  const later = open.run.approvals.length - 1;
  const [heading = "", ...details] = open.tab === "request" ? [questionLine(open.run, approval)] : (lines ?? []);
  return lines && [later > 0 ? `${heading} ${dim(`(${later} more after this)`)}` : heading, ...details];
}

function gateLines({ run, race }: OpenRun, approval: Approval): string[] {
  const size = changeSummary(approval.changes ?? run.changes);
  if (approval.kind === "trust")
    return [`${questionLine(run, approval)} ${size}`, printableLine(`${approval.title}.`), ...warningLines(approval)];
  if (approval.kind !== "merge") return [questionLine(run, approval)];
  const checks = resultLines(run);
  return [
    `${questionLine(run, approval)} ${size}`,
    checks.length > 0 ? checks.join("  ") : dim('No checks ran. "vibe init" proposes some.'),
    ...evidenceLines(run),
    ...(run.review ? [verdictLine(run.review)] : []),
    ...warningLines(approval, rivalsOf(run, race)),
    ...pullRequestLines(run),
  ];
}

function questionLine(run: Run, approval: Approval): string {
  return yellow(bold(printableLine(questionOf(run, approval))));
}

function standingLines({ run, race }: OpenRun): string[] {
  const rivals = hasWon(run) ? openRivals(race) : [];
  return [
    bold(inStatusColour(run, describeStanding(run))),
    ...standingDetails(run),
    ...Object.entries(commentSteps(run)).map(([words, meaning]) => `Run "vibe ${words}" to ${meaning}.`),
    ...(run.warning ? printableLines(run.warning) : []),
    ...(rivals.length > 0 ? [`Still open in this race: ${listNames(rivals)}.`] : []),
    ...(run.status === "done" ? [] : queueLines(run)),
  ];
}

function queueLines(run: Run): string[] {
  return queuedMessages(run).map(
    (message) => `${dim(`${describeQueue(run, message)}:`)} ${printableLine(messageInBrief(message))}`,
  );
}
