import { formatCosts, type Result, type Totals } from "../../engine/contract/history.ts";
import { count, formatDuration } from "../../engine/contract/wording.ts";

/** In the order in which they stack. */
export const RESULT_NAMES: Record<Result, string> = {
  merged: "Merged",
  pull_request: "Pull request",
  pushed: "Branch pushed",
  answered: "Answered",
  unchanged: "Nothing to change",
  open: "Open",
  failed: "Failed",
  reverted: "Reverted",
  discarded: "Discarded",
  cancelled: "Cancelled",
};

/** One thing that the history counts. Each has a chart, and a column in the tables. */
export interface Measure {
  title: string;
  /** Null if no agent reported it. */
  amountOf: (totals: Totals) => number | null;
  /** Whether some agent didn't report it, so that the true amount is higher. */
  isPartial?: (totals: Totals) => boolean;
  format: (amount: number) => string;
  /** For a table, if `format` rounds. */
  formatExactly?: (amount: number) => string;
}

export const OUTCOMES: Measure = {
  title: "Outcomes",
  amountOf: ({ runs }) => runs,
  format: (runs) => count(runs, "run"),
};

const TIME: Measure = { title: "Time", amountOf: ({ active_ms }) => active_ms, format: formatDuration };

const TOKENS: Measure = {
  title: "Tokens",
  amountOf: ({ tokens }) => tokens,
  isPartial: ({ tokens_incomplete }) => tokens_incomplete,
  format: (tokens) => tokens.toLocaleString("en", { notation: "compact" }).replace("K", "k"),
  formatExactly: (tokens) => tokens.toLocaleString("en"),
};

/** Currencies can't share a scale, so each one is a measure of its own. */
export function measuresOf({ costs }: Totals): Measure[] {
  const currencies = costs.length > 0 ? costs.map(({ currency }) => currency) : [null];
  const titleOf = (currency: string | null): string => (costs.length > 1 && currency ? `Cost in ${currency}` : "Cost");
  return [OUTCOMES, TIME, TOKENS, ...currencies.map((currency) => costIn(currency, titleOf(currency)))];
}

function costIn(currency: string | null, title: string): Measure {
  return {
    title,
    amountOf: ({ costs }) =>
      costs.length > 0 ? (costs.find((cost) => cost.currency === currency)?.amount ?? 0) : null,
    isPartial: ({ costs_incomplete }) => costs_incomplete,
    format: (amount) => formatCosts([{ currency, amount }]).join(""),
  };
}

/** `$1.20`, `≥ $1.20` or `Unknown`. */
export function figureOf(measure: Measure, totals: Totals, format = measure.format): string {
  const amount = measure.amountOf(totals);
  if (amount === null) return "Unknown";
  return `${measure.isPartial?.(totals) ? "≥ " : ""}${format(amount)}`;
}

/** The results that occur, each with its number of runs. */
export function resultsIn({ results }: Totals): [Result, number][] {
  const names = Object.keys(RESULT_NAMES) as Result[];
  return names.filter((result) => results[result] > 0).map((result) => [result, results[result]]);
}

/** `3 merged, 1 failed`. */
export function describeResults(totals: Totals): string {
  return resultsIn(totals)
    .map(([result, runs]) => (result === "pull_request" ? count(runs, "pull request") : `${runs} ${result}`))
    .join(", ");
}
