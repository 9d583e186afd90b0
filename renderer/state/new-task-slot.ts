// Each tab writes a new task of its own. A tab that closes leaves its text to the next one that opens.
import { readSavedUnder } from "./saved.ts";

const FORMER_SLOT = "new-task-slot";
/** After a reload, the old page may take a moment to let go. */
const RELOAD_MS = 500;
let slot = "0";

/** Where this tab's new task is saved. */
export function newTaskPrefix(): string {
  return `new/${slot}/`;
}

export async function claimNewTaskSlot(project: string): Promise<void> {
  const former = sessionStorage.getItem(FORMER_SLOT);
  const written = new Set(Object.keys(readSavedUnder("new/")).map((key) => key.split("/")[0] ?? ""));
  const wanted = [...written].toSorted((first, second) => Number(second === former) - Number(first === former));
  for (slot of [...wanted, crypto.randomUUID()]) {
    const options = slot === former ? { signal: AbortSignal.timeout(RELOAD_MS) } : { ifAvailable: true };
    if (await hold(`new task ${project} ${slot}`, options)) break;
  }
  sessionStorage.setItem(FORMER_SLOT, slot);
}

/** Takes a lock for as long as the page lives. */
function hold(name: string, options: LockOptions): Promise<boolean> {
  return new Promise((resolve) => {
    const keep = (lock: Lock | null): Promise<void> | undefined => {
      resolve(lock !== null);
      return lock ? new Promise(() => {}) : undefined;
    };
    navigator.locks.request(name, options, keep).catch(() => resolve(false));
  });
}
