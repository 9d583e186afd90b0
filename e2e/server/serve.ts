import { once } from "node:events";
import { request, type IncomingHttpHeaders, type IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { VibeClient } from "../../engine/client/client.ts";
import { parseJson } from "../../engine/system/files.ts";
import { signalProcess } from "../../engine/system/identity.ts";
import type { Command } from "../support/command.ts";
import { until } from "../support/until.ts";
import type { World } from "../support/world.ts";

export interface Sending {
  method?: string;
  /** Added to the token's header. Undefined removes one. */
  headers?: Record<string, string | undefined>;
  /** An object is sent as JSON. */
  body?: string | object;
}

export interface Answer {
  status: number;
  headers: IncomingHttpHeaders;
  text: string;
  // oxlint-disable-next-line typescript/no-explicit-any
  json: any;
}

/** A `vibe serve` that a test started, with what it printed. */
export class Served {
  readonly command: Command;
  readonly url: string;
  readonly api: string;
  readonly token: string;
  readonly code: string;
  readonly link: string;
  readonly port: number;
  readonly client: VibeClient;

  constructor(command: Command) {
    this.command = command;
    ({ url: this.url, api: this.api, token: this.token, code: this.code, link: this.link } = command.json);
    this.port = Number(new URL(this.url).port);
    this.client = new VibeClient({ endpoint: this });
  }

  /**
   * Sends exactly this, which `fetch` would tidy, and gives the response unread.
   *
   * @param path From the server's root if it begins with a slash, and otherwise under the project's `api`.
   */
  async open(path: string, { body, method = body === undefined ? "GET" : "POST", headers }: Sending = {}) {
    const all = Object.entries({ Authorization: `Bearer ${this.token}`, ...headers });
    const sent = request({
      host: "127.0.0.1",
      port: this.port,
      path: path.startsWith("/") ? path : `${new URL(this.api).pathname}/${path}`,
      method,
      headers: Object.fromEntries(all.filter(([, value]) => value !== undefined)),
      agent: false,
    });
    onTestFinished(() => void sent.destroy());
    sent.end(typeof body === "object" ? JSON.stringify(body) : body);
    const [response] = await once(sent, "response");
    sent.on("error", () => {});
    return (response as IncomingMessage).on("error", () => {});
  }

  async ask(path: string, sending?: Sending): Promise<Answer> {
    const response = await this.open(path, sending);
    const body = await text(response);
    return { status: response.statusCode!, headers: response.headers, text: body, json: parseJson(body) };
  }

  /** Opens a stream, and keeps reading it. */
  async listen(path: string, sending?: Sending) {
    const response = await this.open(path, sending);
    const heard = {
      response,
      text: "",
      includes: (wanted: string) =>
        until(
          () => heard.text.includes(wanted),
          () => `${wanted} in ${heard.text.slice(-2000)}`,
        ),
    };
    response.setEncoding("utf8").on("data", (chunk) => (heard.text += chunk));
    return heard;
  }

  pair(code: string): Promise<Answer> {
    return this.ask("/api/v1/pair", { body: { code }, headers: { Authorization: undefined } });
  }
}

export async function serve(world: World, { port = 0, flags = [] as string[] } = {}): Promise<Served> {
  const command = world.start("serve", "--json", "--port", String(port), ...flags);
  await command.printed("}\n");
  return new Served(command);
}

/** Stops the server that `npm start` began, as Ctrl-C would. npm passes no signal on through its shell. */
export function interruptStart(world: World): void {
  const servers = world.processes().filter(({ command }) => command.endsWith("vibe.js serve"));
  for (const { pid } of servers) signalProcess(pid, "SIGINT");
}

/** A signal that aborts when the test ends. */
export function untilTestEnds(): AbortSignal {
  const controller = new AbortController();
  onTestFinished(() => controller.abort());
  return controller.signal;
}

/** Reads a stream in the background, until the test ends. */
export function collect<Item>(open: (signal: AbortSignal) => AsyncIterable<Item>): Item[] {
  const items: Item[] = [];
  const controller = new AbortController();
  const reading = (async () => {
    for await (const item of open(controller.signal)) items.push(item);
  })();
  onTestFinished(() => {
    controller.abort();
    return reading;
  });
  return items;
}
