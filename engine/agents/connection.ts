import * as acp from "@agentclientprotocol/sdk/unstable";
import { Readable, Writable } from "node:stream";
import { messageOf, VibeError } from "../contract/errors.ts";
import { Supervised, type LaunchPlan } from "../system/supervisor.ts";
import { TIMED_OUT, within } from "../system/wakeup.ts";
import { Refusal } from "./refusal.ts";

const STDERR_TAIL_CHARS = 2000;
/** How far apart a process's exit and the end of its output can be. */
const LAST_WORDS_MS = 1000;

/** The SDK prints an error for an update of a kind that is newer than itself, so it is given only these. */
const USED_UPDATES = new Set<unknown>([
  "agent_message_chunk",
  "agent_thought_chunk",
  "tool_call",
  "tool_call_update",
  "plan",
  "usage_update",
  "session_info_update",
] satisfies acp.SessionUpdate["sessionUpdate"][]);

export interface ClientHandlers {
  onUpdate(notification: acp.SessionNotification): void;
  onPermission(request: acp.RequestPermissionRequest, signal: AbortSignal): Promise<acp.RequestPermissionResponse>;
}

/** ACP over the stdio of one supervised process. */
export class Connection {
  readonly process: Supervised;
  readonly #name: string;
  readonly #acp: acp.ClientConnection;
  #stderr = "";

  constructor(name: string, plan: LaunchPlan, uuid: string, handlers: ClientHandlers) {
    this.#name = name;
    this.process = new Supervised(plan, uuid, { stdio: "pipe" });
    const { stdin, stdout, stderr } = this.process.pipes;
    stderr.setEncoding("utf8").on("data", (text: string) => {
      this.#stderr = (this.#stderr + text).slice(-STDERR_TAIL_CHARS);
    });
    const stream = acp.ndJsonStream(Writable.toWeb(stdin), Readable.toWeb(stdout) as ReadableStream<Uint8Array>);
    this.#acp = acp
      .client({ name: "vibe" })
      .onNotification(acp.methods.client.session.update, ({ params }) => handlers.onUpdate(params))
      .onRequest(acp.methods.client.session.requestPermission, ({ params, signal }) =>
        handlers.onPermission(params, signal),
      )
      .connect({ ...stream, readable: stream.readable.pipeThrough(dropUnusedUpdates()) });
    // A command that the agent started can hold the pipe open after the agent has died.
    void this.process.exited.then(() => within(LAST_WORDS_MS, this.#acp.closed)).then(() => this.#acp.close());
  }

  /** Rejects with a `Refusal` if the agent answers with an error, and with `agent_failed` if it dies instead. */
  async request<Result>(send: (agent: acp.ClientContext) => Promise<Result>): Promise<Result> {
    try {
      return await send(this.#acp.agent);
    } catch (error) {
      if (error instanceof acp.RequestError) throw new Refusal(this.#name, error);
      const exit = await within(LAST_WORDS_MS, this.process.exited);
      throw this.failure(exit === TIMED_OUT ? `broke its connection (${messageOf(error)})` : exit.description);
    }
  }

  /** @param what Completes "The agent …". */
  failure(what: string, advice = "Resume the run to try again."): VibeError {
    const stderr = this.#stderr.trim();
    const output = stderr ? ` Its last output:\n${stderr}` : "";
    return new VibeError("agent_failed", `${this.#name} ${what}. ${advice}${output}`);
  }

  async close(): Promise<void> {
    await this.process.stop();
    this.#acp.close();
  }
}

function dropUnusedUpdates(): TransformStream<acp.AnyMessage, acp.AnyMessage> {
  return new TransformStream({
    transform(message, controller) {
      const { method, params } = Object(message) as { method?: unknown; params?: Partial<acp.SessionNotification> };
      if (method !== acp.methods.client.session.update || USED_UPDATES.has(params?.update?.sessionUpdate)) {
        controller.enqueue(message);
      }
    },
  });
}
