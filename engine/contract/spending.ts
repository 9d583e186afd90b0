import { z } from "zod";
import type { EventOf } from "./events.ts";
import { CostScope, type Cost, type Share, type Usage } from "./values.ts";

/** One amount for each currency, in the order of their names. */
export function addCosts(costs: readonly Cost[]): Cost[] {
  const amounts = new Map<string | null, number>();
  for (const { currency, amount } of costs) amounts.set(currency, (amounts.get(currency) ?? 0) + amount);
  return [...amounts]
    .map(([currency, amount]) => ({ currency, amount }))
    .toSorted((first, second) => (first.currency ?? "").localeCompare(second.currency ?? "", "en"));
}

type Report = EventOf<"usage_reported">;

/** How a conversation's cost has been counted so far. */
export const CostCount = z.object({
  /** What it last said that it had cost in all. */
  last: z.number(),
  /** Whether it counts on from its earlier processes, or from zero in each. Null while that is only assumed. */
  scope: CostScope.nullable(),
  /** Whether its present process has yet to report. */
  is_new: z.boolean(),
  /** What its earlier processes cost, which was taken to be part of their successors' figures. */
  assumed: z.number(),
});
export type CostCount = z.infer<typeof CostCount>;

export function newCostCount(scope: CostCount["scope"] = null): CostCount {
  return { last: 0, scope, is_new: true, assumed: 0 };
}

/** The count after a report, and what the report adds to the run's cost. */
export function countCost(count: CostCount, { session_cost: cost }: Report): { count: CostCount; added?: number } {
  if (cost === undefined) return { count };
  const { last, scope, is_new, assumed } = count;
  const after = { ...count, last: cost, is_new: false };
  if (is_new && scope === "process") return { count: after, added: cost };
  if (cost >= last) return { count: { ...after, assumed: is_new ? assumed + last : assumed }, added: cost - last };
  // A lower figure means that it began again. If that comes with a new process, each earlier one did the same.
  const isProof = is_new && scope === null;
  return isProof
    ? { count: { ...after, scope: "process", assumed: 0 }, added: cost + assumed }
    : { count: after, added: cost };
}

function sum(total: number | null, more: number | undefined): number | null {
  return more === undefined ? total : (total ?? 0) + more;
}

/** The run's totals. Their cost is in the first currency that was reported: any other is only in the shares. */
export function usageAfter(usage: Usage, report: Report, added: number | undefined): Usage {
  const currency = usage.currency ?? report.currency ?? null;
  return {
    input_tokens: sum(usage.input_tokens, report.input_tokens),
    output_tokens: sum(usage.output_tokens, report.output_tokens),
    total_tokens: sum(usage.total_tokens, report.total_tokens),
    cost: (report.currency ?? null) === currency ? sum(usage.cost, added) : usage.cost,
    currency,
  };
}

/** The share of the agent at work is the last. */
export function withAgentLast(shares: Share[], agent: string): Share[] {
  const own = shares.find((share) => share.agent === agent) ?? { agent, tokens: null, costs: [] };
  return [...shares.filter((share) => share !== own), own];
}

export function sharesAfter(shares: Share[], report: Report, added: number | undefined): Share[] {
  const share = shares.at(-1);
  if (!share) return shares;
  const costs = added === undefined ? [] : [{ currency: report.currency ?? null, amount: added }];
  const tokens = sum(share.tokens, report.total_tokens);
  return [...shares.slice(0, -1), { agent: share.agent, tokens, costs: addCosts([...share.costs, ...costs]) }];
}
