import type { EventOf } from "./events.ts";
import type { Cost, Share, Usage } from "./values.ts";

/** One amount for each currency, in the order of their names. */
export function addCosts(costs: readonly Cost[]): Cost[] {
  const amounts = new Map<string | null, number>();
  for (const { currency, amount } of costs) amounts.set(currency, (amounts.get(currency) ?? 0) + amount);
  return [...amounts]
    .map(([currency, amount]) => ({ currency, amount }))
    .toSorted((first, second) => (first.currency ?? "").localeCompare(second.currency ?? "", "en"));
}

type Report = EventOf<"usage_reported">;

/** @param last What the conversation last said that it had cost in all. */
export function addedCost(last: number, { session_cost: cost }: Report): number | undefined {
  // A figure below the last one means that the agent began counting again.
  return cost !== undefined && cost >= last ? cost - last : cost;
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
