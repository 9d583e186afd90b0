import { system } from "./os/index.ts";
import type { ProcessEntry, Scope } from "./os/operating-system.ts";
import { ownTurn } from "./wakeup.ts";

/** The looks that have been asked for and have not begun. */
const waiting = new Map<string, Promise<ProcessEntry[]>>();
let lastLook: Promise<unknown> = Promise.resolve();

/**
 * The other live processes, with the value that a variable has in each, from a look that begins after this call. One look
 * is taken at a time, and serves all who asked meanwhile, so many runs that stop at once cost little more than one.
 */
export function listProcesses(variable: string, scope: Scope): Promise<readonly ProcessEntry[]> {
  const key = `${variable} ${scope}`;
  const shared = waiting.get(key);
  if (shared) return shared;
  const look = lastLook.then(ownTurn).then(async () => {
    waiting.delete(key);
    return (await system.processes.list(variable, scope)).filter(({ pid }) => pid !== process.pid);
  });
  waiting.set(key, look);
  lastLook = look.catch(() => {});
  return look;
}
