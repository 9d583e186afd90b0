import { inSlices } from "../in-slices.ts";
import type { ProcessEntry, Processes, Scope } from "../operating-system.ts";
import { familyOf } from "../pids.ts";
import { commandLineOf, environmentOf, Job, loadCalls, queryProcesses, terminate } from "./native.ts";
import { isPresent, showPresence } from "./presence.ts";
import { parseJobPids, parseProcessRecords, valueInBlock, wordsOfCommandLine } from "./records.ts";

export const processes: Processes = {
  startErrorMs: 100,
  hidesEnvironments: false,
  // A detached process has no console, so each program that it starts would open a window.
  hasGroups: false,
  // No process outlasts a boot, and neither does its pipe, so the boot need not be known.
  identify: () => ({ boot: process.getBuiltinModule("os").hostname(), namespace: "", started: showPresence() }),
  isAlive: isPresent,
  list: (variable, scope) => inSlices(scanProcesses(variable, scope)),
  signal: ({ pid, started }) => terminate(pid, started),
  hangUp(child) {
    const records = parseProcessRecords(queryProcesses());
    const family = familyOf(records, child);
    for (const { pid, started } of records) if (family.has(pid)) terminate(pid, started);
  },
  encloser() {
    loadCalls();
    return (pid) => {
      const job = new Job(pid);
      return { pids: () => parseJobPids(job.queryPids()), close: () => job.close() };
    };
  },
};

export function* scanProcesses(variable: string, scope: Scope): Generator<ProcessEntry> {
  const records = parseProcessRecords(queryProcesses());
  const own = records.find(({ pid }) => pid === process.pid);
  for (const record of records) {
    // Starts go by the clock, which can be set back. So an older process is listed still, for its parent or its job to claim.
    const isOld = scope === "new" && record.startedAt < (own?.startedAt ?? 0);
    yield {
      ...record,
      group: 0,
      value: isOld ? undefined : valueInBlock(environmentOf(record.pid), variable),
      words: () => wordsOfCommandLine(commandLineOf(record.pid)),
    };
  }
}
