import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { inSlices } from "../in-slices.ts";
import type { ProcessEntry, Processes, Scope } from "../operating-system.ts";
import { signals } from "../posix.ts";

/** A flag in `/proc/PID/stat`. A small machine has more of these than of processes. */
const KERNEL_THREAD = 0x200000;
/** Fixed for what `/proc` shows, whatever the kernel's own rate. */
const MS_PER_TICK = 10;
const MOST_PASSES = 4;

/** How far the kernel has got in giving out pids. */
export interface PidCount {
  last: number;
  /** Of processes and threads: how many it has ever made, and how many there are. */
  forks: number;
  tasks: number;
}

/** As things were when this process identified itself, and so before it had started any other. */
let beginning: { ticks: number; count: PidCount; pidMax: number } | undefined;

export const processes: Processes = {
  ...signals,
  startErrorMs: 100,
  hidesEnvironments: false,
  identify() {
    const started = parseStat(read(`${process.pid}/stat`))?.started ?? "";
    beginning = { ticks: Number(started), count: countPids(), pidMax: Number(read("sys/kernel/pid_max")) };
    return { boot: read("sys/kernel/random/boot_id").trim(), namespace: readlinkSync("/proc/self/ns/pid"), started };
  },
  isAlive: (pid, started) => parseStat(read(`${pid}/stat`))?.started === started,
  list: (variable, scope) => inSlices(scanProc(variable, scope)),
};

/** Yields once for each process that it reads. */
export function* scanProc(variable: string, scope: Scope): Generator<ProcessEntry | undefined> {
  const since = scope === "new" ? beginning : undefined;
  const bootedAt = Date.now() - Number.parseFloat(read("uptime")) * 1000;
  const seen = new Set<number>();
  // A process that ends during a pass may have started another, which that pass's listing lacks.
  for (let pass = 0, hasLostOne = true; hasLostOne && pass < MOST_PASSES; pass += 1) {
    hasLostOne = false;
    const pids = readdirSync("/proc").map(Number);
    const oldUpTo = since && !mayHaveWrapped(since.count, countPids(), since.pidMax) ? since.count.last : 0;
    for (const pid of pids.filter((candidate) => candidate > oldUpTo && !seen.has(candidate))) {
      seen.add(pid);
      const stat = parseStat(read(`${pid}/stat`));
      if (!stat || stat.isKernel || Number(stat.started) < (since?.ticks ?? 0)) {
        hasLostOne ||= !stat;
        yield undefined;
        continue;
      }
      const { parent, group, started } = stat;
      const environment = read(`${pid}/environ`);
      hasLostOne ||= environment === "";
      yield {
        pid,
        parent,
        group,
        started,
        startedAt: bootedAt + Number(started) * MS_PER_TICK,
        value: valueIn(environment, variable),
        words: () => read(`${pid}/cmdline`).replace(/\0+$/, "").split("\0"),
      };
    }
  }
}

/**
 * Pids are given out in rising order until they run out. Until then, no process with a low one needs to be read. On its
 * way round the kernel passes each number, by giving it out or because a task has it as its own, its group or its session.
 */
export function mayHaveWrapped(then: PidCount, now: PidCount, pidMax: number): boolean {
  // Some containers make these figures up.
  const isCounting = then.last > 0 && now.last > then.last && now.forks > then.forks;
  return !(isCounting && now.forks - then.forks + 3 * then.tasks < pidMax / 2);
}

function countPids(): PidCount {
  return parsePidCount(read("loadavg"), read("stat"));
}

export function parsePidCount(loadavg: string, stat: string): PidCount {
  const [, tasks, last] = /\/(\d+) (\d+)/.exec(loadavg) ?? [];
  return { last: Number(last), tasks: Number(tasks), forks: Number(/^processes (\d+)/m.exec(stat)?.[1]) };
}

/** Undefined for a process that has ended. */
export function parseStat(
  stat: string,
): (Pick<ProcessEntry, "parent" | "group" | "started"> & { isKernel: boolean }) | undefined {
  // The fields are counted from the end of the name, which can hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ", 20);
  const [state, parent, group] = fields;
  const started = fields[19];
  if (!started || state === "Z") return undefined;
  return { parent: Number(parent), group: Number(group), started, isKernel: (Number(fields[6]) & KERNEL_THREAD) !== 0 };
}

function valueIn(environment: string, variable: string): string | undefined {
  const start = `\0${environment}`.lastIndexOf(`\0${variable}=`);
  return start < 0 ? undefined : environment.slice(start + variable.length + 1).split("\0", 1)[0];
}

/** Empty if the process is gone, or is another user's. */
function read(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, "utf8");
  } catch {
    return "";
  }
}
