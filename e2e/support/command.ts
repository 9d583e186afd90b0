import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Envelope } from "../../engine/contract/events.ts";
import { parseJsonLines } from "./json-lines.ts";
import { until } from "./until.ts";

export interface CommandOptions {
  cwd: string;
  env: Record<string, string>;
  /** All of stdin. */
  input?: string;
}

/** A program that a test started. Its output so far can be read at any time. */
export class Command {
  readonly pid: number;
  /** Resolves to the command itself, once it has ended and its output is complete. */
  readonly ended: Promise<Command>;
  stdout = "";
  stderr = "";
  /** Null while it runs, and if a signal ended it. */
  exitCode: number | null = null;
  readonly #child;

  constructor(program: string, args: string[], { cwd, env, input }: CommandOptions) {
    const child = spawn(program, args, { cwd, env });
    this.#child = child;
    this.pid = child.pid!;
    child.stdout.setEncoding("utf8").on("data", (text) => (this.stdout += text));
    child.stderr.setEncoding("utf8").on("data", (text) => (this.stderr += text));
    child.stdin.on("error", () => {}).end(input);
    this.ended = once(child, "close").then(([exitCode]) => Object.assign(this, { exitCode }));
  }

  /** What a command with `--json` has printed, if it prints one value. */
  get json() {
    return JSON.parse(this.stdout);
  }

  /** What a command with `--json` has printed so far, if it prints events. */
  get envelopes(): Envelope[] {
    return parseJsonLines(this.stdout);
  }

  /** Waits until stdout or stderr holds the text. */
  async printed(text: string): Promise<void> {
    const output = () => this.stdout + this.stderr;
    await until(
      () => output().includes(text),
      () => `${JSON.stringify(text)} in:\n${output().slice(-4000)}`,
    );
  }

  signal(signal: NodeJS.Signals): void {
    this.#child.kill(signal);
  }

  /** Sends a signal to this process alone, and waits for its end. */
  stop(signal: NodeJS.Signals = "SIGTERM"): Promise<Command> {
    this.signal(signal);
    if (process.platform !== "win32") this.signal("SIGCONT");
    return this.ended;
  }
}
