import { VibeError } from "./errors.ts";
import type { Run } from "./run.ts";
import { Budget } from "./settings.ts";
import type { Usage } from "./values.ts";
import { count, formatDuration, formatUsage } from "./wording.ts";

type Spending = Pick<Run, "usage" | "active_ms">;
type Spender = Spending & Partial<Pick<Run, "subtasks">>;

/**
 * What counts against a run's budget: its own spending, and that of its subtasks.
 *
 * @param open The runs of its subtasks. Without them, only those that have ended are counted.
 */
export function spentBy(run: Spender, open: readonly (Spending & Pick<Run, "id">)[] = []): Spending {
  const parts = (run.subtasks ?? []).map((subtask) => open.find(({ id }) => id === subtask.run) ?? subtask);
  return parts.reduce<Spending>(
    (total, { usage, active_ms }) => ({
      usage: usage ? addUsage(total.usage, usage) : total.usage,
      active_ms: total.active_ms + active_ms,
    }),
    { usage: run.usage, active_ms: run.active_ms },
  );
}

/** A cost in another currency can't be added, and is left out. */
function addUsage(first: Usage, second: Usage): Usage {
  const sum = (name: Exclude<keyof Usage, "currency">): number | null =>
    first[name] === null && second[name] === null ? null : (first[name] ?? 0) + (second[name] ?? 0);
  const currency = first.currency ?? second.currency;
  const cost = (second.currency ?? currency) === currency ? sum("cost") : first.cost;
  return {
    input_tokens: sum("input_tokens"),
    output_tokens: sum("output_tokens"),
    total_tokens: sum("total_tokens"),
    cost,
    currency,
  };
}

/** The part of a budget that a run has used up, as `its budget of …` goes on. What wasn't reported can't be. */
export function exhaustedPart(run: Spender, budget: Budget = {}): string | undefined {
  const { usage, active_ms } = spentBy(run);
  const { tokens = Infinity, cost = Infinity, minutes = Infinity } = budget;
  if ((usage.total_tokens ?? 0) >= tokens) return count(tokens, "token");
  if ((usage.cost ?? 0) >= cost) return `${cost} ${usage.currency ?? ""}`.trim();
  return active_ms >= minutes * 60_000 ? `${formatDuration(minutes * 60_000)} of active time` : undefined;
}

/** `["61,000 of 100,000 tokens", "cost unknown, of 2"]`: one phrase for each limit that is set. */
export function describeBudget(run: Run, subtasks: readonly Run[] = []): string[] {
  const { usage, active_ms } = spentBy(run, subtasks);
  const { tokens, cost, minutes } = run.settings.budget ?? {};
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
export function describeSpent(run: Run, limit: Limit): string {
  const { usage, active_ms } = spentBy(run);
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

interface Notation {
  /** What each suffix or sign multiplies by. */
  units: Record<string, number>;
  advice: string;
}

const NOTATIONS: Record<Limit, Notation> = {
  tokens: { units: { k: 1e3, m: 1e6 }, advice: "Give a whole number above 0, such as 50,000 or 200k." },
  cost: { units: { k: 1e3, m: 1e6, $: 1, "€": 1, "£": 1 }, advice: "Give a number above 0, such as 2.50." },
  minutes: { units: { k: 1e3, m: 1, min: 1, h: 60 }, advice: "Give a number above 0, such as 30 or 2h." },
};

/** A limit as a person types it, or else what to tell them. */
export function parseLimit(limit: Limit, typed: string): number | { problem: string } {
  const { units, advice } = NOTATIONS[limit];
  const [, sign = "", digits = "", suffix = ""] =
    /^([$€£]?)([\d.,]+)(\D*)$/.exec(typed.toLowerCase().replace(/[\s_']/g, "")) ?? [];
  const unit = sign + suffix;
  // Tokens have no fractions, so only there can one mark before three digits be nothing but a separator.
  const hasNoFraction = limit === "tokens" && unit === "";
  if (!hasNoFraction && /^[1-9]\d{0,2},\d{3}$/.test(digits)) {
    return {
      problem: `${digits} can be read in two ways. Write ${digits.replace(",", "")} or ${digits.replace(",", ".")}.`,
    };
  }
  const isGrouped = (hasNoFraction ? /^[1-9]\d{0,2}([,.]\d{3})+$/ : /^[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/).test(digits);
  const plain = isGrouped ? digits.replace(hasNoFraction ? /\D/g : /,/g, "") : digits.replace(",", ".");
  const amount = Number((Number(plain) * (unit === "" ? 1 : Number(units[unit]))).toPrecision(15));
  if (Budget.shape[limit].safeParse(amount).success) return amount;
  return { problem: limit === "minutes" && amount > 0 ? "Give a year at most, or no limit." : advice };
}

/** A form's limits: each as it was stored, or as it is being typed. */
export type TypedBudget = Partial<Record<Limit, number | string>>;

/** Throws what to tell the user if a limit can't be read. An empty one is none. */
export function budgetFrom(typed: TypedBudget = {}): Budget {
  const budget: Budget = {};
  for (const limit of Budget.keyof().options) {
    const text = typed[limit] ?? "";
    if (String(text).trim() === "") continue;
    const amount = typeof text === "number" ? text : parseLimit(limit, text);
    if (typeof amount !== "number") throw new VibeError("invalid_input", `${LIMIT_NAMES[limit]}: ${amount.problem}`);
    budget[limit] = amount;
  }
  return budget;
}

/** The input of the `budget` operation that leaves a run with exactly these limits. */
export function wholeBudget({ tokens, cost, minutes }: Budget): Record<Limit, number | null> {
  return { tokens: tokens ?? null, cost: cost ?? null, minutes: minutes ?? null };
}
