import type { ContentBlock, PromptResponse, SessionUpdate, ToolCallUpdate } from "@agentclientprotocol/sdk/unstable";
import { isDeepStrictEqual } from "node:util";
import { valueAt, type AgentEntry } from "../agents/registry.ts";
import { TokenMeter, type Tokens } from "../agents/tokens.ts";
import { limitIn } from "../agents/usage-limit.ts";
import type { NewEvent } from "../contract/events.ts";
import { LIMITS } from "../contract/limits.ts";
import type { AgentOption } from "../contract/offers.ts";
import { percentOf } from "../contract/parts/gauges.ts";
import { isReviewersTurn } from "../contract/parts/session.ts";
import type { Journal } from "../store/journal.ts";
import { CallLog, storeImages, type LoggedCall } from "./call-log.ts";
import { TextJoiner, type TextKind } from "./text-joiner.ts";

const USUAL_SUBAGENT_MARK = "_meta.parentToolCallId";

/** Turns what an agent reports into a run's events. */
export class Recorder {
  readonly meter: TokenMeter;
  readonly #journal: Journal;
  readonly #entry: AgentEntry;
  readonly #text: TextJoiner;
  readonly #calls: CallLog;
  /** The message that each kind of text last came from, since the last tool call. */
  readonly #messages = new Map<TextKind, string>();
  /** The call whose subagent spoke last. */
  #speaker: string | undefined;
  #lastNotice = "";
  #lastCompaction = "";
  #reply = "";
  /** Where in the reply the agent last used a tool. */
  #lastToolAt = 0;
  #cost: number | undefined;

  constructor(journal: Journal, worktree: string, entry: AgentEntry) {
    this.meter = new TokenMeter(entry);
    this.#journal = journal;
    this.#entry = entry;
    this.#text = new TextJoiner(journal.secrets, (type, text) => {
      if (type === "agent_text") this.#remember(text);
      journal.append(
        type === "agent_thought" && this.#speaker ? { type, text, parent: this.#speaker } : { type, text },
      );
    });
    this.#calls = new CallLog(journal, worktree, entry, (isNewCall) => {
      this.flush();
      if (!isNewCall) return;
      this.#lastToolAt = this.#reply.length;
      this.#messages.clear();
      this.#lastNotice = "";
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

  get toolAtWork(): string | undefined {
    return this.#calls.atWork;
  }

  startTurn(): void {
    this.#reply = "";
    this.#lastToolAt = 0;
    this.#calls.startTurn();
    this.#messages.clear();
    this.meter.startTurn();
  }

  /** Logs the text that is held back, so that what is logged next comes after it. */
  flush(): void {
    this.#text.flush();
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

  options(options: AgentOption[]): void {
    const { run } = this.#journal;
    if (!isReviewersTurn(run) && !isDeepStrictEqual(options, run.options))
      this.#append({ type: "options_reported", options: structuredClone(options) });
  }

  record(update: SessionUpdate): void {
    this.#recordTokens(this.meter.inUpdate(update));
    const mark = valueAt(update, this.#entry.subagent_mark ?? USUAL_SUBAGENT_MARK);
    const parent = this.#calls.idOf(mark);
    switch (update.sessionUpdate) {
      case "agent_message_chunk":
      case "agent_thought_chunk": {
        if (parent !== this.#speaker) this.flush();
        this.#speaker = parent;
        // A subagent speaks to the agent and not to the user, so its words are no part of the reply.
        const isReply = update.sessionUpdate === "agent_message_chunk" && !mark;
        return this.#recordContent(
          isReply ? "agent_text" : "agent_thought",
          mark ? JSON.stringify([mark, update.messageId]) : (update.messageId ?? ""),
          update.content,
        );
      }
      case "tool_call":
      case "tool_call_update":
        return this.#calls.record(update, update.sessionUpdate === "tool_call", parent);
      case "plan":
        if (mark) return;
        return this.#append({
          type: "agent_plan",
          entries: update.entries.map(({ content, status }) => ({ content, status })),
        });
      case "usage_update":
        if (!mark) this.#recordGauges(update);
        // An agent that has no price for its model reports zero.
        if (!update.cost?.amount || update.cost.amount === this.#cost) return;
        this.#cost = update.cost.amount;
        return this.#append({
          type: "usage_reported",
          session_cost: update.cost.amount,
          currency: update.cost.currency,
        });
      case "compaction_update":
        if (update.status === "failed")
          this.notice(`The agent could not compact its context. ${update.error ?? ""}`.trim());
        if (update.status !== "completed" || update.compactionId === this.#lastCompaction) return;
        this.#lastCompaction = update.compactionId;
        return this.#append({ type: "context_compacted" });
      default:
        return;
    }
  }

  logRequested(update: ToolCallUpdate): LoggedCall {
    return this.#calls.logRequested(update);
  }

  /** Closes the calls that the agent left open. `response` is missing if the turn never ended by itself. */
  endTurn(response?: PromptResponse): void {
    this.#text.stop();
    this.#calls.abandonAll();
    this.#recordTokens(this.meter.atEndOfTurn(response));
  }

  /** Only a change that a person would see is logged. */
  #recordGauges(update: Extract<SessionUpdate, { sessionUpdate: "usage_update" }>): void {
    const { run } = this.#journal;
    const { used, size } = update;
    if (isReviewersTurn(run)) return;
    const isNews = used > 0 && size > 0 && (!run.context || percentOf(run.context) !== percentOf({ used, size }));
    if (isNews) this.#append({ type: "context_reported", used, size });
    const limit = limitIn(update, this.#entry);
    if (limit && JSON.stringify(limit) !== JSON.stringify(run.usage_limit))
      this.#append({ type: "limit_reported", limit });
  }

  #recordTokens(tokens: Tokens | undefined): void {
    if (tokens) this.#append({ type: "usage_reported", ...tokens });
  }

  /** A new message begins a new paragraph. */
  #recordContent(kind: TextKind, message: string, content: ContentBlock): void {
    if (content.type === "image") {
      for (const image of storeImages(this.#journal, [content])) this.#append({ type: "agent_image", image });
      return;
    }
    const text =
      content.type === "text"
        ? content.text
        : content.type === "resource_link" && `[${content.name}](<${content.uri}>)`;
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

  #append(event: NewEvent): void {
    this.flush();
    this.#journal.append(event);
  }
}
