import { execFileSync } from "node:child_process";
import { scanProc } from "../../engine/system/os/linux/processes.ts";
import { parseTable, PS, PS_ENVIRONMENTS, PS_OPTIONS, PS_TABLE } from "../../engine/system/os/macos/processes.ts";
import type { ProcessEntry } from "../../engine/system/os/operating-system.ts";
import { scanProcesses } from "../../engine/system/os/windows/processes.ts";

function list(variable: string): ProcessEntry[] {
  if (process.platform === "win32") return [...scanProcesses(variable, "all")];
  if (process.platform === "linux") return [...scanProc(variable, "all")].filter((entry) => entry !== undefined);
  return parseTable(execFileSync(PS, PS_TABLE, PS_OPTIONS), execFileSync(PS, PS_ENVIRONMENTS, PS_OPTIONS), variable);
}

/** The live processes in which a variable passes the test. Unlike the engine's own look, this one blocks. */
export function processesWith(variable: string, passes: (value: string) => boolean, mostWords = Infinity) {
  return list(variable).flatMap(({ pid, value, words }) =>
    value !== undefined && passes(value) ? { pid, command: words().slice(0, mostWords).join(" ") } : [],
  );
}

/** Of every live process, by pid. */
export function commandLines(): Map<number, string> {
  return new Map(list("HOME").map(({ pid, words }) => [pid, words().join(" ")]));
}
