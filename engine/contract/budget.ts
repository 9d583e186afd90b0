import type { Run } from "./run.ts";
import { Budget } from "./settings.ts";
import { count, formatDuration, formatUsage } from "./wording.ts";

/** The part of a budget that a run has used up, as `its budget of …` goes on. What wasn't reported can't be. */
export function exhaustedPart(
  { usage, active_ms }: Pick<Run, "usage" | "active_ms">,
  budget: Budget = {},
): string | undefined {
  const { tokens = Infinity, cost = Infinity, minutes = Infinity } = budget;
  if ((usage.total_tokens ?? 0) >= tokens) return count(tokens, "token");
  if ((usage.cost ?? 0) >= cost) return `${cost} ${usage.currency ?? ""}`.trim();
  return active_ms >= minutes * 60_000 ? `${formatDuration(minutes * 60_000)} of active time` : undefined;
}

/** `["61,000 of 100,000 tokens", "cost unknown, of 2"]`: one phrase for each limit that is set. */
export function describeBudget({ usage, active_ms, settings: { budget = {} } }: Run): string[] {
  const { tokens, cost, minutes } = budget;
  const phrases = [
    tokens && `${usage.total_tokens?.toLocaleString("en") ?? "unknown"} of ${count(tokens, "token")}`,
    cost && `${usage.cost?.toFixed(2) ?? "unknown"} of ${cost.toFixed(2)} ${usage.currency ?? "in cost"}`,
    minutes && `${formatDuration(active_ms)} of ${formatDuration(minutes * 60_000)}`,
  ];
  return phrases.filter((phrase) => typeof phrase === "string");
}

export type Limit = keyof Budget;

export const LIMIT_NAMES: Record<Limit, string> = { tokens: "Tokens", cost: "Cost", minutes: "Minutes" };

/** What a run has used of one limit. */
export function describeSpent({ usage, active_ms }: Run, limit: Limit): string {
  const spent: Record<Limit, string | undefined> = {
    tokens: usage.total_tokens?.toLocaleString("en"),
    cost: formatUsage({ ...usage, total_tokens: null })[0]?.trim(),
    minutes: formatDuration(active_ms),
  };
  return `Spent: ${spent[limit] ?? "unknown"}`;
}

/** The run's budget, with each limit that is used up doubled until it leaves room. */
export function raisedBudget(run: Run): Budget {
  const budget = { ...run.settings.budget };
  for (const limit of Budget.keyof().options) {
    while (budget[limit] && exhaustedPart(run, { [limit]: budget[limit] })) budget[limit] *= 2;
  }
  return budget;
}

export const AMOUNT_ADVICE = "Give a number above 0, such as 2.5 or 200k.";

/** A limit as a person types it. Undefined if it is none. */
export function parseAmount(text: string): number | undefined {
  const [, digits, suffix = ""] = /^(\d*\.?\d+)([km])?$/i.exec(text) ?? [];
  const amount = suffix ? Math.round(Number(digits) * (suffix.toLowerCase() === "k" ? 1e3 : 1e6)) : Number(digits);
  return amount > 0 ? amount : undefined;
}
