import type * as acp from "@agentclientprotocol/sdk/unstable";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, VibeError } from "../contract/errors.ts";
import { formatDuration } from "../contract/wording.ts";
import type { Child, Launcher } from "../system/launcher.ts";
import { Supervised, type LaunchPlan } from "../system/supervisor.ts";
import { TIMED_OUT, within } from "../system/wakeup.ts";
import type { ClientHandlers } from "./client.ts";
import { Refusal } from "./refusal.ts";
import type { AgentEntry } from "./registry.ts";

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

/** ACP over the stdio of one supervised process. */
export class Connection {
  readonly process: Child;
  readonly #acp: Promise<acp.ClientConnection>;
  readonly #launch: Launch;
  #stderr = "";
  #heard = 0;
  #isClosed = false;

  constructor(launch: Launch, handlers: ClientHandlers) {
    const { entry, plan, uuid, start } = launch;
    this.#launch = launch;
    this.process = start?.(plan, uuid) ?? new Supervised(plan, uuid, { stdio: "pipe" });
    this.process.pipes.stderr.setEncoding("utf8").on("data", (text: string) => {
      this.#stderr = (this.#stderr + text).slice(-STDERR_TAIL_CHARS);
    });
    // The SDK takes as long to load as an agent takes to start, so the two go on side by side.
    this.#acp = import("./client.ts").then(({ connect }) => {
      const onSignOfLife = (): void => {
        this.#heard += 1;
        handlers.onSignOfLife();
      };
      const connection = connect(entry, this.process.pipes, { ...handlers, onSignOfLife });
      connection.signal.addEventListener("abort", () => (this.#isClosed = true));
      // A command that the agent started can hold the pipe open after the agent has died.
      void this.process.exited.then(() => within(LAST_WORDS_MS, connection.closed)).then(() => connection.close());
      return connection;
    });
    // Each request reports it.
    this.#acp.catch(() => {});
  }

  get isOpen(): boolean {
    return this.process.isRunning && !this.#isClosed;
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
    const { agent } = await this.#acp;
    try {
      return await send(agent);
    } catch (error) {
      const { RequestError } = await import("./client.ts");
      if (error instanceof RequestError) throw new Refusal(this.#launch.entry, error);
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
    (await this.#acp.catch(() => undefined))?.close();
  }
}
