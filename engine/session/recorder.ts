import type { PromptResponse, SessionUpdate, ToolCallUpdate } from "@agentclientprotocol/sdk/unstable";
import { valueAt, type AgentEntry } from "../agents/registry.ts";
import { TokenMeter, type Tokens } from "../agents/tokens.ts";
import { ToolCall } from "../agents/tool-call.ts";
import type { NewEvent, ToolDetails } from "../contract/events.ts";
import { LIMITS } from "../contract/limits.ts";
import { startOf } from "../contract/wording.ts";
import type { Journal } from "../store/journal.ts";
import { writeTrace } from "../store/traces.ts";
import { TextJoiner, type TextKind } from "./text-joiner.ts";

const PREVIEW_CHARS = 500;

const USUAL_SUBAGENT_MARK = "_meta.parentToolCallId";

interface OpenCall {
  tool: ToolCall;
  /** Vibe's id for the call, and what the log says about it. Missing until it is logged. */
  logged?: { call: string; details: string };
}

export interface LoggedCall {
  call: string;
  details: ToolDetails;
  /** As the agent wrote them. */
  paths: string[];
}

/** Turns what an agent reports into a run's events. */
export class Recorder {
  readonly meter: TokenMeter;
  readonly #journal: Journal;
  readonly #worktree: string;
  readonly #entry: AgentEntry;
  readonly #text: TextJoiner;
  /** By the agent's own ids. */
  readonly #open = new Map<string, OpenCall>();
  readonly #closed = new Set<string>();
  /** The message that each kind of text last came from, since the last tool call. */
  readonly #messages = new Map<TextKind, string>();
  #lastNotice = "";
  #reply = "";
  /** Where in the reply the agent last used a tool. */
  #lastToolAt = 0;
  #cost: number | undefined;

  constructor(journal: Journal, worktree: string, entry: AgentEntry) {
    this.meter = new TokenMeter(entry);
    this.#journal = journal;
    this.#worktree = worktree;
    this.#entry = entry;
    this.#text = new TextJoiner(journal.secrets, (type, text) => {
      if (type === "agent_text") this.#remember(text);
      journal.append({ type, text });
    });
  }

  /** What the agent said after its last tool call in the latest turn. */
  get closingWords(): string {
    return this.#reply.slice(this.#lastToolAt).trim();
  }

  /** The closing words, or if there are none, all that the agent said in the turn. */
  get lastWords(): string {
    return this.closingWords || this.#reply.trim();
  }

  /** The title of the latest call that hasn't ended. */
  get toolAtWork(): string | undefined {
    return [...this.#open.values()].findLast(({ logged }) => logged)?.tool.details().title;
  }

  startTurn(): void {
    this.#reply = "";
    this.#lastToolAt = 0;
    this.#closed.clear();
    this.#messages.clear();
    this.meter.startTurn();
  }

  /** An agent that retries may say the same each time. */
  notice(message: string): void {
    if (message !== this.#lastNotice) this.#append({ type: "notice", message });
    this.#lastNotice = message;
  }

  /** The agent has taken a person's message, and what it says next is its reply to that. */
  steered(message: string): void {
    this.#append({ type: "message_steered", message });
    this.#messages.clear();
  }

  record(update: SessionUpdate): void {
    this.#recordTokens(this.meter.inUpdate(update));
    const parentCall = valueAt(update, this.#entry.subagent_mark ?? USUAL_SUBAGENT_MARK);
    switch (update.sessionUpdate) {
      case "agent_message_chunk":
      case "agent_thought_chunk": {
        if (update.content.type !== "text") return;
        // A subagent speaks to the agent and not to the user, so its words are part of the agent's thinking.
        const isReply = update.sessionUpdate === "agent_message_chunk" && !parentCall;
        const message = JSON.stringify([parentCall, update.messageId]);
        return this.#recordText(isReply ? "agent_text" : "agent_thought", message, update.content.text);
      }
      case "tool_call":
        this.#closed.delete(update.toolCallId);
        return this.#recordCall(update);
      case "tool_call_update":
        return this.#recordCall(update);
      case "plan":
        if (parentCall) return;
        return this.#append({
          type: "agent_plan",
          entries: update.entries.map(({ content, status }) => ({ content, status })),
        });
      case "usage_update":
        // An agent that has no price for its model reports zero.
        if (!update.cost?.amount || update.cost.amount === this.#cost) return;
        this.#cost = update.cost.amount;
        return this.#append({
          type: "usage_reported",
          session_cost: update.cost.amount,
          currency: update.cost.currency,
        });
      default:
        return;
    }
  }

  /** Logs a call that the agent asks permission for, even one that it never announced. */
  logRequested(update: ToolCallUpdate): LoggedCall {
    this.#closed.delete(update.toolCallId);
    const open = this.#apply(update);
    return { ...this.#log(open), paths: open.tool.paths };
  }

  /** Closes the calls that the agent left open. `response` is missing if the turn never ended by itself. */
  endTurn(response?: PromptResponse): void {
    this.#text.stop();
    for (const [id, open] of this.#open) this.#close(id, open, true);
    this.#recordTokens(this.meter.atEndOfTurn(response));
  }

  #recordTokens(tokens: Tokens | undefined): void {
    if (tokens) this.#append({ type: "usage_reported", ...tokens });
  }

  /** A new message begins a new paragraph. */
  #recordText(kind: TextKind, message: string, text: string): void {
    if (!text) return;
    const isNew = (this.#messages.get(kind) ?? message) !== message;
    this.#messages.set(kind, message);
    this.#text.add(kind, isNew ? `\n\n${text}` : text);
  }

  #remember(text: string): void {
    this.#reply += text;
    if (this.#reply.length <= LIMITS.promptChars * 2) return;
    this.#lastToolAt = Math.max(0, this.#lastToolAt - LIMITS.promptChars);
    this.#reply = this.#reply.slice(LIMITS.promptChars);
  }

  #recordCall(update: ToolCallUpdate): void {
    if (this.#closed.has(update.toolCallId)) return;
    const open = this.#apply(update);
    const { status, isDescribed } = open.tool;
    // Output can be sent again many times a second. It stays in memory until the call ends.
    const addsDetails =
      update.title ?? update.rawInput ?? update.locations ?? update.content?.find(({ type }) => type === "diff");
    if (isDescribed && (addsDetails || !open.logged)) this.#log(open);
    if (status === "completed" || status === "failed") this.#close(update.toolCallId, open, false);
  }

  #apply(update: ToolCallUpdate): OpenCall {
    const open = this.#open.get(update.toolCallId) ?? { tool: new ToolCall(this.#worktree, this.#entry.output) };
    this.#open.set(update.toolCallId, open);
    open.tool.apply(update);
    return open;
  }

  #log(open: OpenCall): Omit<LoggedCall, "paths"> {
    this.#text.flush();
    const details = open.tool.details();
    const logged = { call: open.logged?.call ?? this.#journal.nextId("c"), details: JSON.stringify(details) };
    const { call } = logged;
    if (!open.logged) this.#append({ type: "tool_called", call, tool: open.tool.name, ...details });
    else if (open.logged.details !== logged.details) this.#append({ type: "tool_updated", call, ...details });
    if (!open.logged) {
      this.#lastToolAt = this.#reply.length;
      this.#messages.clear();
      this.#lastNotice = "";
    }
    open.logged = logged;
    return { call, details };
  }

  #close(id: string, open: OpenCall, abandoned: boolean): void {
    const { call } = open.logged ?? this.#log(open);
    const output = this.#journal.secrets.mask(open.tool.output());
    this.#open.delete(id);
    this.#closed.add(id);
    this.#append({
      type: "tool_returned",
      call,
      is_error: open.tool.status !== "completed",
      ...(abandoned && { abandoned }),
      preview: startOf(output, PREVIEW_CHARS),
      output_chars: output.length,
      output_file: writeTrace(this.#journal.folder, call, output),
    });
  }

  #append(event: NewEvent): void {
    this.#text.flush();
    this.#journal.append(event);
  }
}
