import { basename } from "node:path";
import { finished } from "node:stream/promises";
import type { Environment } from "../../system/environment.ts";
import type { Child, Offspring } from "../../system/launcher.ts";
import { shellWord } from "../../system/shell-word.ts";
import type { Exit, LaunchPlan } from "../../system/supervisor.ts";
import { within } from "../../system/wakeup.ts";
import type { Lease } from "./lease.ts";
import type { RemoteShell } from "./remote-shell.ts";
import offspring from "./scripts/offspring.sh?raw";

const LAST_WORDS_MS = 2000;
const STOP_MS = 8000;
const VARIABLE_NAME = /^[A-Za-z_]\w*$/;

/** The lines of a script that give a program its variables. One that is empty is removed. */
export function exportsOf(env: Environment): string {
  return Object.entries(env)
    .filter(([name]) => VARIABLE_NAME.test(name))
    .map(([name, value]) => (value ? `export ${name}=${shellWord(value)}\n` : `unset ${name}\n`))
    .join("");
}

/** The command that runs a line of the project's. The shell's path is of this machine, so only its name goes there. */
export function inShell(line: string, shell: string | true): string {
  const name = shell === true ? "sh" : shellWord(basename(shell).replace(/\.exe$/i, ""));
  return `"$(command -v ${name} || echo sh)" -c ${shellWord(line)}`;
}

/** A program in a place. What it leaves running ends with it. */
export class RemoteChild implements Child {
  readonly exited: Promise<Exit>;
  readonly pipes: RemoteShell;
  isRunning = true;
  readonly #lease: Lease;
  readonly #mark: string;

  /** @param around Wraps the lines that run a command, which gets no input. */
  constructor(lease: Lease, plan: LaunchPlan, shell: boolean | string, around?: (lines: string) => string) {
    const { command, args, env, cwd } = plan;
    const mark = lease.newMark();
    const missing = `${command} is not installed ${lease.link.where}, or not on the PATH there.`;
    const start = shell
      ? `exec ${inShell(command, shell)}`
      : `command -v ${shellWord(command)} >/dev/null || { echo ${shellWord(missing)} >&2; exit 127; }\n` +
        `exec ${[command, ...args].map(shellWord).join(" ")}`;
    const program = `(\ncd ${shellWord(cwd)} || exit\n${exportsOf({ ...env, VIBE_LEASE: mark })}${start}\n)`;
    this.#lease = lease;
    this.#mark = mark;
    const lines = `${program}\ncode=$?\nstop_marked ${mark}`;
    this.pipes = lease.open(`${around?.(lines) ?? lines}\nexit $code`, {}, { readsInput: !around });
    this.exited = this.pipes.code.then((code) => {
      this.isRunning = false;
      return { code, description: code === null ? "lost its connection" : `exited with code ${code}` };
    });
  }

  async offspring(which: "all" | "strays"): Promise<Offspring[]> {
    const spared = which === "strays" ? this.pipes.pid : "";
    const table = await this.#lease.ask(offspring, { mark: this.#mark, spared }).catch(() => "");
    const found = [...table.matchAll(/^(\d+) (\d+) (\d+) (.*)$/gm)].map(([, pid, parent, age, line = ""]) => ({
      pid: Number(pid),
      parent: Number(parent),
      startedAt: Date.now() - Number(age),
      commandLine: line.trim(),
    }));
    // The oldest of all is the program itself.
    return found.toSorted((first, second) => first.startedAt - second.startedAt).slice(which === "all" ? 1 : 0);
  }

  stopStrays(): Promise<void> {
    return this.#lease.stop(this.#mark, { spared: this.pipes.pid });
  }

  async stop(): Promise<void> {
    // A program that was only just started may not have its mark yet.
    for (let tries = 0; this.isRunning && tries < 2; tries += 1) {
      await this.#lease.stop(this.#mark);
      await within(STOP_MS / 2, this.exited);
    }
    if (this.pipes.stdout.readableFlowing)
      await within(
        LAST_WORDS_MS,
        finished(this.pipes.stdout).catch(() => {}),
      );
    this.pipes.close();
  }
}
