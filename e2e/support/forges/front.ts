import type { IncomingHttpHeaders, IncomingMessage, OutgoingHttpHeaders, ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";

/** The most items that either forge puts on a page. */
export const PAGE_SIZE = 5;

export interface Asked {
  method: string;
  /** From the API's root, with its query: `/repos/dev/project/pulls?page=1`. */
  path: string;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

export interface Reply {
  status: number;
  headers?: OutgoingHttpHeaders;
  body?: string | Buffer;
}

export interface LoggedRequest {
  method: string;
  path: string;
  /** Undefined until it is answered, and so for ever if it is not. */
  status: number | undefined;
  conditional: boolean;
}

export interface Hold {
  reached: Promise<void>;
  /** Lets the request go on. */
  release(): void;
  /** Ends its connection with no answer. If it was held before the forge, the forge never sees it. */
  drop(): void;
}

interface Trap {
  method: string;
  path: RegExp;
  when: "before" | "after";
  reach(): void;
  goesOn: Promise<boolean>;
}

export function jsonReply(status: number, value: unknown, headers: OutgoingHttpHeaders = {}): Reply {
  const type = { "content-type": "application/json; charset=utf-8" };
  return { status, headers: { ...type, ...headers }, body: JSON.stringify(value) };
}

/** Stands before a forge's API, to record its requests and to fail or hold them. */
export class Front {
  readonly requests: LoggedRequest[] = [];
  /** What every request gets in place of the forge's answer. */
  failure: "offline" | (() => Reply) | undefined;
  readonly #traps: Trap[] = [];
  readonly #holds: Hold[] = [];

  hold(method: string, path: RegExp, when: Trap["when"]): Hold {
    let reach!: () => void;
    let decide!: (goesOn: boolean) => void;
    const reached = new Promise<void>((resolve) => (reach = resolve));
    this.#traps.push({ method, path, when, reach, goesOn: new Promise((resolve) => (decide = resolve)) });
    const hold = { reached, release: () => decide(true), drop: () => decide(false) };
    this.#holds.push(hold);
    return hold;
  }

  close(): void {
    this.failure = "offline";
    for (const hold of this.#holds) hold.drop();
  }

  async serve(
    request: IncomingMessage,
    response: ServerResponse,
    path: string,
    forge: (asked: Asked) => Reply | Promise<Reply>,
  ): Promise<void> {
    const { method = "", headers } = request;
    const body = await buffer(request).catch(() => undefined);
    const reply = body && (await this.#answer({ method, path, headers, body }, forge));
    if (reply) response.writeHead(reply.status, reply.headers).end(reply.body);
    else response.destroy();
  }

  async #answer(asked: Asked, forge: (asked: Asked) => Reply | Promise<Reply>): Promise<Reply | undefined> {
    const { method, path, headers } = asked;
    const logged: LoggedRequest = { method, path, status: undefined, conditional: "if-none-match" in headers };
    this.requests.push(logged);
    if (!(await this.#passes(asked, "before")) || this.failure === "offline") return undefined;
    const reply = this.failure ? this.failure() : await forge(asked);
    if (!(await this.#passes(asked, "after"))) return undefined;
    logged.status = reply.status;
    return reply;
  }

  async #passes({ method, path }: Asked, when: Trap["when"]): Promise<boolean> {
    const route = path.replace(/\?.*/, "");
    const index = this.#traps.findIndex(
      (trap) => trap.when === when && trap.method === method && trap.path.test(route),
    );
    if (index < 0) return true;
    const [trap] = this.#traps.splice(index, 1);
    trap!.reach();
    return trap!.goesOn;
  }
}
