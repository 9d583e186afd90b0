import { VibeError } from "../contract/errors.ts";
import type { Envelope } from "../contract/events.ts";
import { AGENT_HEADER, CLIENT_HEADER, PairingCode } from "../contract/http.ts";
import { lenient } from "../contract/lenient.ts";
import type { Input, OperationName, Output } from "../contract/operations.ts";
import type { FeedUpdate, Seam } from "../contract/seam.ts";
import type { WatchTarget } from "../contract/service-operations.ts";
import type { ScreenUpdate } from "../contract/services.ts";
import { readEvents } from "./read-events.ts";
import { jsonOf, requestFor, runPath, screenPath, send, unreachable, type Endpoint } from "./requests.ts";

const FIRST_RETRY_MS = 100;
const LAST_RETRY_MS = 2000;

/** How the latest request or stream fared. `unauthorized` usually means that the server has restarted. */
export type ConnectionState = "connecting" | "connected" | "disconnected" | "unauthorized";

export interface ClientOptions {
  /** A function is asked before every request, so it can follow a server that restarts. Undefined means none is up. */
  endpoint: Endpoint | (() => Endpoint | undefined);
  /** The interface, as its decisions are to name it. The default is `api`. */
  name?: string;
  onStateChange?: (state: ConnectionState) => void;
}

/**
 * A project's seam over HTTP. Its streams outlast the server: they reconnect from where they were until their signal
 * aborts. A call is sent once and never repeated, because it may have been applied.
 */
export class VibeClient implements Seam {
  readonly #options: ClientOptions;
  #state: ConnectionState = "connecting";
  #isPaused = false;
  /** Aborted, and replaced, at each pause and resume. */
  #switched = new AbortController();

  constructor(options: ClientOptions) {
    this.#options = options;
  }

  get state(): ConnectionState {
    return this.#state;
  }

  async call<Name extends OperationName>(name: Name, input: Input<Name>): Promise<Output<Name>> {
    const { path, ...init } = requestFor(name, input);
    return (await jsonOf(await this.#send(path, init))) as Output<Name>;
  }

  async *subscribe(run: string, after: number, signal: AbortSignal): AsyncGenerator<Envelope[]> {
    const path = `${runPath(run)}/stream`;
    let cursor = after;
    for await (const { batch } of this.#follow<Envelope>(() => `${path}?after=${cursor}`, signal)) {
      cursor = batch.at(-1)?.seq ?? cursor;
      yield batch;
    }
  }

  async *feed(signal: AbortSignal): AsyncGenerator<FeedUpdate> {
    const known = new Set<string>();
    for await (const { batch, isFirst } of this.#follow<FeedUpdate>(() => "/stream", signal)) {
      for (const [index, update] of batch.entries()) {
        // A connection begins with every run, so any other went away while there was no connection.
        const gone = isFirst && index === 0 ? [...known].filter((id) => !update.runs.some((run) => run.id === id)) : [];
        const removed = [...update.removed, ...gone];
        for (const { id } of update.runs) known.add(id);
        for (const id of removed) known.delete(id);
        yield { ...update, removed };
      }
    }
  }

  async *watch(target: WatchTarget, signal: AbortSignal): AsyncGenerator<ScreenUpdate> {
    const path = screenPath(target);
    let hasBegun = false;
    try {
      for await (const { batch } of this.#follow<ScreenUpdate>(() => path, signal)) {
        hasBegun = true;
        yield* batch;
      }
    } catch (error) {
      // A shell's stream ends with it, and the next connection finds it gone.
      if (!hasBegun || VibeError.from(error).code !== "not_found") throw error;
    }
  }

  /** Makes a code that pairs one browser with this project. */
  async pairingCode(): Promise<PairingCode> {
    return lenient(PairingCode).parse(await jsonOf(await this.#send("/pairing-codes", { method: "POST" })));
  }

  /** While paused, the streams hold no connection. They catch up afterwards. */
  setPaused(isPaused: boolean): void {
    this.#isPaused = isPaused;
    this.#switched.abort();
    this.#switched = new AbortController();
  }

  /** Reads one connection after another. `isFirst` marks the first batch of each. */
  async *#follow<Data>(path: () => string, signal: AbortSignal): AsyncGenerator<{ batch: Data[]; isFirst: boolean }> {
    let retryMs = 0;
    while (!signal.aborted) {
      const attempt = AbortSignal.any([signal, this.#switched.signal]);
      if (this.#isPaused) {
        await sleep(LAST_RETRY_MS, attempt);
        continue;
      }
      let isFirst = true;
      try {
        for await (const batch of readEvents<Data>((hangUp) => this.#send(path(), { signal: hangUp }), attempt)) {
          if (signal.aborted) return;
          this.#enter("connected");
          if (batch.length === 0) continue;
          yield { batch, isFirst };
          isFirst = false;
          retryMs = 0;
        }
      } catch (cause) {
        if (attempt.aborted) continue;
        if (!this.#noteFailure(cause)) throw VibeError.from(cause);
      }
      await sleep(retryMs, attempt);
      retryMs = Math.min(LAST_RETRY_MS, retryMs * 2 || FIRST_RETRY_MS);
    }
  }

  async #send(path: string, init: RequestInit): Promise<Response> {
    const { endpoint: given, name = "api" } = this.#options;
    try {
      const endpoint = typeof given === "function" ? given() : given;
      if (!endpoint) throw unreachable();
      const headers = {
        Authorization: `Bearer ${endpoint.token}`,
        [CLIENT_HEADER]: name,
        ...(endpoint.agentRun && { [AGENT_HEADER]: endpoint.agentRun }),
        "Content-Type": "application/json",
      };
      const response = await send(endpoint.api + path, { ...init, headers });
      this.#enter("connected");
      return response;
    } catch (error) {
      if (!init.signal?.aborted && !this.#noteFailure(error)) this.#enter("connected");
      throw error;
    }
  }

  /** Whether it was the connection that failed, and not the request. */
  #noteFailure(cause: unknown): boolean {
    const { code } = VibeError.from(cause);
    if (code !== "unreachable" && code !== "unauthorized") return false;
    this.#enter(code === "unreachable" ? "disconnected" : "unauthorized");
    return true;
  }

  #enter(state: ConnectionState): void {
    if (state === this.#state) return;
    this.#state = state;
    this.#options.onStateChange?.(state);
  }
}

function sleep(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(end, ms);
    signal.addEventListener("abort", end);
    function end(): void {
      clearTimeout(timer);
      signal.removeEventListener("abort", end);
      resolve();
    }
  });
}
