import {
  CreateElicitationResponse,
  methods,
  type AgentContext,
  type SessionUpdate,
  type ToolCall,
} from "@agentclientprotocol/sdk";
import { execa } from "execa";
import { randomUUID } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const WORD_MS = 20;
const TOOL_MS = 150;

export interface Choice {
  label: string;
  description: string;
}

interface TurnOptions {
  client: AgentContext;
  sessionId: string;
  folder: string;
  signal: AbortSignal;
}

/** What the script can do in one turn. Each step is really done, and throws once the turn is cancelled. */
export class Turn {
  readonly #options: TurnOptions;

  constructor(options: TurnOptions) {
    this.#options = options;
  }

  pathOf(file: string): string {
    return join(this.#options.folder, file);
  }

  has(file: string): boolean {
    return existsSync(this.pathOf(file));
  }

  /** Unlike `read`, it shows no call. A missing file is empty. */
  textOf(file: string): string {
    return this.has(file) ? readFileSync(this.pathOf(file), "utf8") : "";
  }

  say(text: string): Promise<void> {
    return this.#stream("agent_message_chunk", text);
  }

  think(text: string): Promise<void> {
    return this.#stream("agent_thought_chunk", text);
  }

  /** Shows the to-do list with the first `done` steps completed, and the next in progress. */
  plan(steps: string[], done: number): Promise<void> {
    return this.#update({
      sessionUpdate: "plan",
      entries: steps.map((content, index) => ({
        content,
        priority: "medium",
        status: index < done ? "completed" : index === done ? "in_progress" : "pending",
      })),
    });
  }

  async read(file: string): Promise<void> {
    const path = this.pathOf(file);
    const call = await this.#begin({ title: `Read ${file}`, kind: "read", locations: [{ path }], rawInput: { path } });
    await this.#finish(call, this.has(file), this.textOf(file));
  }

  async edit(file: string, oldText: string, newText: string): Promise<void> {
    const path = this.pathOf(file);
    const { toolCallId } = await this.#begin({
      title: `Edit ${file}`,
      kind: "edit",
      locations: [{ path }],
      rawInput: { path },
      content: [{ type: "diff", path, oldText, newText }],
    });
    await writeFile(path, newText);
    await this.#update({ sessionUpdate: "tool_call_update", toolCallId, status: "completed" });
  }

  /** Undefined if the person skips the question. */
  async ask(message: string, title: string, choices: Choice[]): Promise<Choice | undefined> {
    const { client, sessionId, signal } = this.#options;
    const oneOf = choices.map(({ label, description }) => ({ const: label, title: label, description }));
    const reply = await client.request(methods.client.elicitation.create, {
      sessionId,
      mode: "form",
      message,
      requestedSchema: { type: "object", properties: { choice: { type: "string", title, oneOf } } },
    });
    signal.throwIfAborted();
    return choices.find(({ label }) => CreateElicitationResponse.isAccept(reply) && reply.content?.choice === label);
  }

  /** Asks first. */
  async run(command: string): Promise<"passed" | "failed" | "denied"> {
    const { client, sessionId, folder, signal } = this.#options;
    const call = await this.#begin({ title: `Run ${command}`, kind: "execute", rawInput: { command } });
    const { outcome } = await client.request(methods.client.session.requestPermission, {
      sessionId,
      toolCall: call,
      options: [
        { optionId: "allow", name: "Allow", kind: "allow_once" },
        { optionId: "deny", name: "Deny", kind: "reject_once" },
      ],
    });
    signal.throwIfAborted();
    if (outcome.outcome !== "selected" || outcome.optionId !== "allow") {
      await this.#finish(call, false, "Permission was denied.");
      return "denied";
    }
    await this.#update({ sessionUpdate: "tool_call_update", toolCallId: call.toolCallId, status: "in_progress" });
    const { failed, all } = await execa(command, {
      shell: true,
      cwd: folder,
      stdin: "ignore",
      all: true,
      reject: false,
      cancelSignal: signal,
    });
    signal.throwIfAborted();
    await this.#finish(call, !failed, all);
    return failed ? "failed" : "passed";
  }

  async #begin(details: Omit<ToolCall, "toolCallId">): Promise<ToolCall> {
    const call: ToolCall = { toolCallId: randomUUID(), status: "pending", ...details };
    await this.#update({ sessionUpdate: "tool_call", ...call });
    await this.#pause(TOOL_MS);
    return call;
  }

  #finish({ toolCallId }: ToolCall, succeeded: boolean, text: string): Promise<void> {
    return this.#update({
      sessionUpdate: "tool_call_update",
      toolCallId,
      status: succeeded ? "completed" : "failed",
      content: [{ type: "content", content: { type: "text", text } }],
    });
  }

  async #stream(sessionUpdate: "agent_message_chunk" | "agent_thought_chunk", text: string): Promise<void> {
    for (const word of text.split(/(?<= )/)) {
      await this.#update({ sessionUpdate, content: { type: "text", text: word } });
      await this.#pause(WORD_MS);
    }
  }

  #update(update: SessionUpdate): Promise<void> {
    const { client, sessionId } = this.#options;
    return client.notify(methods.client.session.update, { sessionId, update });
  }

  #pause(ms: number): Promise<void> {
    return sleep(ms, undefined, { signal: this.#options.signal });
  }
}
