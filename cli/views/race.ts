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
export function comparison(runs: Run[], heading = ({ id }: Run): string => bold(id)): string[] {
  const rows = Object.entries(ROWS).map(([label, cellOf]) => [dim(label), ...runs.map(cellOf)]);
  return table([["", ...runs.map(heading)], ...rows.filter(([_label, ...cells]) => cells.some(Boolean))]);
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
