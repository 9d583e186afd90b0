import { describeLimitation } from "../agents/limitations.ts";
import type { AgentEntry } from "../agents/registry.ts";
import { exhaustedPart } from "../contract/budget.ts";
import type { RunEvent } from "../contract/events.ts";
import type { Run } from "../contract/run.ts";
import type { Journal } from "../store/journal.ts";
import { Pause } from "../workflows/step.ts";

const TICK_MS = 250;

/** Aborts, with the pause as its reason, as soon as a run has used up any part of its budget. */
export function watchBudget(journal: Journal): { signal: AbortSignal; stop: () => void } {
  const controller = new AbortController();

  function look(): void {
    const { usage, active_ms, updated_at, status, phase, queue, settings } = journal.run;
    // Landing spends nothing that a budget is there to save.
    if (phase === "merge" && queue.length === 0) return;
    const sinceLastEvent = status === "running" ? Date.now() - Date.parse(updated_at) : 0;
    const spent = exhaustedPart({ usage, active_ms: active_ms + sinceLastEvent }, settings.budget);
    if (spent) controller.abort(new Pause("budget", `The run has used its budget of ${spent}. Raise it to carry on.`));
  }

  function onStored(event: RunEvent): void {
    if (event.type === "usage_reported" || event.type === "budget_changed") look();
  }

  const timer = setInterval(look, TICK_MS);
  journal.on("stored", onStored);
  look();
  return {
    signal: controller.signal,
    stop() {
      clearInterval(timer);
      journal.off("stored", onStored);
    },
  };
}

/** After an agent's turn: a warning for each part of the budget of which it has reported nothing. */
export function unenforcedParts({ shares, settings: { budget } }: Run, entry: AgentEntry): string[] {
  const share = shares.find(({ agent }) => agent === entry.id);
  const noCost = `${entry.name} reports no cost, so a budget of cost can't be enforced. A limit in minutes can.`;
  return [
    budget?.tokens && !share?.tokens ? describeLimitation(entry, "no_tokens") : [],
    budget?.cost && !share?.costs.length ? noCost : [],
  ].flat();
}
