import { exhaustedPart, spentBy } from "../contract/budget.ts";
import type { RunEvent } from "../contract/events.ts";
import { isHeldBack } from "../contract/parts/order.ts";
import { Pause } from "../contract/pause.ts";
import { phaseIs } from "../contract/phases.ts";
import type { Run } from "../contract/run.ts";
import type { Journal } from "../store/journal.ts";
import { loadRuns } from "../store/other-runs.ts";

const TICK_MS = 250;
/** A subtask reads what the others have spent this often, and whenever it reports spending of its own. */
const FAMILY_MS = 2000;

/** A subtask's parent, whose budget covers it, and the other subtasks that are open. */
interface Family {
  parent: Run;
  others: Run[];
}

/** Aborts, with the pause as its reason, as soon as a run has used up any part of its budget. */
export async function watchBudget(journal: Journal): Promise<{ signal: AbortSignal; stop: () => void }> {
  const controller = new AbortController();
  let family = await familyOf(journal);

  function look(): void {
    const { run } = journal;
    const { active_ms, updated_at, status, phase, queue } = run;
    if ((phaseIs("free", phase) && queue.length === 0) || isHeldBack(run)) return;
    const sinceLastEvent = status === "running" ? Date.now() - Date.parse(updated_at) : 0;
    const pause = pauseAtBudget({ ...run, active_ms: active_ms + sinceLastEvent }, family);
    if (pause) controller.abort(pause);
  }

  async function lookAround(): Promise<void> {
    family = await familyOf(journal).catch(() => family);
    look();
  }

  function onStored(event: RunEvent): void {
    if (event.type !== "usage_reported" && event.type !== "budget_changed" && event.type !== "wait_ended") return;
    look();
    if (family) void lookAround();
  }

  const timers = [setInterval(look, TICK_MS), family && setInterval(() => void lookAround(), FAMILY_MS)];
  journal.on("stored", onStored);
  look();
  return {
    signal: controller.signal,
    stop() {
      for (const timer of timers) clearInterval(timer);
      journal.off("stored", onStored);
    },
  };
}

function pauseAtBudget(run: Run, family: Family | undefined): Pause | undefined {
  const own = exhaustedPart(run, run.settings.budget);
  if (own) return new Pause("budget", `The run has used its budget of ${own}. Raise it to carry on.`);
  const shared =
    family && exhaustedPart(spentBy(family.parent, [run, ...family.others]), family.parent.settings.budget);
  if (!shared) return undefined;
  const { id } = family.parent;
  return new Pause("budget", `${id} and its subtasks have used their budget of ${shared}.`, {
    action: "budget",
    target: id,
  });
}

async function familyOf({ run, folder: { store } }: Journal): Promise<Family | undefined> {
  const [parent] = run.parent ? (await loadRuns(store, (id) => id === run.parent)).values() : [];
  if (!parent) return undefined;
  const hasBudget = Object.keys(parent.settings.budget ?? {}).length > 0;
  const open = parent.subtasks.flatMap((each) => (each.outcome || each.run === run.id ? [] : each.run));
  return { parent, others: hasBudget ? [...(await loadRuns(store, (id) => open.includes(id))).values()] : [] };
}
