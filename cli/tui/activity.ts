import type { Envelope, EventOf, RunEvent } from "../../engine/contract/events.ts";
import type { Run } from "../../engine/contract/run.ts";
import { describeStatus } from "../../engine/contract/status.ts";
import { count, describeAnswer, firstLine, phaseName, startOf } from "../../engine/contract/wording.ts";
import { Transcript } from "../follow/transcript.ts";
import { printable, printableLine, printableLines } from "../terminal/printable.ts";
import { bold, cyan, dim, mark, red } from "../terminal/style.ts";
import { inPieces } from "./terminal/cells.ts";

/** Streamed text that has no line break is given one after about this much. */
const PARAGRAPH_CHARS = 2000;

/** What has happened in a run, as printable lines that are not wrapped yet. */
export class Activity {
  readonly lines: string[] = [];
  /** The seq of the last event added. */
  seq: number;
  readonly #transcript = new Transcript();
  /** The approvals that a person was asked, and what about. */
  readonly #subjects = new Map<string, string>();
  /** The agent's text on the last line, while more of it may come. */
  #unfinished: string | undefined;

  constructor(after: number) {
    this.seq = after;
    if (after > 0) this.lines.push(dim(`Scroll up for ${count(after, "earlier event")}.`));
  }

  /** The words beside the spinner. */
  doing(run: Run): string {
    return this.#transcript.activity(run);
  }

  add({ seq, event }: Envelope, run: Run): void {
    this.seq = seq;
    const standard = this.#transcript.linesFor(event, run);
    if (event.type === "agent_text") return this.#stream(event.text);
    const lines = this.#linesFor(event, run) ?? standard;
    if (lines.length === 0) return;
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

  /** Undefined where the CLI's transcript has it right for a whole screen too. */
  #linesFor(event: RunEvent, run: Run): string[] | undefined {
    switch (event.type) {
      case "run_created":
        return quote(event.prompt, event.prompt_file);
      case "draft_edited":
        return [dim("The draft was edited."), ...quote(event.prompt, event.prompt_file)];
      case "run_started":
        return [];
      case "turn_finished":
        return [""];
      case "message_queued":
        return ["follow_up", "rejection", "denial"].includes(event.kind)
          ? quote(event.text, event.text_file)
          : undefined;
      case "approval_requested":
        if (!event.automatic) this.#subjects.set(event.approval, firstLine(event.command ?? event.title));
        return [];
      case "approval_resolved":
        return this.#decisionLines(event);
      case "document_written":
        return [`${mark(true)} ${printableLine(phaseName(event.kind))} written`];
      case "review_finished":
        return [`${mark(event.approved)} Review: ${count(event.findings.length, "finding")}`];
      case "paused":
        return [dim(`Paused: ${describeStatus({ ...run, status: "paused", reason_code: event.code })}.`)];
      case "interrupted":
        return [dim("Interrupted.")];
      case "run_finished":
        if (event.error) return [red(printableLine(`Failed: ${firstLine(event.error.message, 200)}`))];
        return event.status === "cancelled" ? [dim("Cancelled.")] : [];
      default:
        return undefined;
    }
  }

  #decisionLines({ approval, kind, ...answer }: EventOf<"approval_resolved">): string[] {
    const subject = this.#subjects.get(approval);
    const decision = describeAnswer(answer);
    if (kind !== "permission") return [`${dim("·")} ${dim(printableLine(`${phaseName(kind)} ${decision}`))}`];
    return subject === undefined ? [] : [`  ${dim("·")} ${dim(printableLine(`${subject} (${decision})`))}`];
  }
}

/** What a person told the agent. */
function quote(text: string, wholeFile: string | undefined): string[] {
  const lines = printableLines(text.trim()).map((line) => `${cyan("›")} ${bold(line)}`);
  return ["", ...lines, ...(wholeFile ? [dim(printableLine(`The whole text is in ${wholeFile}`))] : []), ""];
}
