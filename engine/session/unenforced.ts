import { describeLimitation } from "../agents/limitations.ts";
import type { AgentEntry } from "../agents/registry.ts";
import type { Run } from "../contract/run.ts";

/** After an agent's turn: a warning for each part of the budget of which it has reported nothing. */
export function unenforcedParts({ shares, settings: { budget } }: Run, entry: AgentEntry): string[] {
  const share = shares.find(({ agent }) => agent === entry.id);
  const noCost = `${entry.name} reports no cost, so a budget of cost can't be enforced. A limit in minutes can.`;
  return [
    budget?.tokens && !share?.tokens ? describeLimitation(entry, "no_tokens") : [],
    budget?.cost && !share?.costs.length ? noCost : [],
  ].flat();
}
