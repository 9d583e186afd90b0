import * as acp from "@agentclientprotocol/sdk/unstable";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, VibeError } from "../contract/errors.ts";
import { formatDuration } from "../contract/wording.ts";
import type { Child, Launcher } from "../system/launcher.ts";
import { Supervised, type LaunchPlan } from "../system/supervisor.ts";
import { TIMED_OUT, within } from "../system/wakeup.ts";
import { messageStream } from "./message-stream.ts";
import { Refusal } from "./refusal.ts";
import { valueAt, type AgentEntry } from "./registry.ts";
import { readUpdate } from "./update.ts";

const STDERR_TAIL_CHARS = 2000;
/** How far apart a process's exit and the end of its output can be. */
const LAST_WORDS_MS = 1000;
/** Opening a conversation starts the project's MCP servers, and may replay a long history. */
const ANSWER_TIMEOUT_MS = 120_000;

interface Launch {
  entry: AgentEntry;
  plan: LaunchPlan;
  uuid: string;
  start?: Launcher["start"];
  signal: () => AbortSignal;
}

export interface ClientHandlers {
  /** Any message at all. */
  onSignOfLife: () => void;
  onUpdate: (update: acp.SessionUpdate, sessionId: unknown) => void;
  /** A notification that is the agent's own, and no part of ACP. */
  onExtension: (notification: object, sessionId: unknown) => void;
  onPermission(request: acp.RequestPermissionRequest, signal: AbortSignal): Promise<acp.RequestPermissionResponse>;
  onForm(request: unknown, signal: AbortSignal): Promise<acp.CreateElicitationResponse>;
  /** The agent asks, by the method that its entry names, for what a person has said since its turn began. */
  onPull(sessionId: unknown): Promise<object>;
}

/** ACP over the stdio of one supervised process. */
export class Connection {
  readonly process: Child;
  readonly #acp: acp.ClientConnection;
  readonly #launch: Launch;
  #stderr = "";
  #heard = 0;

  constructor(launch: Launch, handlers: ClientHandlers) {
    const { entry, plan, uuid, start } = launch;
    this.#launch = launch;
    this.process = start?.(plan, uuid) ?? new Supervised(plan, uuid, { stdio: "pipe" });
    const { stdin, stdout, stderr } = this.process.pipes;
    stderr.setEncoding("utf8").on("data", (text: string) => {
      this.#stderr = (this.#stderr + text).slice(-STDERR_TAIL_CHARS);
    });
    const client = acp
      .client({ name: "vibe" })
      .onRequest(acp.methods.client.session.requestPermission, ({ params, signal }) =>
        handlers.onPermission(params, signal),
      )
      .onRequest(acp.methods.client.elicitation.create, ({ params, signal }) => handlers.onForm(params, signal));
    const { pulls_messages: pull } = entry.acp;
    if (pull)
      client.onRequest(
        pull,
        (params) => valueAt(params, "sessionId"),
        ({ params }) => handlers.onPull(params),
      );
    this.#acp = client.connect(
      messageStream(stdin, stdout, (message) => {
        this.#heard += 1;
        return takeNotification(message, handlers);
      }),
    );
    // A command that the agent started can hold the pipe open after the agent has died.
    void this.process.exited.then(() => within(LAST_WORDS_MS, this.#acp.closed)).then(() => this.#acp.close());
  }

  get isOpen(): boolean {
    return this.process.isRunning && !this.#acp.signal.aborted;
  }

  /**
   * As `request`, for one that must be answered in time.
   *
   * @param what Names it in an error.
   */
  async ask<Result = unknown>(
    what: string,
    method: string,
    params: object,
    timeoutMs = ANSWER_TIMEOUT_MS,
  ): Promise<Result> {
    const { plan, signal } = this.#launch;
    const reply = await within(
      timeoutMs,
      this.request((agent) => agent.request<Result>(method, params)),
      signal(),
    );
    if (reply !== TIMED_OUT) return reply;
    throw this.failure(
      `did not answer ${what} within ${formatDuration(timeoutMs)}`,
      `Check that "${plan.command}" speaks ACP, then try again.`,
    );
  }

  /** Rejects with a `Refusal` if the agent answers with an error, and with `agent_failed` if it dies instead. */
  async request<Result>(send: (agent: acp.ClientContext) => Promise<Result>): Promise<Result> {
    try {
      return await send(this.#acp.agent);
    } catch (error) {
      if (error instanceof acp.RequestError) throw new Refusal(this.#launch.entry, error);
      const exit = await within(LAST_WORDS_MS, this.process.exited);
      throw this.failure(exit === TIMED_OUT ? `broke its connection (${messageOf(error)})` : exit.description);
    }
  }

  /** Resolves once no message has come for this long. */
  async quiet(ms: number): Promise<void> {
    for (let before = -1; before !== this.#heard;) {
      before = this.#heard;
      await sleep(ms, undefined, { signal: this.#launch.signal() });
    }
  }

  /** @param what Completes "The agent …". */
  failure(what: string, advice = "Try again once the cause is cleared."): VibeError {
    const stderr = this.#stderr.trim();
    const output = stderr ? ` Its last output:\n${stderr}` : "";
    return new VibeError("agent_failed", `${this.#launch.entry.name} ${what}. ${advice}${output}`);
  }

  async close(): Promise<void> {
    await this.process.stop();
    this.#acp.close();
  }
}

/** True for a session update or a notification of the agent's own, which the SDK then never sees. */
function takeNotification(message: object, { onSignOfLife, onUpdate, onExtension }: ClientHandlers): boolean {
  const { method, params } = message as { method?: unknown; params?: { sessionId?: unknown; update?: unknown } };
  onSignOfLife();
  if (typeof method === "string" && method.startsWith("_") && !("id" in message)) {
    onExtension(message, params?.sessionId);
    return true;
  }
  if (method !== acp.methods.client.session.update) return false;
  const update = readUpdate(params?.update);
  if (update) onUpdate(update, params?.sessionId);
  return true;
}
