import crossSpawn from "cross-spawn";
import { spawn, type ChildProcess, type SpawnOptions } from "node:child_process";
import { PassThrough, type Readable, type Writable } from "node:stream";
import { systemCode } from "../contract/errors.ts";
import type { Environment } from "./environment.ts";
import { system } from "./os/index.ts";
import { signalProcess } from "./os/pids.ts";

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

export type ProgramOptions = Pick<SpawnOptions, "stdio" | "shell" | "detached" | "windowsHide">;

export interface Pipes {
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
}

/** One child process. It never throws: a failure to start is told as its exit. */
export class Program {
  /** Resolves when the process itself ends, even if a descendant still holds its pipes. */
  readonly exited: Promise<Exit>;
  readonly #child: ChildProcess | undefined;
  #pipes: Pipes | undefined;

  constructor({ command, args, env, cwd }: Omit<LaunchPlan, "cwd"> & { cwd?: string }, options: ProgramOptions) {
    try {
      const settings = { windowsHide: true, ...options, cwd, env };
      // On Windows, cross-spawn takes a shell's exit code 1 for a program that wasn't found.
      const child = (this.#child = options.shell
        ? spawn(command, args, settings)
        : crossSpawn(system.programs.startable(command, env), args, settings));
      this.exited = new Promise((resolve) => {
        child.on("error", (error) => resolve(neverStarted(error)));
        child.on("exit", (code, signal) =>
          resolve({ code, description: code === null ? `was killed by ${signal}` : `exited with code ${code}` }),
        );
      });
    } catch (error) {
      this.exited = Promise.resolve(neverStarted(error));
    }
  }

  /** Undefined if it could not be started. */
  get pid(): number | undefined {
    return this.#child?.pid;
  }

  get isRunning(): boolean {
    return this.pid !== undefined && this.#child?.exitCode === null && this.#child.signalCode === null;
  }

  /** Read both outputs, or it may block. What is not a pipe, as when it could not be started, is an empty stream. */
  get pipes(): Pipes {
    this.#pipes ??= {
      // A program need not read its input, and its exit says why it didn't.
      stdin: (this.#child?.stdin ?? new PassThrough().resume()).on("error", () => {}),
      stdout: this.#child?.stdout ?? new PassThrough().end(),
      stderr: this.#child?.stderr ?? new PassThrough().end(),
    };
    return this.#pipes;
  }

  /** Tells it that its terminal has closed. */
  hangUp(): void {
    if (this.pid && this.isRunning) system.processes.hangUp(this.pid);
  }

  kill(): void {
    if (this.isRunning) this.#child?.kill("SIGKILL");
  }

  /** For one that was started detached. Its group's number can't be reused while it runs. */
  killGroup(): void {
    if (this.pid && this.isRunning && system.processes.hasGroups) signalProcess(-this.pid, "SIGKILL");
  }

  closePipes(): void {
    for (const stream of this.#child?.stdio ?? []) stream?.destroy();
  }
}

function neverStarted(error: unknown): Exit {
  return { code: null, description: `could not be started (${systemCode(error) ?? "unknown error"})` };
}
