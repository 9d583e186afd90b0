import type { RunEvent } from "./events.ts";
import type { Cost, Share, Usage } from "./values.ts";

/** One amount for each currency, in the order of their names. */
export function addCosts(costs: readonly Cost[]): Cost[] {
  const amounts = new Map<string | null, number>();
  for (const { currency, amount } of costs) amounts.set(currency, (amounts.get(currency) ?? 0) + amount);
  return [...amounts]
    .map(([currency, amount]) => ({ currency, amount }))
    .toSorted((first, second) => (first.currency ?? "").localeCompare(second.currency ?? "", "en"));
}

/** Each agent's share after an event that took the run's usage from `before` to `after`. The agent at work is last. */
export function sharesAfter(shares: Share[], event: RunEvent, before: Usage, after: Usage): Share[] {
  if (event.type === "agent_started") {
    const own = shares.find(({ agent }) => agent === event.agent) ?? { agent: event.agent, tokens: null, costs: [] };
    return [...shares.filter((share) => share !== own), own];
  }
  const share = shares.at(-1);
  if (event.type !== "usage_reported" || !share) return shares;
  const amount = (after.cost ?? 0) - (before.cost ?? 0);
  const costs = event.session_cost === undefined ? [] : [{ currency: event.currency ?? null, amount }];
  const tokens = event.total_tokens === undefined ? share.tokens : (share.tokens ?? 0) + event.total_tokens;
  return [...shares.slice(0, -1), { agent: share.agent, tokens, costs: addCosts([...share.costs, ...costs]) }];
}
