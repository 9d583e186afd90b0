import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { request as plainRequest, type IncomingMessage } from "node:http";
import { request as secureRequest, type RequestOptions } from "node:https";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { V1Status } from "@kubernetes/client-node";
import { WebSocket } from "ws";
import { messageOf } from "../../../contract/errors.ts";
import { Pause } from "../../../contract/pause.ts";
import { firstLine } from "../../../contract/wording.ts";
import type { Context } from "./kubeconfig.ts";

const ANSWER_MS = 20_000;
const TRIES = 3;
const RETRY_MS = 500;

/** The cluster's no, in its own words. */
export class Refusal extends Error {
  readonly status: number;
  /** Of the object that it is about, such as `namespaces`. */
  readonly kind: string | undefined;

  constructor(status: number, body: string) {
    const { message, details } = (parseJson(body) ?? {}) as V1Status;
    super(firstLine(message ?? body, 600).replace(/\.$/, "") || `HTTP status ${status}`);
    this.status = status;
    this.kind = details?.kind;
  }
}

/** No answer came. */
export class Silence extends Error {}

export interface Answer<Body> {
  body: Body;
  /** By the cluster's clock. */
  at: number;
}

/** The API server of one context. What fails throws a `Refusal`, a `Silence`, or a `runnerFailure` if the user can't be signed in. */
export class Cluster {
  readonly context: Context;
  /** Begins the path of each of the namespace's resources. */
  readonly namespacePath: string;

  constructor(context: Context) {
    this.context = context;
    this.namespacePath = `/api/v1/namespaces/${encodeURIComponent(context.namespace)}`;
  }

  request<Body>(method: string, path: string, content?: object, signal?: AbortSignal): Promise<Answer<Body>> {
    const url = this.context.server + path;
    const send = url.startsWith("http:") ? plainRequest : secureRequest;
    return this.#attempt(method !== "POST", signal, async (options) => {
      const payload = content ? JSON.stringify(content) : "";
      const request = send(url, { ...options, method, signal });
      request.setHeader("Content-Type", "application/json").setHeader("Content-Length", Buffer.byteLength(payload));
      const timer = setTimeout(() => request.destroy(new Error("no answer came")), ANSWER_MS);
      try {
        request.on("error", () => {}).end(payload);
        const [response] = (await once(request, "response")) as [IncomingMessage];
        const { statusCode = 0, headers } = response;
        const answer = await text(response);
        if (statusCode >= 300) throw new Refusal(statusCode, answer);
        const body = parseJson(answer);
        if (!body) throw new Error("what answers there is not Kubernetes");
        return { body: body as Body, at: Date.parse(headers.date ?? "") || Date.now() };
      } finally {
        clearTimeout(timer);
      }
    });
  }

  /** The socket is paused, so that nothing is missed before the caller listens. */
  upgrade(path: string, protocols: string[], signal: AbortSignal): Promise<WebSocket> {
    return this.#attempt(true, signal, (options) => {
      const settings = { ...options, perMessageDeflate: false, handshakeTimeout: ANSWER_MS };
      const socket = new WebSocket(this.context.server + path, protocols, settings as WebSocket.ClientOptions);
      const giveUp = (): void => socket.terminate();
      signal.addEventListener("abort", giveUp);
      return new Promise<WebSocket>((resolve, reject) => {
        socket.on("error", reject).once("open", () => {
          socket.pause();
          resolve(socket);
        });
        socket.once("unexpected-response", (_request, response) => {
          void text(response)
            .then((answer) => reject(new Refusal(response.statusCode ?? 0, answer)), reject)
            .finally(giveUp);
        });
      }).finally(() => signal.removeEventListener("abort", giveUp));
    });
  }

  /** @param isRepeatable Whether it does no harm if the cluster had acted on it before the connection broke. */
  async #attempt<Result>(
    isRepeatable: boolean,
    signal: AbortSignal | undefined,
    work: (options: RequestOptions) => Promise<Result>,
  ): Promise<Result> {
    const { plugin, server, name } = this.context;
    for (let tries = 1; ; tries += 1) {
      try {
        const options = await this.#options();
        signal?.throwIfAborted();
        return await work(options);
      } catch (error) {
        signal?.throwIfAborted();
        const status = error instanceof Refusal ? error.status : undefined;
        const isStale = status === 401 && plugin !== undefined && tries === 1;
        if (isStale) plugin.forget();
        const isBroken = isRepeatable && (error as NodeJS.ErrnoException).code === "ECONNRESET";
        if (tries < TRIES && (isStale || isBroken || status === 429)) await sleep(RETRY_MS, undefined, { signal });
        else if (error instanceof Refusal || error instanceof Pause) throw error;
        else {
          const cause = firstLine(messageOf(error) || ((error as NodeJS.ErrnoException).code ?? ""), 200);
          const advice = `Check your network, and that kubectl works in the context "${name}".`;
          throw new Silence(`The cluster at ${server} can't be reached (${cause}). ${advice}`);
        }
      }
    }
  }

  async #options(): Promise<RequestOptions> {
    const { plugin, tokenFile, config } = this.context;
    const credential = await plugin?.credential();
    const { clientCertificateData: cert, clientKeyData: key } = credential ?? {};
    const token = tokenFile ? (await readFile(tokenFile, "utf8")).trim() : credential?.token;
    const options: RequestOptions = { cert, key, headers: token ? { Authorization: `Bearer ${token}` } : {} };
    await config.applyToHTTPSOptions(options);
    return options;
  }
}

function parseJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}
