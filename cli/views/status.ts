import { howToOpen } from "../../engine/contract/forge-wording.ts";
import { drawnStatus, whyUpdateIsNeeded } from "../../engine/contract/later.ts";
import { withCommand } from "../../engine/contract/remedies.ts";
import { isWaiting, type Run } from "../../engine/contract/run.ts";
import { describeStatus } from "../../engine/contract/status.ts";
import type { Status } from "../../engine/contract/values.ts";
import { describeKept } from "../../engine/contract/warnings.ts";
import { formatDuration, formatUsage, shortCommit } from "../../engine/contract/wording.ts";
import type { Context } from "../context.ts";
import { printableLine, printableLines } from "../terminal/printable.ts";
import { cyan, dim, green, indent, plain, red, yellow, type Style } from "../terminal/style.ts";
import { table } from "../terminal/table.ts";
import { nextSteps, type Steps } from "./next-steps.ts";
import { evidenceLines } from "./checks.ts";
import { commentSteps, pullRequestLines } from "./pull-request.ts";

const STATUS_STYLES: Record<Status, Style> = {
  draft: plain,
  queued: dim,
  running: cyan,
  waiting: yellow,
  paused: yellow,
  interrupted: red,
  failed: red,
  cancelled: plain,
  done: green,
};

export function inStatusColour(run: Run, text: string): string {
  return (run.outcome === "discarded" || isWaiting(run) ? plain : STATUS_STYLES[drawnStatus(run)])(printableLine(text));
}

export function spending(run: Run): string {
  return printableLine([formatDuration(run.active_ms), ...formatUsage(run.usage)].join(", "));
}

/** Where a run stands, why, and what to type next. */
export function standing(run: Run, context: Context, steps = nextSteps(run)): string[] {
  const spent = run.outcome === "merged" ? dim(` (${spending(run)})`) : "";
  return [
    inStatusColour(run, `${run.id}: ${describeStanding(run)}`) + spent,
    ...indent(standingDetails(run)),
    ...suggestions({ ...commentSteps(run), ...steps }, context),
  ];
}

/** It isn't printable yet. */
export function describeStanding(run: Run): string {
  const merged = run.revert_commit ? null : run.merged_commit;
  return describeStatus(run) + (merged ? ` into ${run.base} as ${shortCommit(merged)}` : "");
}

/** Why a run has stopped, and where its work is. */
export function standingDetails(run: Run): string[] {
  const facts = [
    run.revert_commit && `${shortCommit(run.revert_commit)} on ${run.base} takes it back.`,
    howToOpen(run),
    run.outcome === "discarded" && run.kept_ref && `Its work is kept at ${run.kept_ref}.`,
    ...(run.status === "done" ? run.kept_files.map(describeKept) : []),
    whyUpdateIsNeeded(run),
  ];
  return [
    ...(run.reason ? printableLines(withCommand({ message: run.reason, remedy: run.remedy })) : []),
    ...(run.reason_code === "checks_failed" ? evidenceLines(run) : []),
    ...pullRequestLines(run),
    ...facts.flatMap((fact) => (fact ? printableLine(fact) : [])),
  ];
}

export function suggestions(meanings: Steps, context: Context): string[] {
  const rows = Object.entries(meanings).map(([words, meaning]) => [
    printableLine(context.suggest(words)),
    dim(meaning),
  ]);
  return indent(table(rows));
}
