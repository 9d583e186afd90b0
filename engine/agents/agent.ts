import type * as acp from "@agentclientprotocol/sdk/unstable";
import { z } from "zod";
import type { SlashCommand } from "../contract/offers.ts";
import type { Launcher, Offspring } from "../system/launcher.ts";
import type { LaunchPlan } from "../system/supervisor.ts";
import { within } from "../system/wakeup.ts";
import { Connection } from "./connection.ts";
import { greet, type Greeting } from "./greeting.ts";
import { ModeKeeper } from "./mode-keeper.ts";
import type { SessionChoices } from "./modes.ts";
import { Options } from "./options.ts";
import { INTERNAL_ERROR, Refusal } from "./refusal.ts";
import { valueAt, type AgentEntry } from "./registry.ts";
import { answerForm, answerPermission, type RequestCallbacks } from "./requests.ts";

const CANCEL_DEADLINE_MS = 3000;
const QUIET_MS = 300;
const STEERING_TIMEOUT_MS = 10_000;
/** A person may be finding their password meanwhile. */
const SIGN_IN_TIMEOUT_MS = 10 * 60_000;

const SessionPage = z.object({
  sessions: z.array(
    z.object({ sessionId: z.string(), cwd: z.string(), title: z.string().nullish(), updatedAt: z.string().nullish() }),
  ),
  nextCursor: z.string().nullish(),
});

/** None of these may throw. */
export interface AgentCallbacks extends RequestCallbacks {
  /** Never called with history that the agent replays, nor with another conversation's words. */
  onUpdate?(update: acp.SessionUpdate): void;
  /** What comes before the first prompt, such as that history. */
  onReplay?(update: acp.SessionUpdate): void;
  /** Each list replaces the last. */
  onCommands?(commands: SlashCommand[]): void;
  /** The agent has changed its options by itself. */
  onOptions?(): void;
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
  /** By default it is a child of this process. */
  start?: Launcher["start"];
  /** Given to the agent with each conversation. */
  mcpServers?: acp.McpServer[];
  callbacks: AgentCallbacks;
  /** Gives the signal that ends a wait for the agent's answer. An agent can outlast any one signal. */
  signal: () => AbortSignal;
}

/**
 * One agent process, with one conversation. Call `initialize`, then `open` or `takeUp`, then `prompt` as often as
 * needed, and always `shutdown`. It is never restarted: once it has died, every call rejects with `agent_failed`.
 */
export class Agent {
  readonly options: Options;
  readonly #setup: AgentOptions;
  readonly #connection: Connection;
  #greeting: Greeting | undefined;
  #sessionId = "";
  #modes: ModeKeeper | undefined;
  /** Calls of other sessions, such as a subagent's, that asked for permission and so are in the log. */
  readonly #foreignCalls = new Set<string>();
  #turn: Promise<unknown> | undefined;
  #prompted = false;
  /** What the agent has said since it marked its turn as failed. */
  #errorText: string | undefined;

  constructor(setup: AgentOptions) {
    const { entry, callbacks } = setup;
    this.#setup = setup;
    const inTurn = (): RequestCallbacks => (this.#turn ? callbacks : {});
    this.#connection = new Connection(setup, {
      onSignOfLife: () => callbacks.onSignOfLife?.(),
      onUpdate: (update, sessionId) => this.#route(update, sessionId),
      onExtension: (notification, sessionId) => {
        if (this.#prompted && this.#isOwn(sessionId)) callbacks.onExtension?.(notification);
      },
      onPermission: (request, signal) => {
        if (!this.#isOwn(request.sessionId)) this.#foreignCalls.add(request.toolCall.toolCallId);
        return answerPermission(entry, request, inTurn(), signal);
      },
      onForm: (request, signal) => answerForm(request, inTurn(), signal),
      onPull: async (sessionId) => {
        const messages = this.#turn && this.#isOwn(sessionId) ? await callbacks.onPull?.() : [];
        return { items: (messages ?? []).map((content) => ({ content })) };
      },
    });
    this.options = new Options(entry, (what, method, params) =>
      this.#connection.ask(what, method, { sessionId: this.#sessionId, ...params }),
    );
  }

  get sessionId(): string {
    return this.#sessionId;
  }

  get greeting(): Greeting {
    if (!this.#greeting) throw new Error("The agent is not initialized.");
    return this.#greeting;
  }

  get isInTurn(): boolean {
    return this.#turn !== undefined;
  }

  get isAlive(): boolean {
    return this.#connection.isOpen;
  }

  async initialize(): Promise<Greeting> {
    return (this.#greeting = await greet(this.#setup.entry, this.#connection));
  }

  async signIn(methodId: string, timeoutMs = SIGN_IN_TIMEOUT_MS): Promise<void> {
    await this.#connection.ask("the sign-in", "authenticate", { methodId }, timeoutMs);
  }

  async open(): Promise<void> {
    const reply = await this.#connection.ask<acp.NewSessionResponse>("session/new", "session/new", this.#place());
    this.#enter(reply.sessionId, reply);
  }

  /**
   * Takes up an earlier conversation: a copy of it, itself, or itself with its history replayed. Gives the reason if the
   * agent never will, and undefined if it did. An error that may pass is thrown.
   */
  async takeUp(way: "fork" | "reopen" | "load", sessionId: string): Promise<string | undefined> {
    const { can } = this.greeting;
    const verb = way === "reopen" ? (can.resume ? "resume" : "load") : way;
    if (!can[verb]) return `${this.#setup.entry.name} can't ${way} a conversation.`;
    const method = `session/${verb}`;
    try {
      const reply = await this.#connection.ask<Partial<acp.NewSessionResponse> | null>(method, method, {
        sessionId,
        ...this.#place(),
      });
      this.#enter((verb === "fork" && reply?.sessionId) || sessionId, reply ?? {});
      return undefined;
    } catch (error) {
      if (error instanceof Refusal && error.isConversationGone) return error.message;
      throw error;
    }
  }

  /** The sessions that it has for a folder, up to about `most`. */
  async listSessions(cwd: string, most: number): Promise<z.infer<typeof SessionPage>["sessions"]> {
    const sessions = [];
    let cursor: string | undefined;
    do {
      const page = SessionPage.parse(await this.#connection.ask("session/list", "session/list", { cwd, cursor }));
      sessions.push(...page.sessions);
      cursor = (page.sessions.length > 0 && page.nextCursor) || undefined;
    } while (cursor && sessions.length < most);
    return sessions;
  }

  /** Resolves once the agent has sent nothing for a moment. */
  catchUp(): Promise<void> {
    return this.#connection.quiet(QUIET_MS);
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
      .request((agent) => agent.request("session/prompt", { sessionId: this.#sessionId, prompt }))
      .then((response) => {
        if (this.#errorText === undefined) return response;
        const message = this.#errorText || "The turn failed.";
        throw new Refusal(this.#setup.entry, {
          code: INTERNAL_ERROR,
          message: `Internal error: ${message}`,
          data: undefined,
        });
      })
      .finally(() => {
        this.#turn = undefined;
      });
    this.#turn = turn;
    return turn;
  }

  /** Gives the agent a message inside its turn. False if it can't take one, or didn't. */
  async steer(prompt: acp.ContentBlock[]): Promise<boolean> {
    if (!this.greeting.can.steer || !this.#turn) return false;
    // Without this, an agent whose turn has just ended begins one that no request owns.
    const request = { sessionId: this.#sessionId, prompt, _meta: { steering: { idleBehavior: "promptRequired" } } };
    const asking = this.#connection.ask("a message", "_session/steering", request, STEERING_TIMEOUT_MS);
    return valueAt(await asking.catch(() => undefined), "outcome") === "injected";
  }

  /** Asks the agent to end its turn, and waits until it has or the deadline has passed. */
  async cancel(): Promise<void> {
    const turn = this.#turn;
    if (!turn) return;
    const sessionId = this.#sessionId;
    await this.#connection.process.survey?.();
    const sent = this.#connection.request((agent) => agent.notify("session/cancel", { sessionId }));
    await within(CANCEL_DEADLINE_MS, Promise.allSettled([sent, turn]));
  }

  /** The live processes that it has started: all of them, or those that it no longer looks after. */
  offspring(which: "all" | "strays"): Promise<Offspring[]> {
    return this.#connection.process.offspring(which);
  }

  /** Ends what the agent started and no longer looks after. */
  stopStrays(): Promise<void> {
    return this.#connection.process.stopStrays();
  }

  /** Resolves once the agent and all that it started are gone. */
  async shutdown(): Promise<void> {
    await this.cancel();
    await this.#connection.close();
  }

  #isOwn(sessionId: unknown): boolean {
    return !sessionId || !this.#sessionId || sessionId === this.#sessionId;
  }

  #route(update: acp.SessionUpdate, sessionId: unknown): void {
    const { entry, callbacks } = this.#setup;
    if (!this.#isOwn(sessionId)) {
      if ("toolCallId" in update && this.#foreignCalls.has(update.toolCallId)) callbacks.onUpdate?.(update);
      return;
    }
    if (update.sessionUpdate === "config_option_update" && this.#sessionId) {
      this.options.take(update);
      if (this.#prompted) callbacks.onOptions?.();
    }
    if (update.sessionUpdate === "notice") {
      callbacks.onNotice?.(`${entry.name} says: ${[update.title, update.description].filter(Boolean).join("\n")}`);
    } else if (update.sessionUpdate === "available_commands_update") {
      const offered = update.availableCommands.filter(({ name }) => !entry.acp.hidden_commands?.includes(name));
      callbacks.onCommands?.(
        offered.map(({ name, description, input }) => ({
          name,
          description: description ?? "",
          hint: input?.hint || undefined,
        })),
      );
    } else if (!this.#modes?.take(update)) {
      if (!this.#prompted) callbacks.onReplay?.(update);
      else if (!this.#takeAsError(update)) callbacks.onUpdate?.(update);
    }
  }

  /** Some agents send an error as if it were their reply, and end the turn as usual. Only a mark tells them apart. */
  #takeAsError(update: acp.SessionUpdate): boolean {
    const mark = this.#setup.entry.error_mark;
    if (mark && valueAt(update, mark.field) === mark.value) this.#errorText ??= "";
    if (this.#errorText === undefined || update.sessionUpdate !== "agent_message_chunk") return false;
    if (update.content.type === "text") this.#errorText += update.content.text;
    return true;
  }

  #place(): Pick<acp.NewSessionRequest, "cwd" | "mcpServers" | "_meta"> {
    const { plan, mcpServers = [], entry } = this.#setup;
    return { cwd: plan.cwd, mcpServers, _meta: entry.acp.session_meta };
  }

  #enter(sessionId: string, session: SessionChoices): void {
    const { entry, callbacks } = this.#setup;
    this.#sessionId = sessionId;
    this.options.take(session);
    this.#modes = new ModeKeeper(entry, session, {
      send: (mode, configId) =>
        configId
          ? this.#connection.ask("the choice of mode", "session/set_config_option", {
              sessionId,
              configId,
              value: mode,
            })
          : this.#connection.ask("the choice of mode", "session/set_mode", { sessionId, modeId: mode }),
      onNotice: (message) => callbacks.onNotice?.(message),
      onLost: (error) => callbacks.onModeLost?.(error),
    });
  }
}
