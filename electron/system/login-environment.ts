import { spawn } from "node:child_process";
import { EventEmitter } from "node:events";
import { userInfo } from "node:os";
import { basename } from "node:path";
import { messageOf, systemCode } from "../../engine/contract/errors.ts";
import { userEnvironment, type Environment } from "../../engine/system/environment.ts";

/** Starting a run waits for the first attempt, so it is short. Later ones hold nothing up. */
const FIRST_TIMEOUT_MS = 5000;
const RETRY_TIMEOUT_MS = 60_000;

/** Sets the answer apart from whatever the user's start-up files print. */
const ANSWER = /<vibe-env>([^]*)\0<\/vibe-env>/;
/** Single quotes mean the same in bash, zsh, fish, csh and nushell. */
const COMMAND = `/bin/sh -c 'printf "<vibe-%s>" env; /usr/bin/env -0; printf "</vibe-%s>" env'`;
/** The shell's own bookkeeping, and the data folder, which the app has opened by now. */
const KEPT_FROM_LAUNCH = ["PWD", "OLDPWD", "SHLVL", "_", "VIBE_DATA_DIR"];

/** An app started from a dock lacks the user's PATH, proxy and keys. This asks their shell, and updates `env`. */
export class LoginEnvironment extends EventEmitter<{ changed: [] }> {
  /** Never rejects. */
  readonly firstAttempt: Promise<void>;
  problem: string | null = null;
  readonly #env: Environment;
  readonly #launchEnv: Environment;
  #current = new AbortController();

  constructor(env: Environment) {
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
      const merged = mergeEnvironments(this.#launchEnv, await askShell(this.#launchEnv, timeoutMs, signal));
      for (const name of Object.keys(this.#env)) delete this.#env[name];
      Object.assign(this.#env, merged);
      this.problem = null;
    } catch (error) {
      if (signal.aborted) return;
      this.problem =
        `Vibe could not read your PATH and other variables from your login shell: ${messageOf(error)}. ` +
        "Agents, tools and keys may seem to be missing. Retry, or start Vibe from a terminal.";
    }
    this.emit("changed");
  }
}

/**
 * From a dock, the shell knows better. A terminal has been through the start-up files already, so where it differs the
 * user has changed a variable since, and that stays.
 */
export function mergeEnvironments(launch: Environment, shell: Environment): Environment {
  // A desktop session that was started from a console passes on that console's TERM.
  const isFromTerminal = !["", "dumb", "linux"].includes(launch.TERM ?? "");
  const kept = Object.fromEntries(KEPT_FROM_LAUNCH.map((name) => [name, launch[name]]));
  const PATH = mergePaths(launch.PATH ?? "", shell.PATH ?? "");
  return userEnvironment({ ...shell, ...(isFromTerminal ? launch : {}), ...kept, PATH });
}

/** The shell's order wins. What only the launch had, such as a terminal's virtual environment, goes in front. */
export function mergePaths(launchPath: string, shellPath: string): string {
  const fromShell = shellPath.split(":");
  const onlyAtLaunch = launchPath.split(":").filter((folder) => !fromShell.includes(folder));
  return [...new Set([...onlyAtLaunch, ...fromShell])].filter(Boolean).join(":");
}

function askShell(env: Environment, timeoutMs: number, signal: AbortSignal): Promise<Environment> {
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
    let output = "";
    child.stdout.setEncoding("utf8").on("data", function read(text: string) {
      output += text;
      const listing = ANSWER.exec(output)?.[1];
      if (listing === undefined) return;
      child.stdout.off("data", read);
      resolve(Object.fromEntries(listing.split("\0").map((entry) => entry.split(/=([^]*)/, 2))) as Environment);
    });
    child.on("error", (error) => reject(new Error(`${shell} could not be started (${systemCode(error)})`)));
    child.on("close", (code, killedBy) => {
      clearTimeout(timer);
      reject(new Error(`${shell} ended with ${killedBy ?? `status ${code}`} and gave no answer`));
    });
  });
}
