import { formatCosts, Result, type History, type Totals } from "../../engine/contract/history.ts";
import { count, formatDuration } from "../../engine/contract/wording.ts";
import { printableLine } from "../terminal/printable.ts";
import { bold, dim } from "../terminal/style.ts";
import { table } from "../terminal/table.ts";

const BAR_CHARS = 12;
const COLUMNS = ["RUNS", "", "TIME", "TOKENS", "COST", "RESULTS"];

export function historyLines({ total, by_agent, by_day, runs: counted }: History): string[] {
  if (counted.length === 0) return ['No runs to count. Start one with: vibe run "TEXT"'];
  const groups = {
    AGENT: by_agent.map((totals): [string, Totals] => [totals.agent, totals]),
    DAY: by_day.map((totals): [string, Totals] => [totals.day, totals]),
  };
  const rows = Object.entries(groups).flatMap(([heading, group]) => {
    const most = Math.max(1, ...group.map(([, { runs }]) => runs));
    return [[heading, ...COLUMNS].map(dim), ...group.map(([name, totals]) => rowOf(name, totals, most))];
  });
  const lines = table([...rows, rowOf("Total", total, Infinity).map(bold)]);
  const isPartial = (total.tokens !== null && total.tokens_incomplete) || (total.costs[0] && total.costs_incomplete);
  return [
    ...lines.slice(0, by_agent.length + 1),
    "",
    ...lines.slice(by_agent.length + 1, -1),
    "",
    ...lines.slice(-1),
    ...(isPartial ? ["", dim("≥ marks a sum that lacks the runs whose agent reported nothing.")] : []),
  ];
}

function rowOf(name: string, totals: Totals, most: number): string[] {
  const { runs, results, active_ms, tokens, costs } = totals;
  const outcomes = Result.options.filter((result) => results[result] > 0);
  return [
    printableLine(name),
    String(runs),
    "█".repeat(Math.ceil((runs / most) * BAR_CHARS)),
    formatDuration(active_ms),
    figure(tokens?.toLocaleString("en"), totals.tokens_incomplete),
    figure(printableLine(formatCosts(costs).join(" + ")), totals.costs_incomplete),
    outcomes
      .map((result) =>
        result === "pull_request" ? count(results[result], "pull request") : `${results[result]} ${result}`,
      )
      .join(", "),
  ];
}

function figure(text: string | undefined, isIncomplete: boolean): string {
  if (!text) return dim("unknown");
  return isIncomplete ? `≥ ${text}` : text;
}
