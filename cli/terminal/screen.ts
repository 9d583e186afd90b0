import type { createLogUpdate } from "log-update";
import { createInterface, type Interface } from "node:readline/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { print } from "./print.ts";
import { cyan, dim } from "./style.ts";
import { wrapWords } from "./wrap.ts";

const FRAMES = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const FRAME_MS = 100;
const TYPE_AHEAD_MS = 50;

const IS_ANIMATED = process.stdout.isTTY && process.env.TERM !== "dumb";

/** What can come instead of an answer. */
export const CTRL_C = Symbol("Ctrl-C");
export const END_OF_INPUT = Symbol("end of input");
export type Answer = string | typeof CTRL_C | typeof END_OF_INPUT;

interface AskOptions {
  /** Output goes on above the question, as it may bear on the answer. */
  isLive?: boolean;
}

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
  #live: ReturnType<typeof createLogUpdate> | undefined;
  readonly #status: () => string;
  readonly #timer: NodeJS.Timeout | undefined;
  /** Streamed text that no line break has ended yet. */
  #unfinished = "";
  /** While a question is open, output waits here, so that what is asked about stays next to the question. */
  #held: string | undefined;
  /** Of a live question that is on the screen. */
  #liveReader: Interface | undefined;

  /** @param status Gives the words beside the spinner. */
  constructor(status: () => string) {
    this.#status = status;
    if (!IS_ANIMATED) return;
    this.#timer = setInterval(() => this.#draw(), FRAME_MS).unref();
    // Its Unicode tables are slow to load, and a pipe has no use for them.
    void import("log-update").then((library) => {
      this.#live = library.createLogUpdate(terminal as NodeJS.WriteStream, { showCursor: true });
    });
  }

  /** Prose, in pieces. On a terminal it is wrapped, which also keeps what is redrawn to a few rows. */
  stream(text: string): void {
    const rows = IS_ANIMATED ? wrapWords(this.#unfinished + text, terminal.columns) : text;
    const lineEnd = rows.lastIndexOf("\n") + 1;
    this.#write(IS_ANIMATED ? rows.slice(0, lineEnd) : rows);
    if (rows) this.#unfinished = rows.slice(lineEnd);
    this.#draw();
  }

  lines(lines: string[]): void {
    if (lines.length === 0) return;
    if (this.#unfinished) this.stream("\n");
    this.#write(`${lines.join("\n")}\n`);
    this.#draw();
  }

  /** Shows the lines and reads one line of input. Rejects when the signal aborts, and the question goes away. */
  async ask(
    lines: string[] | Promise<string[]>,
    question: string,
    signal: AbortSignal,
    { isLive }: AskOptions = {},
  ): Promise<Answer> {
    if (this.#unfinished) this.stream("\n");
    this.#erase();
    this.#held = "";
    try {
      const shown = await lines;
      await discardTypeAhead();
      print(shown);
      signal.throwIfAborted();
      const reader = createInterface({ input: process.stdin, output: process.stdout, historySize: 0 });
      if (isLive) {
        process.stdout.write(this.#held);
        this.#held = "";
        this.#liveReader = reader;
      }
      return await readLine(reader, question, signal);
    } finally {
      process.stdin.setRawMode(false).pause();
      const held = this.#held;
      this.#held = this.#liveReader = undefined;
      this.#write(held);
    }
  }

  close(): void {
    clearInterval(this.#timer);
    if (this.#unfinished) this.stream("\n");
    this.#erase();
  }

  #write(text: string): void {
    if (!text) return;
    if (this.#liveReader) {
      writeAbove(this.#liveReader, text);
    } else if (this.#held !== undefined) {
      this.#held += text;
    } else {
      this.#erase();
      process.stdout.write(text);
    }
  }

  #erase(): void {
    this.#live?.clear();
  }

  #draw(): void {
    if (!this.#live || this.#held !== undefined) return;
    const frame = FRAMES.charAt(Math.floor(Date.now() / FRAME_MS) % FRAMES.length);
    const text = this.#unfinished.replaceAll("\t", "    ");
    this.#live(`${text && `${text}\n`}${cyan(frame)} ${dim(this.#status())}`);
  }
}

/** Keys pressed before a question appeared must not answer it. */
async function discardTypeAhead(): Promise<void> {
  process.stdin.setRawMode(true).resume();
  await sleep(TYPE_AHEAD_MS);
}

/** The question comes again below the text, with what has been typed so far. */
function writeAbove(reader: Interface, text: string): void {
  if (!IS_ANIMATED) return void process.stdout.write(`\n${text}${reader.getPrompt()}${reader.line}`);
  eraseQuestion(reader);
  // The reader begins its redrawing by going up as many rows as its cursor was below the question's first.
  process.stdout.write(text + "\n".repeat(reader.getCursorPos().rows));
  reader.prompt(true);
}

function eraseQuestion(reader: Interface): void {
  process.stdout.moveCursor(0, -reader.getCursorPos().rows);
  process.stdout.cursorTo(0);
  process.stdout.clearScreenDown();
}

async function readLine(reader: Interface, question: string, signal: AbortSignal): Promise<Answer> {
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
    if (typeof answer !== "string") eraseQuestion(reader);
    reader.close();
  }
}
