import * as acp from "@agentclientprotocol/sdk/unstable";
import { version } from "../../package.json";
import { VibeError } from "../contract/errors.ts";
import { formatDuration, listNames } from "../contract/wording.ts";
import type { LaunchPlan } from "../system/supervisor.ts";
import { TIMED_OUT, within } from "../system/wakeup.ts";
import { Connection } from "./connection.ts";
import { modelChoiceOf, type ModelChoice } from "./models.ts";
import { Refusal } from "./refusal.ts";
import { valueAt, type AgentEntry } from "./registry.ts";

const START_TIMEOUT_MS = 30_000;
/** Opening a conversation starts the project's MCP servers, and may replay a long history. */
const SESSION_TIMEOUT_MS = 120_000;
const CANCEL_DEADLINE_MS = 3000;

const { session: sessionMethods } = acp.methods.agent;

export type Answer = "allow" | "deny" | "cancel";

export interface AgentCallbacks {
  /** Never called with history that the agent replays. Must not throw. */
  onUpdate(update: acp.SessionUpdate): void;
  /** Called only during a turn. `signal` aborts if the agent takes the question back. */
  onPermission(call: acp.ToolCallUpdate, signal: AbortSignal): Promise<Answer>;
}

export interface AgentOptions {
  entry: AgentEntry;
  plan: LaunchPlan;
  /** The run's. */
  uuid: string;
  /** Given to the agent with each conversation. */
  mcpServers?: acp.McpServer[];
  callbacks: AgentCallbacks;
  /** Ends any wait for the agent to start. */
  signal: AbortSignal;
}

/**
 * One agent process, with one conversation. Call `initialize`, then `open` or `reopen`, then `prompt` as often as
 * needed, and always `shutdown`. It is never restarted: once it has died, every call rejects with `agent_failed`.
 */
export class Agent {
  readonly #options: AgentOptions;
  readonly #connection: Connection;
  #capabilities: acp.AgentCapabilities = {};
  #sessionId = "";
  #models: ModelChoice | undefined;
  #turn: Promise<unknown> | undefined;
  #prompted = false;
  /** What the agent has said since it marked its turn as failed. */
  #errorText: string | undefined;

  constructor(options: AgentOptions) {
    const { entry, plan, uuid, callbacks } = options;
    this.#options = options;
    this.#connection = new Connection(entry.name, plan, uuid, {
      onUpdate: (update) => {
        if (this.#prompted && !this.#takeAsError(update)) callbacks.onUpdate(update);
      },
      onPermission: async ({ toolCall, options: choices }, signal) => ({
        outcome: outcomeOf(this.#turn ? await callbacks.onPermission(toolCall, signal) : "cancel", choices),
      }),
    });
  }

  get sessionId(): string {
    return this.#sessionId;
  }

  get models(): ModelChoice | undefined {
    return this.#models;
  }

  get takesImages(): boolean {
    return this.#capabilities.promptCapabilities?.image ?? false;
  }

  async initialize(): Promise<void> {
    const timeoutMs = this.#options.entry.acp.start_timeout_ms ?? START_TIMEOUT_MS;
    const reply = await this.#ask("initialize", timeoutMs, (agent) =>
      agent.request(acp.methods.agent.initialize, {
        protocolVersion: 1,
        clientInfo: { name: "vibe", version },
        // Agents use their own tools for files and commands. Some work worse when offered the client's.
        clientCapabilities: { auth: { terminal: true } },
      }),
    );
    if (reply.protocolVersion !== 1) {
      throw this.#connection.failure(`speaks ACP ${reply.protocolVersion}, not 1`, "Use another version of it.");
    }
    this.#capabilities = reply.agentCapabilities ?? {};
  }

  async open(): Promise<void> {
    const reply = await this.#ask<acp.NewSessionResponse>(sessionMethods.new, SESSION_TIMEOUT_MS, (agent) =>
      agent.request(sessionMethods.new, this.#place()),
    );
    await this.#enter(reply.sessionId, reply);
  }

  /** Continues an earlier conversation. Gives the reason if the agent can't, and undefined if it did. */
  async reopen(sessionId: string): Promise<string | undefined> {
    const { sessionCapabilities, loadSession } = this.#capabilities;
    if (!sessionCapabilities?.resume && !loadSession) return `${this.#options.entry.name} can't reopen a conversation.`;
    const method = sessionCapabilities?.resume ? sessionMethods.resume : sessionMethods.load;
    const reply = await this.#ask(method, SESSION_TIMEOUT_MS, (agent) =>
      agent.request(method, { sessionId, ...this.#place() }),
    ).catch((error: unknown) => {
      // A lapsed login says nothing about the conversation, so its id must be kept.
      if (error instanceof Refusal && error.kind === "other") return error;
      throw error;
    });
    if (reply instanceof Refusal) return reply.message;
    await this.#enter(sessionId, reply ?? {});
    return undefined;
  }

  /** @param wanted A model's id or name. */
  async chooseModel(wanted: string): Promise<void> {
    const { name: agentName } = this.#options.entry;
    const choice = this.#models;
    const matches = (text: string): boolean => text.toLowerCase() === wanted.toLowerCase();
    const model = choice?.models.find(({ id }) => matches(id)) ?? choice?.models.find(({ name }) => matches(name));
    if (!choice || !model) {
      const offered = choice
        ? `It offers ${listNames(
            choice.models.map(({ id }) => id),
            30,
          )}.`
        : "It offers no choice.";
      throw new VibeError("invalid_input", `${agentName} has no model "${wanted}". ${offered}`);
    }
    const { configId } = choice;
    const sessionId = this.#sessionId;
    await this.#ask("the choice of model", SESSION_TIMEOUT_MS, (agent) =>
      configId
        ? agent.request(sessionMethods.setConfigOption, { sessionId, configId, value: model.id })
        : agent.request("session/set_model", { sessionId, modelId: model.id }),
    );
    this.#models = { ...choice, current: model.id };
  }

  /** Resolves when the turn ends, however long that takes. */
  prompt(prompt: acp.ContentBlock[]): Promise<acp.PromptResponse> {
    this.#prompted = true;
    this.#errorText = undefined;
    const turn = this.#connection
      .request((agent) => agent.request(sessionMethods.prompt, { sessionId: this.#sessionId, prompt }))
      .then((response) => {
        if (this.#errorText === undefined) return response;
        const message = this.#errorText || "The turn failed.";
        throw new Refusal(this.#options.entry.name, acp.RequestError.internalError(undefined, message));
      })
      .finally(() => {
        this.#turn = undefined;
      });
    this.#turn = turn;
    return turn;
  }

  /** Asks the agent to end its turn, and waits until it has or the deadline has passed. */
  async cancel(): Promise<void> {
    const turn = this.#turn;
    if (!turn) return;
    const sessionId = this.#sessionId;
    const sent = this.#connection.request((agent) => agent.notify(sessionMethods.cancel, { sessionId }));
    await within(CANCEL_DEADLINE_MS, Promise.allSettled([sent, turn]));
  }

  /** Resolves once the agent and all that it started are gone. */
  async shutdown(): Promise<void> {
    if (this.#turn) this.#connection.process.survey();
    await this.cancel();
    await this.#connection.close();
  }

  /** Some agents send an error as if it were their reply, and end the turn as usual. Only a mark tells them apart. */
  #takeAsError(update: acp.SessionUpdate): boolean {
    const mark = this.#options.entry.error_mark;
    if (mark && valueAt(update, mark.field) === mark.value) this.#errorText ??= "";
    if (this.#errorText === undefined || update.sessionUpdate !== "agent_message_chunk") return false;
    if (update.content.type === "text") this.#errorText += update.content.text;
    return true;
  }

  #place(): Pick<acp.NewSessionRequest, "cwd" | "mcpServers"> {
    return { cwd: this.#options.plan.cwd, mcpServers: this.#options.mcpServers ?? [] };
  }

  /** Some agents forget their mode when a conversation is reopened, so it is set every time. */
  async #enter(sessionId: string, session: Pick<acp.NewSessionResponse, "configOptions">): Promise<void> {
    this.#sessionId = sessionId;
    this.#models = modelChoiceOf(session);
    const modeId = this.#options.entry.acp.ask_mode;
    if (!modeId) return;
    await this.#ask(sessionMethods.setMode, SESSION_TIMEOUT_MS, (agent) =>
      agent.request(sessionMethods.setMode, { sessionId, modeId }),
    );
  }

  async #ask<Result>(
    what: string,
    timeoutMs: number,
    send: (agent: acp.ClientContext) => Promise<Result>,
  ): Promise<Result> {
    const reply = await within(timeoutMs, this.#connection.request(send), this.#options.signal);
    if (reply !== TIMED_OUT) return reply;
    const advice = `Check that "${this.#options.plan.command}" speaks ACP, then try again.`;
    throw this.#connection.failure(`did not answer ${what} within ${formatDuration(timeoutMs)}`, advice);
  }
}

/** Options are chosen by kind: their ids and their order differ between agents. */
function outcomeOf(answer: Answer, options: acp.PermissionOption[]): acp.RequestPermissionOutcome {
  const kinds = { allow: ["allow_once", "allow_always"], deny: ["reject_once", "reject_always"], cancel: [] }[answer];
  const [option] = kinds.flatMap((kind) => options.filter((candidate) => candidate.kind === kind));
  return option ? { outcome: "selected", optionId: option.optionId } : { outcome: "cancelled" };
}
