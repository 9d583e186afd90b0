import type { Envelope, EventOf, RunEvent, ToolDetails } from "../../engine/contract/events.ts";
import type { Changes, MessageKind, StoredImage } from "../../engine/contract/values.ts";
import { firstLine } from "../../engine/contract/wording.ts";
import { describeDecision, noteOf, type Note } from "./notes.ts";
import { splitMarkdown } from "./split-markdown.ts";

export interface MessageRow {
  type: "message";
  kind: MessageKind;
  text: string;
  text_file?: string;
  images?: StoredImage[];
}

/** Only what its line shows. The input and the output are fetched when it is opened, so a long run stays small. */
export interface CallRow {
  type: "call";
  call: string;
  /** ACP's kind of tool, or `check` or `setup`. */
  kind: string;
  title: string;
  command?: string;
  changes?: Changes;
  /** The event that holds the tool's latest details. */
  detailsSeq?: number;
  startedAt: string;
  state: "running" | "passed" | "failed" | "abandoned";
  durationMs?: number;
  decision?: string;
}

export type ReviewRow = EventOf<"review_finished">;

/** A reviewer's `reply` ends in JSON, which the row of its verdict puts into words. */
type Speech = "text" | "thought" | "reply";

type Content = MessageRow | CallRow | ReviewRow | ({ type: "note" } & Note) | { type: Speech; text: string };
/** The list looks up every key when a run opens, and hashing that many new strings would stall the page. */
export type Row = Content & { key: number };

const LINE_CHARS = 300;

/** Turns a run's events, given in order, into the rows of its timeline. A row that changes is replaced. */
export class TimelineRows {
  readonly #rows: Row[] = [];
  readonly #callIndexes = new Map<string, number>();
  readonly #running = new Set<string>();
  readonly #unsent = new Map<string, MessageRow>();
  readonly #requests = new Map<string, { call?: string; title: string }>();
  #isReviewing = false;

  snapshot(): Row[] {
    return [...this.#rows];
  }

  add({ seq, at, event }: Envelope): void {
    switch (event.type) {
      case "run_created":
      case "draft_edited":
        this.#rows[0] = {
          key: 0,
          type: "message",
          kind: "task",
          text: event.prompt,
          text_file: event.prompt_file,
          images: event.images,
        };
        return;
      case "message_queued": {
        const { kind, text, text_file, images } = event;
        this.#unsent.set(event.message, { type: "message", kind, text, text_file, images });
        return;
      }
      case "turn_started":
        if (this.#isReviewing && this.#rows.at(-1)?.type === "reply")
          this.#push({
            type: "note",
            icon: "warning",
            text: "The verdict could not be read, so it was asked for again",
          });
        return this.#showSent(event.messages);
      case "phase_started":
        this.#isReviewing = event.phase === "review";
        return;
      case "review_finished":
        return this.#push(event);
      case "agent_text":
        return this.#stream(this.#isReviewing ? "reply" : "text", event.text);
      case "agent_thought":
        return this.#stream("thought", event.text);
      case "tool_called":
        return this.#begin({ call: event.call, startedAt: at, ...summaryOf(event, seq) });
      case "tool_updated":
        return this.#update(event.call, () => summaryOf(event, seq));
      case "tool_returned":
        return this.#update(event.call, ({ startedAt }) =>
          event.abandoned
            ? { state: "abandoned" }
            : { state: event.is_error ? "failed" : "passed", durationMs: Date.parse(at) - Date.parse(startedAt) },
        );
      case "setup_started":
      case "validation_started":
        return this.#beginCommand(event, at);
      case "setup_finished":
      case "validation_finished":
        if (!this.#callIndexes.has(event.call)) this.#beginCommand(event, at);
        return this.#update(event.call, () => ({
          state: event.passed ? "passed" : "failed",
          durationMs: event.duration_ms,
        }));
      case "approval_requested":
        if (!event.automatic)
          this.#requests.set(event.approval, { call: event.call, title: firstLine(event.command ?? event.title) });
        return;
      case "pull_request_requested":
        // This is the gate's answer, so the approval that follows must not read as a merge.
        this.#requests.clear();
        return this.#note(event);
      case "approval_resolved":
        return this.#decide(event, at);
      default:
        return this.#note(event);
    }
  }

  #note(event: RunEvent): void {
    if (["paused", "interrupted", "run_finished"].includes(event.type)) this.#abandonCalls();
    const note = noteOf(event);
    if (note) this.#push({ type: "note", ...note });
  }

  #push(content: Content): void {
    this.#rows.push({ ...content, key: this.#rows.length });
  }

  #showSent(ids: string[]): void {
    for (const id of ids) {
      const message = this.#unsent.get(id);
      if (message) this.#push(message);
      this.#unsent.delete(id);
    }
  }

  #stream(type: Speech, more: string): void {
    const last = this.#rows.at(-1);
    const isContinued = last?.type === type;
    const text = isContinued ? last.text + more : more;
    if (isContinued) this.#rows.pop();
    for (const piece of type === "text" ? splitMarkdown(text) : [text]) this.#push({ type, text: piece });
  }

  #begin(row: Omit<CallRow, "type" | "state">): void {
    this.#callIndexes.set(row.call, this.#rows.length);
    this.#running.add(row.call);
    this.#push({ type: "call", state: "running", ...row });
  }

  #beginCommand({ type, call, command }: { type: string; call: string; command: string }, startedAt: string): void {
    this.#begin({ call, kind: type.startsWith("setup") ? "setup" : "check", title: command, command, startedAt });
  }

  #update(call: string, change: (row: CallRow) => Partial<CallRow>): void {
    const index = this.#callIndexes.get(call) ?? -1;
    const row = this.#rows[index];
    if (row?.type !== "call") return;
    const next = { ...row, ...change(row) };
    this.#rows[index] = next;
    if (next.state !== "running") this.#running.delete(call);
  }

  #decide(event: EventOf<"approval_resolved">, at: string): void {
    const request = this.#requests.get(event.approval);
    this.#requests.delete(event.approval);
    if (!request) return;
    const decision = describeDecision(event);
    if (event.kind === "permission" && request.call && this.#callIndexes.has(request.call)) {
      // The wait for an answer is not the tool's time.
      return this.#update(request.call, () => ({ decision, startedAt: at }));
    }
    const subject = event.kind === "permission" ? request.title : `The ${event.kind}`;
    const icon = event.approved ? "passed" : "stopped";
    this.#push({ type: "note", icon, text: `${subject} ${event.kind === "permission" ? "·" : "was"} ${decision}` });
  }

  #abandonCalls(): void {
    for (const call of this.#running) this.#update(call, () => ({ state: "abandoned" }));
  }
}

function summaryOf(
  details: ToolDetails,
  seq: number,
): Pick<CallRow, "kind" | "title" | "command" | "changes" | "detailsSeq"> {
  const { tool_kind: kind, title, command, changes } = details;
  return {
    kind,
    title: firstLine(title, LINE_CHARS),
    command: command && firstLine(command, LINE_CHARS),
    changes,
    detailsSeq: seq,
  };
}
