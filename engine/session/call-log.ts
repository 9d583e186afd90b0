import type { ImageContent, ToolCallUpdate } from "@agentclientprotocol/sdk/unstable";
import { appendFileSync } from "node:fs";
import type { AgentEntry } from "../agents/registry.ts";
import { ToolCall } from "../agents/tool-call.ts";
import type { NewEvent, ToolDetails } from "../contract/events.ts";
import { LIMITS } from "../contract/limits.ts";
import { NewImage } from "../contract/operations.ts";
import type { StoredImage } from "../contract/values.ts";
import { startOf } from "../contract/wording.ts";
import { saveImages } from "../store/attachments.ts";
import type { Journal } from "../store/journal.ts";
import { traceFile, writeTrace } from "../store/traces.ts";

const PREVIEW_CHARS = 500;
/** Output can be sent again many times a second. */
const OUTPUT_INTERVAL_MS = 200;

interface OpenCall {
  tool: ToolCall;
  /** Vibe's id for the call that began the subagent which makes this one. */
  parent?: string;
  /** Vibe's id for the call, and what the log says about it. Missing until it is logged. */
  logged?: { call: string; details: string };
  /** What its trace holds so far. */
  written?: string;
  timer?: NodeJS.Timeout;
}

export interface LoggedCall {
  call: string;
  details: ToolDetails;
  tool: ToolCall;
}

/** Logs an agent's tool calls, and keeps the trace of each up with its output. */
export class CallLog {
  readonly #journal: Journal;
  readonly #newTool: () => ToolCall;
  readonly #beforeEvent: (isNewCall: boolean) => void;
  /** By the agent's own ids. */
  readonly #open = new Map<string, OpenCall>();
  /** Likewise, Vibe's ids of those that ended in this turn. A subagent in the background outlasts its call. */
  readonly #closed = new Map<string, string>();

  /** @param beforeEvent Logs whatever must come before a call's event. */
  constructor(journal: Journal, worktree: string, entry: AgentEntry, beforeEvent: (isNewCall: boolean) => void) {
    this.#journal = journal;
    this.#newTool = () => new ToolCall(worktree, entry.output);
    this.#beforeEvent = beforeEvent;
  }

  /** The title of the latest call that hasn't ended. */
  get atWork(): string | undefined {
    return [...this.#open.values()].findLast(({ logged }) => logged)?.tool.details().title;
  }

  startTurn(): void {
    this.#closed.clear();
  }

  /** Vibe's id for one of the agent's. */
  idOf(own: unknown): string | undefined {
    if (typeof own !== "string") return undefined;
    const open = this.#open.get(own);
    return open ? (open.logged ?? this.#log(open)).call : this.#closed.get(own);
  }

  /** @param isNew Whether the agent announces it, which it may do with an id that it has used before. */
  record(update: ToolCallUpdate, isNew: boolean, parent: string | undefined): void {
    if (isNew) this.#closed.delete(update.toolCallId);
    if (this.#closed.has(update.toolCallId)) return;
    const open = this.#apply(update);
    open.parent ??= parent;
    const { status, isDescribed } = open.tool;
    const addsDetails =
      update.title ?? update.rawInput ?? update.locations ?? update.content?.find(({ type }) => type === "diff");
    if (isDescribed && (addsDetails || !open.logged)) this.#log(open);
    if (status === "completed" || status === "failed") this.#close(update.toolCallId, open, false);
    else if (open.tool.partialOutput) open.timer ??= setTimeout(() => this.#writeSoFar(open), OUTPUT_INTERVAL_MS);
  }

  /** Logs a call that the agent asks permission for, even one that it never announced. */
  logRequested(update: ToolCallUpdate): LoggedCall {
    this.#closed.delete(update.toolCallId);
    return this.#log(this.#apply(update));
  }

  abandonAll(): void {
    for (const [id, open] of this.#open) this.#close(id, open, true);
  }

  #apply(update: ToolCallUpdate): OpenCall {
    const open = this.#open.get(update.toolCallId) ?? { tool: this.#newTool() };
    this.#open.set(update.toolCallId, open);
    open.tool.apply(update);
    return open;
  }

  #log(open: OpenCall): LoggedCall {
    const { tool, parent } = open;
    this.#beforeEvent(!open.logged);
    const details = tool.details();
    const logged = { call: open.logged?.call ?? this.#journal.nextId("c"), details: JSON.stringify(details) };
    const { call } = logged;
    if (!open.logged) this.#journal.append({ type: "tool_called", call, parent, tool: tool.name, ...details });
    else if (open.logged.details !== logged.details) this.#journal.append({ type: "tool_updated", call, ...details });
    open.logged = logged;
    return { call, details, tool };
  }

  #writeSoFar(open: OpenCall): void {
    const { folder, secrets } = this.#journal;
    const { logged, written } = open;
    open.timer = undefined;
    if (!logged) return;
    const { ready } = secrets.maskStart(open.tool.partialOutput);
    try {
      if (written !== undefined && ready.startsWith(written))
        appendFileSync(traceFile(folder, logged.call), ready.slice(written.length));
      else writeTrace(folder, logged.call, ready);
      open.written = ready;
    } catch {
      // The call's end writes it all, and reports a failure.
      open.written = undefined;
    }
  }

  #close(id: string, open: OpenCall, abandoned: boolean): void {
    const { folder, secrets } = this.#journal;
    const { tool } = open;
    const { call } = open.logged ?? this.#log(open);
    const output = secrets.mask(tool.output());
    const images = storeImages(this.#journal, tool.images);
    clearTimeout(open.timer);
    this.#open.delete(id);
    this.#closed.set(id, call);
    const event: NewEvent = {
      type: "tool_returned",
      call,
      is_error: tool.status !== "completed",
      ...(abandoned && { abandoned }),
      exit_code: tool.exitCode,
      ...(images.length > 0 && { images }),
      preview: startOf(output, PREVIEW_CHARS),
      output_chars: output.length,
      output_file: writeTrace(folder, call, output),
    };
    this.#beforeEvent(false);
    this.#journal.append(event);
  }
}

/** Keeps the images that Vibe can show, and says so if there were others. */
export function storeImages(journal: Journal, images: ImageContent[]): StoredImage[] {
  const fit = images
    .flatMap(({ mimeType: mime, data: base64 }) => NewImage.safeParse({ mime, base64 }).data ?? [])
    .slice(0, LIMITS.images);
  if (fit.length < images.length) {
    const message =
      "An image of the agent's is not shown. Vibe keeps 10 at a time, as PNG, JPEG, GIF or WebP of up to 5 MiB.";
    journal.append({ type: "notice", message });
  }
  return saveImages(journal.folder, fit);
}
