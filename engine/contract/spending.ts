import type { EventOf, RunEvent } from "./events.ts";
import type { Run } from "./run.ts";
import type { Cost, Share, Usage } from "./values.ts";

/** One amount for each currency, in the order of their names. */
export function addCosts(costs: readonly Cost[]): Cost[] {
  const amounts = new Map<string | null, number>();
  for (const { currency, amount } of costs) amounts.set(currency, (amounts.get(currency) ?? 0) + amount);
  return [...amounts]
    .map(([currency, amount]) => ({ currency, amount }))
    .toSorted((first, second) => (first.currency ?? "").localeCompare(second.currency ?? "", "en"));
}

/** What the conversation now under way last said that it had cost in all. */
export function conversationCost({ phase, progress, session }: Run): number {
  return phase === "review" ? progress.reviewer_cost : (session?.cost ?? 0);
}

function addedCost(run: Run, { session_cost: cost }: EventOf<"usage_reported">): number | undefined {
  const last = conversationCost(run);
  // A figure below the last one means that the agent began counting again.
  return cost !== undefined && cost >= last ? cost - last : cost;
}

function sum(total: number | null, more: number | undefined): number | null {
  return more === undefined ? total : (total ?? 0) + more;
}

/** The run's totals. Their cost is in the first currency that was reported: any other is only in the shares. */
export function usageAfter(run: Run, event: EventOf<"usage_reported">): Usage {
  const { usage } = run;
  const currency = usage.currency ?? event.currency ?? null;
  return {
    input_tokens: sum(usage.input_tokens, event.input_tokens),
    output_tokens: sum(usage.output_tokens, event.output_tokens),
    total_tokens: sum(usage.total_tokens, event.total_tokens),
    cost: (event.currency ?? null) === currency ? sum(usage.cost, addedCost(run, event)) : usage.cost,
    currency,
  };
}

/** Each agent's share after an event. The agent at work is last. */
export function sharesAfter(run: Run, event: RunEvent): Share[] {
  const { shares } = run;
  if (event.type === "agent_started") {
    const own = shares.find(({ agent }) => agent === event.agent) ?? { agent: event.agent, tokens: null, costs: [] };
    return [...shares.filter((share) => share !== own), own];
  }
  const share = shares.at(-1);
  if (event.type !== "usage_reported" || !share) return shares;
  const amount = addedCost(run, event);
  const costs = amount === undefined ? [] : [{ currency: event.currency ?? null, amount }];
  const tokens = sum(share.tokens, event.total_tokens);
  return [...shares.slice(0, -1), { agent: share.agent, tokens, costs: addCosts([...share.costs, ...costs]) }];
}
