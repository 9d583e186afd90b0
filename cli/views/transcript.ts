import type { Envelope } from "../../engine/contract/events.ts";
import { isAtGate, type Run } from "../../engine/contract/run.ts";
import { describeStatus } from "../../engine/contract/status.ts";
import { callWords, detailOf, isSettled, markOf, parentOf, wordsOf } from "../../engine/contract/timeline/rows.ts";
import type { CallRow, MessageRow, NoteRow, Row } from "../../engine/contract/timeline/rows.ts";
import { Timeline } from "../../engine/contract/timeline/timeline.ts";
import { firstLine, formatDuration } from "../../engine/contract/wording.ts";
import { printableLine, printableLines, withoutColours } from "../terminal/printable.ts";
import { bold, cyan, dim, green, indent, red, yellow, type Style } from "../terminal/style.ts";
import { lineCounts } from "./changes.ts";
import { reviewLines } from "./review.ts";

const FAILURE_LINES = 12;

const MARK_STYLES: Record<ReturnType<typeof markOf>, Style> = { "✓": green, "✗": red, "!": yellow, "…": dim, "·": dim };

/** Where a transcript is written. Nothing on it is ever changed. */
export interface Page {
  /** They are printable, and end any streamed line. */
  lines(lines: string[]): void;
  /** A piece of the agent's text, as the agent wrote it. */
  stream(text: string): void;
}

/** Writes a run's timeline in a terminal: the agent's text as it comes, and every other row once it has settled. */
export class Transcript {
  readonly #timeline: Timeline;
  readonly #page: Page;
  readonly #shows: (row: Row) => boolean;
  #last: "gap" | "text" | "step" | "other" = "gap";

  /** @param shows False for a row that the screen has in another place. */
  constructor(viewer: string, page: Page, shows: (row: Row) => boolean = () => true) {
    this.#timeline = new Timeline(viewer);
    this.#page = page;
    this.#shows = shows;
  }

  joinAt(latest: Envelope[], run: Run): void {
    this.#timeline.joinAt(latest, run);
  }

  add(envelope: Envelope): void {
    for (const row of this.#timeline.add(envelope)) {
      if (isSettled(row) && this.#shows(row)) this.#draw(row, envelope.event.run);
    }
  }

  /** Writes lines that are no row. Two empty lines never follow each other. */
  write(lines: string[]): void {
    const fresh = this.#last === "gap" && lines[0] === "" ? lines.slice(1) : lines;
    if (fresh.length === 0) return;
    this.#page.lines(fresh);
    this.#last = fresh.at(-1) === "" ? "gap" : "other";
  }

  /** Sets what the agent said and did apart from whatever comes next. */
  endTurn(): void {
    if (this.#last === "text" || this.#last === "step") this.write([""]);
  }

  /** The words beside the spinner. */
  activity(run: Run): string {
    if (run.status === "queued" || run.place.waiting || isAtGate(run)) return printableLine(describeStatus(run));
    if (run.status === "waiting")
      return run.approvals[0]?.kind === "question" ? "Waiting for your answer" : "Waiting for permission";
    const step = run.phase === "build" ? run.todo.find(({ status }) => status === "in_progress") : undefined;
    return printableLine(firstLine(this.#timeline.busyWith ?? step?.content ?? describeStatus(run), 60));
  }

  #draw(row: Row, run: string): void {
    if (row.type === "text") {
      if (!row.continues && this.#last === "text") this.write([""]);
      this.#page.stream(row.text);
      this.#last = "text";
    } else if (row.type === "thought" || row.type === "reply" || (row.type === "call" && row.source === "tool")) {
      this.write(indent(linesOf(row, run), parentOf(row) ? 4 : 2));
      this.#last = "step";
    } else {
      this.endTurn();
      this.write(linesOf(row, run));
    }
  }
}

function linesOf(row: Row, run: string): string[] {
  const mark = MARK_STYLES[markOf(row)](markOf(row));
  switch (row.type) {
    case "text":
    case "thought":
    case "reply":
    case "handover":
      return [`${mark} ${dim(printableLine(wordsOf(row)))}`];
    case "image":
      return [`${mark} ${dim(printableLine(`${wordsOf(row)}: ${row.image.file}`))}`];
    case "message":
      return messageLines(row);
    case "call":
      return callLines(mark, row, run);
    case "review":
      return [...reviewLines(row), ""];
    case "note":
      return noteLines(mark, row);
  }
}

function messageLines({ caption, text, text_file: file }: MessageRow): string[] {
  const lines = printableLines(text.trim()).map((line) => `${cyan("›")} ${bold(line)}`);
  const whole = file ? [dim(printableLine(`The whole text is in ${file}`))] : [];
  return ["", ...(caption ? [dim(caption)] : []), ...lines, ...whole, ""];
}

function callLines(mark: string, row: CallRow, run: string): string[] {
  const { source, changes, state, durationMs, failure, images = [] } = row;
  const words = printableLine(callWords(row).join(""));
  if (source === "tool")
    return [
      `${mark} ${dim(words)}${changes && state === "passed" ? ` ${lineCounts(changes)}` : ""}`,
      ...indent(images.map(({ file }) => dim(printableLine(`An image: ${file}`)))),
    ];
  const line = `${mark} ${words}${durationMs === undefined ? "" : ` ${dim(formatDuration(durationMs))}`}`;
  if (failure === undefined) return [line];
  const output = withoutColours(failure).trimEnd();
  const tail = output ? printableLines(output).slice(-FAILURE_LINES) : [];
  return [line, ...indent([...tail, dim(`All of the output: vibe trace ${run} ${row.call}`)], 4)];
}

/** Why a run stopped is shown with its status, and not here too. */
function noteLines(mark: string, row: NoteRow): string[] {
  const { icon, text, isStanding } = row;
  const style = icon === "warning" ? yellow : icon === "failed" ? red : dim;
  const detail = detailOf(row);
  const details = detail && !isStanding ? printableLines(detail).map(dim) : [];
  return [`${mark} ${style(printableLine(text))}`, ...indent(details)];
}
