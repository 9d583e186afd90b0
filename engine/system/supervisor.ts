import { execa, type Options, type Result, type ResultPromise } from "execa";
import { once } from "node:events";
import { closeSync, mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";
import type { Environment } from "./environment.ts";
import type { Child, Offspring } from "./launcher.ts";
import { commandLineOf, startedAt } from "./process-table.ts";
import { MARK_VARIABLE, newMark, ProcessTree, without } from "./process-tree.ts";
import { TIMED_OUT, within } from "./wakeup.ts";

/** All that is needed to start a program. */
export interface LaunchPlan {
  command: string;
  args: string[];
  env: Environment;
  cwd: string;
}

export interface Exit {
  /** Null if a signal ended the process, or it never started. */
  code: number | null;
  /** Completes "The process …": `exited with code 3`. */
  description: string;
}

const TERMINATE_GRACE_MS = 2000;

/** A child process and all that it starts. It is never restarted. */
export class Supervised implements Child {
  readonly exited: Promise<Exit>;
  readonly #child: ResultPromise;
  readonly #tree: ProcessTree;

  /** @param uuid The run that the process belongs to, so that recovery can find it. */
  constructor(plan: LaunchPlan, uuid: string, options: Pick<Options, "stdio" | "shell">) {
    const mark = newMark(uuid);
    this.#child = execa(plan.command, plan.args, {
      ...options,
      cwd: plan.cwd,
      env: { ...plan.env, [MARK_VARIABLE]: mark },
      extendEnv: false,
      // In its own group, it doesn't get the terminal's Ctrl-C: Vibe decides how it stops.
      detached: process.platform !== "win32",
      buffer: false,
      reject: false,
    });
    this.#tree = new ProcessTree((candidate) => candidate === mark, this.#child.pid);
    this.exited = exitOf(this.#child);
  }

  /** Only for a process started with pipes. */
  get pipes(): Child["pipes"] {
    const { stdin, stdout, stderr } = this.#child;
    if (!stdin || !stdout || !stderr) throw new Error("The process has no pipes.");
    return { stdin, stdout, stderr };
  }

  get isRunning(): boolean {
    return this.#child.pid !== undefined && this.#child.exitCode === null && this.#child.signalCode === null;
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
    if (process.platform === "win32" && this.#child.exitCode === null) {
      await execa("taskkill", ["/pid", String(this.#child.pid), "/t", "/f"], { reject: false });
    }
    await this.#tree.stop(TERMINATE_GRACE_MS);
    for (const stream of this.#child.stdio) stream?.destroy();
  }
}

export async function exitOf(child: ResultPromise): Promise<Exit> {
  if (child.pid === undefined) {
    const { code }: Result & { code?: string } = await child;
    return { code: null, description: `could not be started (${code ?? "unknown error"})` };
  }
  await once(child, "exit");
  const { exitCode: code, signalCode } = child;
  return { code, description: code === null ? `was killed by ${signalCode}` : `exited with code ${code}` };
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
export function runToCompletion({ command, args, env, cwd }: LaunchPlan, outputFile: string): Promise<Exit> {
  const options = { cwd, env, extendEnv: false, detached: true, reject: false };
  return exitOf(withOutputFile(outputFile, (stdio) => ({ child: execa(command, args, { ...options, stdio }) })).child);
}

function withOutputFile<Spawned>(file: string, spawn: (stdio: Options["stdio"]) => Spawned): Spawned {
  mkdirSync(dirname(file), { recursive: true });
  const descriptor = openSync(file, "w");
  try {
    // execa passes any descriptor straight to the child, though its types allow only the first few.
    return spawn(["ignore", descriptor as 3, descriptor as 3]);
  } finally {
    closeSync(descriptor);
  }
}
