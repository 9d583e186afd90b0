import type { Envelope } from "../../engine/contract/events.ts";
import type { Run } from "../../engine/contract/run.ts";
import { count, startOf } from "../../engine/contract/wording.ts";
import { printable } from "../terminal/printable.ts";
import { dim } from "../terminal/style.ts";
import { Transcript } from "../views/transcript.ts";
import { inPieces } from "./terminal/cells.ts";

/** Streamed text that has no line break is given one after about this much. */
const PARAGRAPH_CHARS = 2000;

/** What has happened in a run, as printable lines that are not wrapped yet. */
export class Activity {
  readonly lines: string[] = [];
  /** The seq of the last event added. */
  seq: number;
  readonly #transcript = new Transcript("terminal", {
    lines: (lines) => this.#write(lines),
    stream: (text) => this.#stream(text),
  });
  /** The agent's text on the last line, while more of it may come. */
  #unfinished: string | undefined;
  /** Whether it begins in the middle of the run, and has had no event yet. */
  #isJoining: boolean;

  constructor(after: number) {
    this.seq = after;
    this.#isJoining = after > 0;
    if (after > 0) this.lines.push(dim(`Scroll up for ${count(after, "earlier event")}.`));
  }

  /** The words beside the spinner. */
  doing(run: Run): string {
    return this.#transcript.activity(run);
  }

  add(envelopes: Envelope[], run: Run): void {
    if (this.#isJoining) this.#transcript.joinAt(envelopes, run);
    for (const envelope of envelopes) {
      this.#isJoining = false;
      this.seq = envelope.seq;
      this.#transcript.add(envelope);
    }
  }

  #write(lines: string[]): void {
    if (this.#unfinished === "") this.lines.pop();
    if (this.#unfinished !== undefined) this.#leaveGap();
    this.#unfinished = undefined;
    for (const line of lines) {
      if (line === "") this.#leaveGap();
      else this.lines.push(...inPieces(line));
    }
  }

  #leaveGap(): void {
    if (this.lines.at(-1)) this.lines.push("");
  }

  #stream(text: string): void {
    if (this.#unfinished === undefined) this.#leaveGap();
    else this.lines.pop();
    for (let rest of `${this.#unfinished ?? ""}${text}`.split(/\r?\n/)) {
      while (rest.length > PARAGRAPH_CHARS) {
        const start = startOf(rest, PARAGRAPH_CHARS);
        const end = start.lastIndexOf(" ") + 1 || start.length;
        this.lines.push(printable(rest.slice(0, end)));
        rest = rest.slice(end);
      }
      this.lines.push(printable(rest));
      this.#unfinished = rest;
    }
  }
}
