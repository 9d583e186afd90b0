import { createLogUpdate } from "log-update";
import { createInterface } from "node:readline/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { print } from "./print.ts";
import { cyan, dim } from "./style.ts";

const FRAMES = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const FRAME_MS = 100;
/** How much of an unfinished line is redrawn with the spinner. All of it is printed once it ends. */
const LIVE_CHARS = 2000;
const TYPE_AHEAD_MS = 50;

/** What can come instead of an answer. */
export const CTRL_C = Symbol("Ctrl-C");
export const END_OF_INPUT = Symbol("end of input");
export type Answer = string | typeof CTRL_C | typeof END_OF_INPUT;

/** Some pseudo-terminals report a size of zero. */
const terminal = {
  write: (text: string) => process.stdout.write(text),
  get columns() {
    return process.stdout.columns || 80;
  },
  get rows() {
    return process.stdout.rows || 24;
  },
};

/** Scrolling output, and on a terminal a spinner or a question below it. It is given only printable text. */
export class Screen {
  readonly #animated = process.stdout.isTTY && process.env.TERM !== "dumb";
  readonly #live = createLogUpdate(terminal as NodeJS.WriteStream, { showCursor: true });
  readonly #status: () => string;
  readonly #timer: NodeJS.Timeout | undefined;
  /** Streamed text since the last line break. */
  #unfinished = "";
  /** While a question is open, output waits here, so that what is asked about stays next to the question. */
  #held: string | undefined;

  /** @param status Gives the words beside the spinner. */
  constructor(status: () => string) {
    this.#status = status;
    if (this.#animated) this.#timer = setInterval(() => this.#draw(), FRAME_MS).unref();
  }

  stream(text: string): void {
    const lineEnd = text.lastIndexOf("\n") + 1;
    if (!this.#animated) this.#write(text);
    else if (lineEnd > 0) this.#write(this.#unfinished + text.slice(0, lineEnd));
    this.#unfinished = (lineEnd > 0 ? "" : this.#unfinished) + text.slice(lineEnd);
    this.#draw();
  }

  lines(lines: string[]): void {
    if (lines.length > 0) this.stream(`${this.#unfinished ? "\n" : ""}${lines.join("\n")}\n`);
  }

  /** Shows the lines and reads one line of input. Rejects when the signal aborts, and the question goes away. */
  async ask(lines: string[], question: string, signal: AbortSignal): Promise<Answer> {
    if (this.#unfinished) this.stream("\n");
    this.#erase();
    this.#held = "";
    try {
      await discardTypeAhead();
      print(lines);
      signal.throwIfAborted();
      return await readLine(question, signal);
    } finally {
      process.stdin.setRawMode(false).pause();
      const held = this.#held;
      this.#held = undefined;
      this.#write(held);
    }
  }

  close(): void {
    clearInterval(this.#timer);
    if (this.#unfinished) this.stream("\n");
    this.#erase();
  }

  #write(text: string): void {
    if (this.#held !== undefined) {
      this.#held += text;
      return;
    }
    this.#erase();
    process.stdout.write(text);
  }

  #erase(): void {
    if (this.#animated) this.#live.clear();
  }

  #draw(): void {
    if (!this.#animated || this.#held !== undefined) return;
    const frame = FRAMES.charAt(Math.floor(Date.now() / FRAME_MS) % FRAMES.length);
    const hiddenRows = Math.floor(Math.max(0, this.#unfinished.length - LIVE_CHARS) / terminal.columns);
    const text = this.#unfinished.slice(hiddenRows * terminal.columns).replaceAll("\t", "    ");
    this.#live(`${text && `${text}\n`}${cyan(frame)} ${dim(this.#status())}`);
  }
}

/** Keys pressed before a question appeared must not answer it. */
async function discardTypeAhead(): Promise<void> {
  process.stdin.setRawMode(true).resume();
  await sleep(TYPE_AHEAD_MS);
}

async function readLine(question: string, signal: AbortSignal): Promise<Answer> {
  const reader = createInterface({ input: process.stdin, output: process.stdout, historySize: 0 });
  let answer: Answer | undefined;
  try {
    answer = await new Promise<Answer>((resolve, reject) => {
      signal.addEventListener("abort", () => reject(signal.reason));
      reader.on("line", resolve);
      reader.on("SIGINT", () => resolve(CTRL_C));
      reader.on("close", () => resolve(END_OF_INPUT));
      // Coming back from Ctrl-Z leaves the reader paused.
      reader.on("SIGCONT", () => reader.prompt(true));
      reader.setPrompt(question);
      reader.prompt();
    });
    return answer;
  } finally {
    if (typeof answer !== "string") {
      process.stdout.moveCursor(0, -reader.getCursorPos().rows);
      process.stdout.cursorTo(0);
      process.stdout.clearScreenDown();
    }
    reader.close();
  }
}
