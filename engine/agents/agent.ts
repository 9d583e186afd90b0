import * as acp from "@agentclientprotocol/sdk/unstable";
import { version } from "../../package.json";
import { VibeError } from "../contract/errors.ts";
import type { AnswerContent } from "../contract/questions.ts";
import { formatDuration, listNames } from "../contract/wording.ts";
import type { LaunchPlan } from "../system/supervisor.ts";
import { TIMED_OUT, within } from "../system/wakeup.ts";
import { Connection } from "./connection.ts";
import { ModeKeeper } from "./mode-keeper.ts";
import { modelChoiceOf, type ModelChoice } from "./models.ts";
import type { SessionChoices } from "./modes.ts";
import { answersToList, questionInForm, questionInList, type Question } from "./questions.ts";
import { Refusal } from "./refusal.ts";
import { valueAt, type AgentEntry } from "./registry.ts";

const START_TIMEOUT_MS = 30_000;
/** Opening a conversation starts the project's MCP servers, and may replay a long history. */
const SESSION_TIMEOUT_MS = 120_000;
const CANCEL_DEADLINE_MS = 3000;
const STEERING_TIMEOUT_MS = 10_000;

const { session: sessionMethods } = acp.methods.agent;

/** `allow_always` is the agent's own standing permission, which Vibe can neither bound nor take back. */
export type Answer = "allow_once" | "allow_always" | "reject_once" | "cancel";

export interface PermissionRequest {
  call: acp.ToolCallUpdate;
  /** False if the only yes on offer is a standing one. */
  canAllowOnce: boolean;
}

/** A person's answers, or that they skipped the question, or that nobody could answer it. */
export type Reply = AnswerContent | "decline" | "cancel";

/** None of these may throw. */
export interface AgentCallbacks {
  /** Never called with history that the agent replays, nor with another conversation's words. */
  onUpdate(update: acp.SessionUpdate): void;
  /** Called only during a turn. `signal` aborts if the agent takes the question back. */
  onPermission(request: PermissionRequest, signal: AbortSignal): Promise<Answer>;
  /** Likewise. It is given no question if the agent's can't be read. */
  onQuestion?(question: Question | undefined, signal: AbortSignal): Promise<Reply>;
  /** For an agent that fetches messages between its tools. Each is one message. */
  onPull?(): Promise<acp.ContentBlock[][]>;
  /** Something for a person, which is no part of the reply. */
  onNotice?(message: string): void;
  /** A notification that is the agent's own, and no part of ACP. */
  onExtension?(notification: object): void;
  onSignOfLife?(): void;
  /** The agent has left the mode of `holdMode` and can't be put back, so its turn must be stopped. */
  onModeLost?(error: unknown): void;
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
  #takesSteering = false;
  #sessionId = "";
  #models: ModelChoice | undefined;
  #modes: ModeKeeper | undefined;
  /** Calls of other sessions, such as a subagent's, that asked for permission and so are in the log. */
  readonly #foreignCalls = new Set<string>();
  #turn: Promise<unknown> | undefined;
  #prompted = false;
  /** What the agent has said since it marked its turn as failed. */
  #errorText: string | undefined;

  constructor(options: AgentOptions) {
    const { entry, plan, uuid, callbacks } = options;
    this.#options = options;
    this.#connection = new Connection(entry, plan, uuid, {
      onSignOfLife: () => callbacks.onSignOfLife?.(),
      onUpdate: (update, sessionId) => this.#route(update, sessionId),
      onExtension: (notification, sessionId) => {
        if (this.#prompted && this.#isOwn(sessionId)) callbacks.onExtension?.(notification);
      },
      onPermission: (request, signal) => this.#decide(request, signal),
      onForm: async (request, signal) => {
        const reply = await this.#question(questionInForm(request), signal);
        return typeof reply === "string" ? { action: reply } : { action: "accept", content: reply };
      },
      onPull: async (sessionId) => {
        const messages = this.#turn && this.#isOwn(sessionId) ? await callbacks.onPull?.() : [];
        return { items: (messages ?? []).map((content) => ({ content })) };
      },
    });
  }

  get sessionId(): string {
    return this.#sessionId;
  }

  get models(): ModelChoice | undefined {
    return this.#models;
  }

  get isInTurn(): boolean {
    return this.#turn !== undefined;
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
        clientCapabilities: { auth: { terminal: true }, session: { notices: {} }, elicitation: { form: {} } },
      }),
    );
    if (reply.protocolVersion !== 1) {
      throw this.#connection.failure(`speaks ACP ${reply.protocolVersion}, not 1`, "Use another version of it.");
    }
    this.#capabilities = reply.agentCapabilities ?? {};
    this.#takesSteering = valueAt(reply, "_meta.steering.supported") === true;
  }

  async open(): Promise<void> {
    const reply = await this.#ask<acp.NewSessionResponse>(sessionMethods.new, SESSION_TIMEOUT_MS, (agent) =>
      agent.request(sessionMethods.new, this.#place()),
    );
    this.#enter(reply.sessionId, reply);
  }

  /**
   * Continues an earlier conversation. Gives the reason if the agent never will, and undefined if it did. An error that
   * may pass is thrown.
   */
  async reopen(sessionId: string): Promise<string | undefined> {
    const { sessionCapabilities, loadSession } = this.#capabilities;
    if (!sessionCapabilities?.resume && !loadSession) return `${this.#options.entry.name} can't reopen a conversation.`;
    const method = sessionCapabilities?.resume ? sessionMethods.resume : sessionMethods.load;
    const reply = await this.#ask(method, SESSION_TIMEOUT_MS, (agent) =>
      agent.request(method, { sessionId, ...this.#place() }),
    ).catch((error: unknown) => {
      if (error instanceof Refusal && error.isConversationGone) return error;
      throw error;
    });
    if (reply instanceof Refusal) return reply.message;
    this.#enter(sessionId, reply ?? {});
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

  /** Puts the agent in a mode, and back in it whenever it leaves. Call it before each turn: some forget theirs. */
  async holdMode(mode: string | undefined): Promise<void> {
    await this.#modes?.hold(mode);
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
        throw new Refusal(this.#options.entry, acp.RequestError.internalError(undefined, message));
      })
      .finally(() => {
        this.#turn = undefined;
      });
    this.#turn = turn;
    return turn;
  }

  /** Gives the agent a message inside its turn. False if it can't take one, or didn't. */
  async steer(prompt: acp.ContentBlock[]): Promise<boolean> {
    if (!this.#takesSteering || !this.#turn) return false;
    // Without this, an agent whose turn has just ended begins one that no request owns.
    const request = { sessionId: this.#sessionId, prompt, _meta: { steering: { idleBehavior: "promptRequired" } } };
    const asking = this.#ask("a message", STEERING_TIMEOUT_MS, (agent) => agent.request("_session/steering", request));
    return valueAt(await asking.catch(() => undefined), "outcome") === "injected";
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

  async #decide(request: acp.RequestPermissionRequest, signal: AbortSignal): Promise<acp.RequestPermissionResponse> {
    const { sessionId, toolCall: call, options: choices } = request;
    const { entry, callbacks } = this.#options;
    const listed = valueAt(call, entry.acp.questions_field);
    if (listed !== undefined) {
      const question = questionInList(listed);
      const reply = await this.#question(question, signal);
      if (!question || typeof reply === "string") return { outcome: outcomeOf(reply === "cancel" ? reply : "reject_once", choices) };
      const answered = { outcome: outcomeOf("allow_once", choices), answers: answersToList(question, reply) };
      return answered;
    }
    if (!this.#isOwn(sessionId)) this.#foreignCalls.add(call.toolCallId);
    const canAllowOnce = choices.some(({ kind }) => kind === "allow_once");
    const answer = this.#turn ? await callbacks.onPermission({ call, canAllowOnce }, signal) : "cancel";
    return { outcome: outcomeOf(answer, choices) };
  }

  async #question(question: Question | undefined, signal: AbortSignal): Promise<Reply> {
    return (this.#turn && (await this.#options.callbacks.onQuestion?.(question, signal))) || "cancel";
  }

  #isOwn(sessionId: unknown): boolean {
    return !sessionId || !this.#sessionId || sessionId === this.#sessionId;
  }

  #route(update: acp.SessionUpdate, sessionId: unknown): void {
    const { entry, callbacks } = this.#options;
    if (!this.#isOwn(sessionId)) {
      if ("toolCallId" in update && this.#foreignCalls.has(update.toolCallId)) callbacks.onUpdate(update);
    } else if (update.sessionUpdate === "notice") {
      callbacks.onNotice?.(`${entry.name} says: ${[update.title, update.description].filter(Boolean).join("\n")}`);
    } else if (!this.#modes?.take(update) && this.#prompted && !this.#takeAsError(update)) {
      callbacks.onUpdate(update);
    }
  }

  /** Some agents send an error as if it were their reply, and end the turn as usual. Only a mark tells them apart. */
  #takeAsError(update: acp.SessionUpdate): boolean {
    const mark = this.#options.entry.error_mark;
    if (mark && valueAt(update, mark.field) === mark.value) this.#errorText ??= "";
    if (this.#errorText === undefined || update.sessionUpdate !== "agent_message_chunk") return false;
    if (update.content.type === "text") this.#errorText += update.content.text;
    return true;
  }

  #place(): Pick<acp.NewSessionRequest, "cwd" | "mcpServers" | "_meta"> {
    const { plan, mcpServers = [], entry } = this.#options;
    return { cwd: plan.cwd, mcpServers, _meta: entry.acp.session_meta };
  }

  #enter(sessionId: string, session: SessionChoices): void {
    const { entry, callbacks } = this.#options;
    this.#sessionId = sessionId;
    this.#models = modelChoiceOf(session);
    this.#modes = new ModeKeeper(entry, session, {
      send: (mode, configId) =>
        this.#ask<object | null>("the choice of mode", SESSION_TIMEOUT_MS, (agent) =>
          configId
            ? agent.request(sessionMethods.setConfigOption, { sessionId, configId, value: mode })
            : agent.request(sessionMethods.setMode, { sessionId, modeId: mode }),
        ),
      onNotice: (message) => callbacks.onNotice?.(message),
      onLost: (error) => callbacks.onModeLost?.(error),
    });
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

/** Options are chosen by kind: their ids and their order differ between agents. Another kind would say something else. */
function outcomeOf(answer: Answer, options: acp.PermissionOption[]): acp.RequestPermissionOutcome {
  const option = options.find(({ kind }) => kind === answer);
  return option ? { outcome: "selected", optionId: option.optionId } : { outcome: "cancelled" };
}
