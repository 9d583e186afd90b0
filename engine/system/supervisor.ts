import { closeSync, mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";
import type { Child, Offspring } from "./launcher.ts";
import { commandLineOf, startedAt } from "./process-table.ts";
import { MARK_VARIABLE, newMark, ProcessTree, without } from "./process-tree.ts";
import { Program, type Exit, type LaunchPlan, type ProgramOptions } from "./program.ts";
import { TIMED_OUT, within } from "./wakeup.ts";

export type { Exit, LaunchPlan };

const TERMINATE_GRACE_MS = 2000;

/** A child process and all that it starts. It is never restarted. */
export class Supervised implements Child {
  readonly exited: Promise<Exit>;
  readonly #child: Program;
  readonly #tree: ProcessTree;

  /** @param uuid The run that the process belongs to, so that recovery can find it. */
  constructor(plan: LaunchPlan, uuid: string, options: Pick<ProgramOptions, "stdio" | "shell">) {
    const mark = newMark(uuid);
    const env = { ...plan.env, [MARK_VARIABLE]: mark };
    // In its own group, it doesn't get the terminal's Ctrl-C: Vibe decides how it stops.
    this.#child = new Program({ ...plan, env }, { ...options, detached: process.platform !== "win32" });
    this.#tree = new ProcessTree((candidate) => candidate === mark, this.#child.pid);
    this.exited = this.#child.exited;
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

  survey(): void {
    this.#tree.members();
  }

  async offspring(which: "all" | "strays"): Promise<Offspring[]> {
    const members = this.#tree.members();
    const found =
      which === "all" ? members.filter(({ pid }) => pid !== this.#child.pid) : without(members, this.#child.pid);
    return found.map((entry) => ({ ...entry, startedAt: startedAt(entry), commandLine: commandLineOf(entry.pid) }));
  }

  async stop(): Promise<void> {
    if (process.platform === "win32" && this.isRunning) {
      const args = ["/pid", String(this.#child.pid), "/t", "/f"];
      await new Program({ command: "taskkill", args, env: {} }, { stdio: "ignore" }).exited;
    }
    await this.#tree.stop(TERMINATE_GRACE_MS);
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
export function runToCompletion(plan: LaunchPlan, outputFile: string): Promise<Exit> {
  return withOutputFile(outputFile, (stdio) => new Program(plan, { stdio, detached: true })).exited;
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
