import { execFileSync } from "node:child_process";
import { devNull } from "node:os";
import { onTestFinished } from "vitest";
import which from "which";
import { BUILT_CLI } from "../support/paths.ts";
import { until } from "../support/until.ts";
import type { World } from "../support/world.ts";

const TMUX = which.sync("tmux", { nothrow: true });
export const WHY_NO_TERMINAL = TMUX ? null : "tmux is not installed";

/** The shell outlives the command, so that the screen can still be read. */
const SHELL_SCRIPT = 'trap : INT; "$@"; echo "[exit $?]"; stty -a | grep -o " -*icanon"; exec cat >/dev/null';

/** A program in a real terminal: a tmux server of the test's own. */
export class Pane {
  readonly #world: World;
  #open = true;

  constructor(world: World, command: string[]) {
    this.#world = world;
    this.tmux("-f", devNull, "new-session", "-d", "-x", "100", "-y", "40", "-c", world.project.path, ...command);
    onTestFinished(() => this.close());
  }

  /** What a person sees, with the scrollback, and with wrapped lines joined. */
  get screen(): string {
    return this.tmux("capture-pane", "-p", "-J", "-S", "-").replace(/ +$/gm, "").trimEnd();
  }

  async shows(text: string | RegExp): Promise<void> {
    await until(
      () => (typeof text === "string" ? this.screen.includes(text) : text.test(this.screen)),
      () => `${String(text)} in:\n${this.screen}`,
    );
  }

  /** Waits until the question is the last line, and answers it. */
  async answer(question: string, text: string): Promise<void> {
    await until(
      () => this.screen.endsWith(question),
      () => `the question ${question} in:\n${this.screen}`,
    );
    this.type(text);
  }

  type(line: string): void {
    this.tmux("send-keys", "-l", `${line}\r`);
  }

  press(key: string): void {
    this.tmux("send-keys", key);
  }

  /** As closing the terminal's window does. */
  close(): void {
    if (this.#open) this.tmux("kill-server");
    this.#open = false;
  }

  tmux(...args: string[]): string {
    const { root, env } = this.#world;
    return execFileSync(TMUX!, ["-S", root.file("tmux"), ...args], { env, encoding: "utf8" });
  }
}

/** The built CLI in a real terminal. */
export class Terminal extends Pane {
  constructor(world: World, ...args: string[]) {
    super(world, ["sh", "-c", SHELL_SCRIPT, "sh", process.execPath, BUILT_CLI, ...args]);
  }

  /** Waits for the command's end. It must have left the terminal in line mode. */
  async exitCode(): Promise<number> {
    await this.shows(/\[exit \d+\]\n icanon$/);
    return Number(/\[exit (\d+)\]/.exec(this.screen)![1]);
  }
}
