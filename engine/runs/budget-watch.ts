import { exhaustedPart } from "../contract/budget.ts";
import type { RunEvent } from "../contract/events.ts";
import { Pause } from "../contract/pause.ts";
import { phaseIs } from "../contract/phases.ts";
import type { Journal } from "../store/journal.ts";

const TICK_MS = 250;

/** Aborts, with the pause as its reason, as soon as a run has used up any part of its budget. */
export function watchBudget(journal: Journal): { signal: AbortSignal; stop: () => void } {
  const controller = new AbortController();

  function look(): void {
    const { usage, active_ms, updated_at, status, phase, queue, settings } = journal.run;
    if (phaseIs("free", phase) && queue.length === 0) return;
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
