import { systemCode } from "../../contract/errors.ts";

/** Signals a process that may have just ended. */
export function signalProcess(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if (systemCode(error) !== "ESRCH" && systemCode(error) !== "EPERM") throw error;
  }
}

export function isPidInUse(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return systemCode(error) === "EPERM";
  }
}

/** A pid, and those of the processes that descend from it. */
export function familyOf(table: { pid: number; parent: number }[], ancestor: number): Set<number> {
  const family = new Set([ancestor]);
  // A set's iterator also visits what is added along the way.
  for (const pid of family) for (const entry of table) if (entry.parent === pid) family.add(entry.pid);
  return family;
}
