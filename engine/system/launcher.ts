// Starting programs on a run's files, wherever those are.
import type { Readable, Writable } from "node:stream";
import type { Environment } from "./environment.ts";
import type { Exit, LaunchPlan, LoggedCommand } from "./supervisor.ts";

export interface Offspring {
  pid: number;
  parent: number;
  /** As `Date.now` counts. */
  startedAt: number;
  commandLine: string;
}

/** A program on pipes, and all that it starts. */
export interface Child {
  /** Resolves when the process itself ends, even if a descendant still holds its pipes. */
  readonly exited: Promise<Exit>;
  /** Read both outputs at once, or it may block, or what it writes be dropped. */
  readonly pipes: { stdin: Writable; stdout: Readable; stderr: Readable };
  readonly isRunning: boolean;
  /** Notes which processes are in its tree now, before something is done that may orphan them. */
  survey?: () => Promise<void>;
  /** The live processes that it has started: all of them, or only those that no longer descend from it. */
  offspring: (which: "all" | "strays") => Promise<Offspring[]>;
  /** Ends those that no longer descend from it. */
  stopStrays: () => Promise<void>;
  stop: () => Promise<void>;
}

/** One of an agent's own files. */
export interface AgentFile {
  /** Where it is on this machine, and its name in a home folder. */
  path: string;
  name: string;
  isLogin: boolean;
  /** If only these keys of its JSON are needed. */
  keys?: string[];
}

/** What the sandbox must open for one agent. */
export interface Admission {
  addresses: string[];
  files: AgentFile[];
}

/** What an agent needs on a runner, where Vibe's own files and programs are out of its reach. */
export interface Away {
  /** Whether the agents that are installed on this machine can be started there. */
  seesHome: boolean;
  /** A program there that speaks MCP with the run's owner. */
  tools: Pick<LaunchPlan, "command" | "args">;
  /** Writes a file for the run, outside its clone, and gives the path there. */
  put: (name: string, content: string | Buffer) => Promise<string>;
  /** Only the sandbox has it. Call it before an agent starts. */
  admit?: (admission: Admission) => Promise<void>;
}

export interface Launcher {
  /** The folder that programs work in. */
  cwd: string;
  /** What a run's programs get. On a runner it is added to the runner's own, and an empty value removes a variable. */
  environmentFor: (run: { id: string; port: number | null }) => Environment;
  /**
   * @param key Marks its processes.
   * @param shell As in `LoggedCommand`.
   */
  start: (plan: LaunchPlan, key: string, shell?: boolean | string) => Child;
  run: (command: LoggedCommand) => Promise<Exit>;
  away?: Away;
}
