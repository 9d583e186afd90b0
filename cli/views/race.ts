import { isAtGate, type Run } from "../../engine/contract/run.ts";
import { describeStatus } from "../../engine/contract/status.ts";
import { firstLine, formatDuration, formatUsage } from "../../engine/contract/wording.ts";
import { printableLine } from "../terminal/printable.ts";
import { bold, dim, mark } from "../terminal/style.ts";
import { table } from "../terminal/table.ts";
import { changeSummary } from "./changes.ts";
import { reviewSummary } from "./review.ts";
import { inStatusColour } from "./status.ts";

const UNKNOWN = "unknown";

const ROWS: Record<string, (run: Run) => string> = {
  Agent: ({ agent }) => printableLine(agent),
  Model: ({ session, settings }) => printableLine(firstLine(session?.model ?? settings.model ?? "", 30)),
  Status: (run) => inStatusColour(run, firstLine(describeStatus(run), 30)),
  Checks: checksOf,
  Review: ({ review }) => (review ? reviewSummary(review) : ""),
  Changes: ({ changes }) => changeSummary(changes),
  Time: ({ active_ms }) => formatDuration(active_ms),
  Tokens: ({ usage }) => usage.total_tokens?.toLocaleString("en") ?? dim(UNKNOWN),
  Cost: ({ usage }) => printableLine(formatUsage({ ...usage, total_tokens: null }).join("")) || dim(UNKNOWN),
};

/** The runs of a task, a column each. */
export function comparison(runs: Run[]): string[] {
  const rows = Object.entries(ROWS).map(([label, cellOf]) => [dim(label), ...runs.map(cellOf)]);
  return table([["", ...runs.map(({ id }) => bold(id))], ...rows.filter(([_label, ...cells]) => cells.some(Boolean))]);
}

/** Commands without their `vibe`, and what each does. */
export function raceSteps(runs: Run[]): Record<string, string> {
  const open = runs.filter(({ status }) => status !== "done");
  if (runs.some(({ outcome }) => outcome === "merged")) {
    return Object.fromEntries(open.map(({ id }) => [`discard ${id}`, "drop it, and keep its work under a ref"]));
  }
  return Object.fromEntries(
    open.filter(isAtMergeGate).flatMap(({ id }) => [
      [`diff ${id}`, "see its change"],
      [`approve ${id}`, "merge it"],
    ]),
  );
}

export function isAtMergeGate(run: Run): boolean {
  return isAtGate(run) && run.approvals[0]?.kind === "merge";
}

function checksOf({ checks, settings }: Run): string {
  if (settings.checks.length === 0) return "";
  const passed = checks.filter((check) => check.passed).length;
  const verdict = checks.some((check) => check.passed === false)
    ? false
    : passed >= new Set(settings.checks).size || null;
  return `${mark(verdict)} ${passed} of ${new Set(settings.checks).size} passed`;
}
