import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { uptime } from "node:os";
import { systemCode } from "../contract/errors.ts";

export interface ProcessEntry {
  pid: number;
  parent: number;
  group: number;
  /** Opaque, and free of spaces. With the pid, it tells one process from another. */
  started: string;
}

/** A flag in `/proc/PID/stat`. A small machine has more of these than of processes. */
const KERNEL_THREAD = 0x200000;
/** Fixed for what `/proc` shows, whatever the kernel's own rate. */
const MS_PER_TICK = 10;

/** A process's command line and environment, as words. Empty if it is gone or is another user's. */
export function wordsOf(pid: number): string[] {
  if (process.platform === "linux") return (readProc(pid, "cmdline") + readProc(pid, "environ")).split("\0");
  return ps(["-Eww", "-o", "command=", "-p", String(pid)]).split(/\s/);
}

/** As `ps` shows it. Empty if the process is gone. */
export function commandLineOf(pid: number): string {
  if (process.platform === "linux") return readProc(pid, "cmdline").replaceAll("\0", " ").trim();
  return ps(["-ww", "-o", "command=", "-p", String(pid)]).trim();
}

/** When a process started, as `Date.now` counts. Linux tells it to 10 ms, and macOS to a second. */
export function startedAt({ started }: ProcessEntry): number {
  if (process.platform === "linux") return Date.now() - uptime() * 1000 + Number(started) * MS_PER_TICK;
  return Date.parse(`${started.replaceAll("-", " ")} UTC`);
}

/** Every live process. Empty on Windows, which has no such table to read. */
export function listProcesses(): ProcessEntry[] {
  if (process.platform === "win32") return [];
  if (process.platform !== "linux") return fromPs(["-ax"]);
  return readdirSync("/proc").flatMap((name) => (/^\d+$/.test(name) ? fromProc(Number(name)) : []));
}

/** The live processes that were started with a variable, and its value in each. */
export function processesWith(variable: string, table: ProcessEntry[]): { entry: ProcessEntry; value: string }[] {
  const prefix = `${variable}=`;
  const wordsByPid = process.platform === "linux" ? undefined : allWordsFromPs();
  return table.flatMap((entry) => {
    const words = wordsByPid ? wordsByPid.get(entry.pid) : readProc(entry.pid, "environ").split("\0");
    const word = words?.findLast((candidate) => candidate.startsWith(prefix));
    return word ? [{ entry, value: word.slice(prefix.length) }] : [];
  });
}

/** Undefined if no such process is alive. */
export function startTimeOf(pid: number): string | undefined {
  if (process.platform === "linux") return fromProc(pid)[0]?.started;
  if (process.platform !== "win32") return fromPs(["-p", String(pid)])[0]?.started;
  try {
    process.kill(pid, 0);
    return "unknown";
  } catch (error) {
    return systemCode(error) === "EPERM" ? "unknown" : undefined;
  }
}

function readProc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    return "";
  }
}

function fromProc(pid: number): ProcessEntry[] {
  const stat = readProc(pid, "stat");
  // The fields are counted from the end of the name, which can hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  const [state, parent, group] = fields;
  const started = fields[19];
  if (!started || state === "Z" || Number(fields[6]) & KERNEL_THREAD) return [];
  return [{ pid, parent: Number(parent), group: Number(group), started }];
}

function ps(args: string[]): string {
  if (process.platform === "win32") return "";
  const env = { LC_ALL: "C", TZ: "UTC" };
  return spawnSync("/bin/ps", args, { encoding: "utf8", env, maxBuffer: Infinity }).stdout;
}

function fromPs(selection: string[]): ProcessEntry[] {
  return ps([...selection, "-o", "pid=,ppid=,pgid=,state=,lstart="])
    .split("\n")
    .flatMap((line) => {
      const [pid, parent, group, state, ...date] = line.trim().split(/\s+/);
      if (!state || state.startsWith("Z")) return [];
      return [{ pid: Number(pid), parent: Number(parent), group: Number(group), started: date.join("-") }];
    });
}

function allWordsFromPs(): Map<number, string[]> {
  const lines = ps(["-axEww", "-o", "pid=,command="]).split("\n");
  return new Map(lines.map((line) => [Number.parseInt(line), line.split(" ")]));
}
