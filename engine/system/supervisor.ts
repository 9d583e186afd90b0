import { closeSync, mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";
import type { Child, Offspring } from "./launcher.ts";
import { system } from "./os/index.ts";
import type { Enclosure } from "./os/operating-system.ts";
import { MARK_VARIABLE, newMark, ProcessTree, without } from "./process-tree.ts";
import { Program, type Exit, type LaunchPlan, type ProgramOptions } from "./program.ts";
import { TIMED_OUT, within } from "./wakeup.ts";

export type { Exit, LaunchPlan };

const TERMINATE_GRACE_MS = 2000;

interface SupervisedOptions extends Pick<ProgramOptions, "stdio" | "shell"> {
  /** For a command that may leave a daemon on purpose, as a password manager does. Any other must get a `stop`. */
  mayLeaveDaemon?: boolean;
}

/** A child process and all that it starts. It is never restarted. */
export class Supervised implements Child {
  readonly exited: Promise<Exit>;
  readonly #child: Program;
  readonly #enclosure: Enclosure | undefined;
  readonly #tree: ProcessTree;

  /** @param uuid The run that the process belongs to, so that recovery can find it. */
  constructor(plan: LaunchPlan, uuid: string, { mayLeaveDaemon, ...options }: SupervisedOptions) {
    const mark = newMark(uuid);
    const env = { ...plan.env, [MARK_VARIABLE]: mark };
    const enclose = mayLeaveDaemon ? undefined : system.processes.encloser?.();
    // In its own group, it doesn't get the terminal's Ctrl-C: Vibe decides how it stops.
    this.#child = new Program({ ...plan, env }, { ...options, detached: system.processes.hasGroups });
    const { pid, exited } = this.#child;
    this.#enclosure = pid ? enclose?.(pid) : undefined;
    const root = pid ? { pid, exited, enclosure: this.#enclosure } : undefined;
    this.#tree = new ProcessTree((candidate) => candidate === mark, root);
    this.exited = exited;
  }

  get pipes(): Child["pipes"] {
    return this.#child.pipes;
  }

  get isRunning(): boolean {
    return this.#child.isRunning;
  }

  stopStrays(): Promise<void> {
    return this.#tree.stop(TERMINATE_GRACE_MS, { spared: this.#child.pid });
  }

  async survey(): Promise<void> {
    await this.#tree.members();
  }

  async offspring(which: "all" | "strays"): Promise<Offspring[]> {
    const members = await this.#tree.members();
    const found =
      which === "all" ? members.filter(({ pid }) => pid !== this.#child.pid) : without(members, this.#child.pid);
    return found.map(({ pid, parent, startedAt, words }) => ({
      pid,
      parent,
      startedAt,
      commandLine: words().join(" "),
    }));
  }

  async stop(): Promise<void> {
    await this.#tree.stop(TERMINATE_GRACE_MS);
    // The tree is empty where processes can't be listed, as in a sandbox on macOS.
    this.#child.killGroup();
    this.#enclosure?.close();
    this.#child.closePipes();
  }
}

export interface LoggedCommand {
  plan: LaunchPlan;
  /** Whether `plan.command` is a line for the system's shell, or which other shell it is for. */
  shell: boolean | string;
  uuid: string;
  /** Gets both outputs, interleaved as they were written. */
  outputFile: string;
  timeoutMs: number;
  signal: AbortSignal;
}

/** Runs a command to its end, then stops whatever it left running. Rejects only if the signal aborts. */
export function runLogged(command: LoggedCommand): Promise<Exit> {
  const { plan, shell, uuid, outputFile } = command;
  return seeToEnd(
    withOutputFile(outputFile, (stdio) => new Supervised(plan, uuid, { stdio, shell })),
    command,
  );
}

export async function seeToEnd(child: Child, { timeoutMs, signal }: LoggedCommand): Promise<Exit> {
  try {
    const exit = await within(timeoutMs, child.exited, signal);
    return exit === TIMED_OUT ? { code: null, description: `was stopped after ${timeoutMs / 60_000} minutes` } : exit;
  } finally {
    await child.stop();
  }
}

/**
 * Runs a command that must not be cut short. It has no mark and no pipe to this process, so neither the host's death
 * nor the recovery that follows can stop it.
 */
export function runToCompletion(plan: LaunchPlan, outputFile: string, { hasWindow = false } = {}): Promise<Exit> {
  return withOutputFile(outputFile, (stdio) => new Program(plan, { stdio, detached: true, windowsHide: !hasWindow }))
    .exited;
}

function withOutputFile<Spawned>(file: string, spawn: (stdio: ProgramOptions["stdio"]) => Spawned): Spawned {
  mkdirSync(dirname(file), { recursive: true });
  const descriptor = openSync(file, "w");
  try {
    return spawn(["ignore", descriptor, descriptor]);
  } finally {
    closeSync(descriptor);
  }
}
