import { exhaustedPart } from "../contract/budget.ts";
import type { RunEvent } from "../contract/events.ts";
import type { Journal } from "../store/journal.ts";
import { Pause } from "./steps/context.ts";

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
    if (event.type === "turn_finished" && event.turn === 1 && event.complete) noteUnknowns(journal);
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

function noteUnknowns(journal: Journal): void {
  const { usage, settings } = journal.run;
  const unknown = [
    settings.budget?.tokens && usage.total_tokens === null ? "tokens" : [],
    settings.budget?.cost && usage.cost === null ? "cost" : [],
  ].flat();
  if (unknown.length === 0) return;
  const message = `The agent reports no ${unknown.join(" or ")}, so that part of the budget can't be enforced. A limit in minutes can.`;
  journal.append({ type: "notice", message });
}
