import { spawn } from "node:child_process";
import { EventEmitter } from "node:events";
import { userInfo } from "node:os";
import { basename } from "node:path";
import { createInterface } from "node:readline";
import { messageOf, systemCode } from "../../engine/contract/errors.ts";

/** Starting a run waits for the first attempt, so it is short. Later ones hold nothing up. */
const FIRST_TIMEOUT_MS = 5000;
const RETRY_TIMEOUT_MS = 60_000;

/** Sets the answer apart from whatever the user's start-up files print. */
const ANSWER = /<vibe-path>(.*)<\/vibe-path>/;
/** Single quotes mean the same in bash, zsh, fish, csh and nushell. `$PATH` does not, so `sh` expands it. */
const COMMAND = `/bin/sh -c 'printf "<vibe-%s>%s</vibe-%s>\\n" path "$PATH" path'`;

/** An app started from a dock gets the system's PATH, not the user's. This asks their shell, and updates `env`. */
export class LoginPath extends EventEmitter<{ changed: [] }> {
  /** Never rejects. */
  readonly firstAttempt: Promise<void>;
  problem: string | null = null;
  readonly #env: Record<string, string>;
  readonly #launchEnv: Record<string, string>;
  #current = new AbortController();

  constructor(env: Record<string, string>) {
    super();
    this.#env = env;
    this.#launchEnv = { ...env };
    this.firstAttempt = process.platform === "win32" ? Promise.resolve() : this.#begin();
  }

  /** Asks again, in place of any attempt that is still waiting. */
  retry(): Promise<void> {
    return this.#attempt(RETRY_TIMEOUT_MS);
  }

  stop(): void {
    this.#current.abort();
  }

  async #begin(): Promise<void> {
    await this.#attempt(FIRST_TIMEOUT_MS);
    if (this.problem) void this.retry();
  }

  async #attempt(timeoutMs: number): Promise<void> {
    this.stop();
    this.#current = new AbortController();
    const { signal } = this.#current;
    try {
      this.#env.PATH = mergePaths(this.#launchEnv.PATH ?? "", await askShell(this.#launchEnv, timeoutMs, signal));
      this.problem = null;
    } catch (error) {
      if (signal.aborted) return;
      this.problem =
        `Vibe could not read your PATH from your login shell: ${messageOf(error)}. ` +
        "Agents and tools may seem to be missing. Retry, or start Vibe from a terminal.";
    }
    this.emit("changed");
  }
}

/** The shell's order wins. What only the launch had, such as a terminal's virtual environment, goes in front. */
export function mergePaths(launchPath: string, shellPath: string): string {
  const fromShell = shellPath.split(":");
  const onlyAtLaunch = launchPath.split(":").filter((folder) => !fromShell.includes(folder));
  return [...new Set([...onlyAtLaunch, ...fromShell])].filter(Boolean).join(":");
}

function askShell(env: Record<string, string>, timeoutMs: number, signal: AbortSignal): Promise<string> {
  const shell = env.SHELL || userInfo().shell || "/bin/sh";
  // csh and tcsh refuse -l beside any other flag.
  const flags = /^t?csh$/.test(basename(shell)) ? ["-i", "-c"] : ["-i", "-l", "-c"];
  // In a session of its own, an interactive shell can't take over the terminal that started Vibe.
  const child = spawn(shell, [...flags, COMMAND], { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });

  return new Promise((resolve, reject) => {
    const giveUp = (): void => {
      reject(new Error(`${shell} did not answer in ${timeoutMs / 1000} seconds`));
      if (child.pid && child.exitCode === null && child.signalCode === null) process.kill(-child.pid, "SIGKILL");
    };
    const timer = setTimeout(giveUp, timeoutMs);
    signal.addEventListener("abort", giveUp);
    // The answer is taken as it comes: a program that the shell left running can hold the pipe open for good.
    createInterface(child.stdout).on("line", (line) => {
      const path = ANSWER.exec(line)?.[1];
      if (path) resolve(path);
    });
    child.on("error", (error) => reject(new Error(`${shell} could not be started (${systemCode(error)})`)));
    child.on("close", (code, killedBy) => {
      clearTimeout(timer);
      reject(new Error(`${shell} ended with ${killedBy ?? `status ${code}`} and gave no answer`));
    });
  });
}
