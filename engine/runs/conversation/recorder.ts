import type { PromptResponse, SessionUpdate, ToolCallUpdate } from "@agentclientprotocol/sdk/unstable";
import { z } from "zod";
import { valueAt, type AgentEntry } from "../../agents/registry.ts";
import { ToolCall } from "../../agents/tool-call.ts";
import type { NewEvent, ToolDetails } from "../../contract/events.ts";
import { LIMITS } from "../../contract/limits.ts";
import { startOf } from "../../contract/wording.ts";
import type { Journal } from "../../store/journal.ts";
import { writeTrace } from "../../store/traces.ts";
import { TextJoiner } from "./text-joiner.ts";

const PREVIEW_CHARS = 500;

const Tokens = z.object({ inputTokens: z.number(), outputTokens: z.number(), totalTokens: z.number() }).partial();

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
  readonly #journal: Journal;
  readonly #worktree: string;
  readonly #entry: AgentEntry;
  readonly #text: TextJoiner;
  /** By the agent's own ids. */
  readonly #open = new Map<string, OpenCall>();
  readonly #closed = new Set<string>();
  #reply = "";
  /** Where in the reply the agent last used a tool. */
  #lastToolAt = 0;
  #cost: number | undefined;

  constructor(journal: Journal, worktree: string, entry: AgentEntry) {
    this.#journal = journal;
    this.#worktree = worktree;
    this.#entry = entry;
    this.#text = new TextJoiner(journal.secrets, (type, text) => {
      if (type === "agent_text") this.#remember(text);
      journal.append({ type, text });
    });
  }

  /** What the agent said after its last tool call in the latest turn, or if that is nothing, all that it said. */
  get lastWords(): string {
    return this.#reply.slice(this.#lastToolAt).trim() || this.#reply.trim();
  }

  startTurn(): void {
    this.#reply = "";
    this.#lastToolAt = 0;
    this.#closed.clear();
  }

  record(update: SessionUpdate): void {
    this.#recordTokens(valueAt(update, this.#entry.tokens?.in_updates));
    switch (update.sessionUpdate) {
      case "agent_message_chunk":
      case "agent_thought_chunk":
        if (update.content.type !== "text") return;
        return this.#text.add(
          update.sessionUpdate === "agent_thought_chunk" ? "agent_thought" : "agent_text",
          update.content.text,
        );
      case "tool_call":
        this.#closed.delete(update.toolCallId);
        return this.#recordCall(update);
      case "tool_call_update":
        return this.#recordCall(update);
      case "plan":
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
    const { tokens } = this.#entry;
    if (!tokens?.in_updates && !tokens?.unreliable) this.#recordTokens(response?.usage);
  }

  #recordTokens(usage: unknown): void {
    if (!usage) return;
    const {
      inputTokens: input_tokens,
      outputTokens: output_tokens,
      totalTokens: total_tokens,
    } = Tokens.safeParse(usage).data ?? {};
    // No request takes no tokens: zeros are an agent's way of saying that it doesn't know.
    if (input_tokens || output_tokens || total_tokens)
      this.#append({ type: "usage_reported", input_tokens, output_tokens, total_tokens });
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
    if (!open.logged) this.#lastToolAt = this.#reply.length;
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
