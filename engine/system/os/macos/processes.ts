import { UNKNOWN_START, type ProcessEntry, type Processes } from "../operating-system.ts";
import { isPidInUse } from "../pids.ts";
import { signals } from "../posix.ts";

export const PS = "/bin/ps";
/** Each process with its command line, and each with its environment after that. */
export const PS_TABLE = ["-axww", "-o", "pid=,ppid=,pgid=,state=,lstart=,command="];
export const PS_ENVIRONMENTS = ["-axEww", "-o", "pid=,command="];
/** Dates in English and UTC, and paths in any script as they are. */
export const PS_OPTIONS = {
  encoding: "utf8",
  env: { LC_TIME: "C", LC_CTYPE: "en_US.UTF-8", TZ: "UTC" },
  maxBuffer: Infinity,
} as const;

const ROW = /^\s*(\d+)\s+(\d+)\s+(\d+)\s+(\S+)\s+(\w+\s+\w+\s+\d+\s+[\d:]+\s+\d+)\s*(.*)$/;
/** A pid comes round again only after 99,999 others, which takes far longer than this. */
const TRUSTED_MS = 2000;

/** The answer to a frequent question that only a blocking `ps` can give: when a pid's process started. */
export class StartTimes {
  readonly #ask: (pid: number) => string | undefined;
  readonly #recent = new Map<number, { started: string; at: number }>();

  /** @param ask Gives the output of `ps` for a pid, or undefined if it can't be run, as in a sandbox. */
  constructor(ask: (pid: number) => string | undefined) {
    this.#ask = ask;
  }

  isAlive(pid: number, started: string): boolean | undefined {
    const now = Date.now();
    for (const [each, { at }] of this.#recent) if (Math.abs(now - at) > TRUSTED_MS) this.#recent.delete(each);
    if (this.#recent.get(pid)?.started === started) return true;
    const output = this.#ask(pid);
    if (output === undefined) return undefined;
    const [entry] = parseTable(output, "", "");
    if (entry) this.#recent.set(pid, { started: entry.started, at: now });
    return entry?.started === started;
  }
}

const startTimes = new StartTimes(rowOf);

export const processes: Processes = {
  ...signals,
  // `ps` gives starts in whole seconds.
  startErrorMs: 1100,
  // Those of Apple's own programs, such as /bin/sh. They are found only by their parent or their group.
  hidesEnvironments: true,
  identify: () => ({
    boot: answerOf("/usr/sbin/sysctl", ["-n", "kern.bootsessionuuid"])?.trim() ?? "",
    namespace: "",
    started: parseTable(rowOf(process.pid) ?? "", "", "")[0]?.started ?? UNKNOWN_START,
    hardware: parseHardwareId(answerOf("/usr/sbin/ioreg", ["-rd1", "-c", "IOPlatformExpertDevice"]) ?? ""),
  }),
  isAlive: (pid, started) => isPidInUse(pid) && startTimes.isAlive(pid, started),
  async list(variable) {
    const [table, environments] = await Promise.all([ps(PS_TABLE), ps(PS_ENVIRONMENTS)]);
    return parseTable(table, environments, variable);
  },
};

export function parseTable(table: string, environments: string, variable: string): ProcessEntry[] {
  const longLines = new Map(
    environments.split("\n").map((line) => [Number.parseInt(line), line.replace(/^\s*\d+ /, "")]),
  );
  return table.split("\n").flatMap((line) => {
    const [, pid, parent, group, state, date = "", command = ""] = ROW.exec(line) ?? [];
    if (!state || state.startsWith("Z")) return [];
    return {
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      started: date.replace(/\s+/g, "-"),
      startedAt: Date.parse(`${date} UTC`),
      value: valueAfter(command, longLines.get(Number(pid)) ?? "", variable),
      words: () => command.split(" "),
    };
  });
}

/** `ps` runs the arguments and the environment together, and an argument can look like a variable. */
function valueAfter(command: string, longLine: string, variable: string): string | undefined {
  // They differ if the process became another program between the two listings.
  const environment = longLine.startsWith(command) ? longLine.slice(command.length) : longLine;
  const start = environment.lastIndexOf(` ${variable}=`);
  return start < 0
    ? undefined
    : environment
        .slice(start + variable.length + 2)
        .split(/ [^\s=]+=/, 1)[0]
        ?.trimEnd();
}

export function parseHardwareId(ioreg: string): string | undefined {
  return /"IOPlatformUUID" = "([^"]+)"/.exec(ioreg)?.[1];
}

function rowOf(pid: number): string | undefined {
  return answerOf(PS, ["-o", "pid=,ppid=,pgid=,state=,lstart=", "-p", String(pid)]);
}

/** Undefined if the program gave no answer. A sandbox may not let it start. */
function answerOf(program: string, args: string[]): string | undefined {
  const { status, stdout, stderr } = process.getBuiltinModule("child_process").spawnSync(program, args, PS_OPTIONS);
  return status === null || (stdout === "" && stderr !== "") ? undefined : stdout;
}

/** Empty if it can't be run. */
function ps(args: string[]): Promise<string> {
  return new Promise<string>((resolve) => {
    process.getBuiltinModule("child_process").execFile(PS, args, PS_OPTIONS, (_error, stdout) => resolve(stdout));
  }).catch(() => "");
}
