// What both forges' APIs have in common. A schema given here must accept its own output, which is what is cached.
import { z } from "zod";
import type { ForgeSite } from "../contract/forge.ts";
import { parseJson } from "../system/files.ts";
import { Secrets } from "../system/secrets.ts";
import { AnswerCache } from "./answer-cache.ts";
import type { ForgeError, Line } from "./forge.ts";
import { plainLog } from "./plain-log.ts";
import { isLimited, RateLimit } from "./rate-limit.ts";
import { GH_TOKENS, tokenOf, type Answer, type Request, type Transport } from "./transport.ts";
import { limited, offline, refused, signedOut } from "./troubles.ts";

const MOST_PAGES = 100;
const MOST_REDIRECTS = 3;
const PAGE = { github: { parameter: "per_page", size: 100 }, gitea: { parameter: "limit", size: 50 } };
const NOT_THE_API = "Something other than its API answered. Check the network, and the forge's address.";

const Refusal = z.object({
  message: z.string().nullish(),
  errors: z
    .array(z.union([z.string(), z.object({ message: z.string(), field: z.string(), code: z.string() }).partial()]))
    .catch([]),
});

interface Page<Value> {
  value: Value;
  hasNext: boolean;
  total?: number;
}

export interface ListOptions {
  query?: Record<string, string>;
  /** The field that holds the items, where the answer is an object. */
  field?: string;
  /** Only the first so many. Without it, a list that is too long is refused rather than cut short. */
  most?: number;
}

export class Rest {
  readonly #site: ForgeSite;
  readonly #line: Line;
  readonly #transport: Transport;
  readonly #cache: AnswerCache;
  readonly #limit: RateLimit;

  constructor(site: ForgeSite, line: Line, transport: Transport) {
    this.#site = site;
    this.#line = line;
    this.#transport = transport;
    this.#cache = new AnswerCache(line.cacheFile);
    this.#limit = new RateLimit(site, line.dataDir);
  }

  async get<Value>(path: string, schema: z.ZodType<Value>): Promise<Value> {
    return (await this.#page(path, schema)).value;
  }

  /** Asks nothing while `stamp` is what it was last time. */
  async getUnlessSame<Value>(path: string, schema: z.ZodType<Value>, stamp: string): Promise<Value> {
    const address = `${this.#transport.root}${path}#stamped`;
    const known = this.#cache.get(address, schema);
    if (known?.stamp === stamp) return known.value;
    const value = await this.get(path, schema);
    this.#cache.set(address, { stamp, value });
    return value;
  }

  /** Pages are counted here. A Link only says that there is another, and its address is never used. */
  async list<Item extends { id: number }>(
    path: string,
    item: z.ZodType<Item>,
    { query, field, most = Infinity }: ListOptions = {},
  ): Promise<Item[]> {
    const { parameter, size } = PAGE[this.#site.kind];
    const unwrap = (value: unknown): unknown =>
      (field && value instanceof Object && !Array.isArray(value) ? Reflect.get(value, field) : value) ?? [];
    const schema = z.preprocess(unwrap, z.array(item));
    const found = new Map<number, Item>();
    for (let number = 1; number <= MOST_PAGES; number += 1) {
      const parameters = new URLSearchParams({ ...query, [parameter]: String(size), page: String(number) });
      const { value: items, hasNext, total } = await this.#page(`${path}?${parameters.toString()}`, schema);
      const before = found.size;
      for (const each of items) found.set(each.id, each);
      // A full page that hasn't changed may have gained a next one. Gitea's pages can be of any size, even the whole list.
      const mayGoOn = this.#site.kind === "github" ? items.length >= size : found.size < (total ?? Infinity);
      const isLast = found.size === before || !(hasNext || mayGoOn);
      if (isLast || found.size >= most) return [...found.values()].slice(0, most);
    }
    if (most < Infinity) return [...found.values()];
    throw refused(this.#site, `A list has more than ${MOST_PAGES} pages.`);
  }

  async create<Value>(path: string, body: object, schema: z.ZodType<Value>): Promise<Value> {
    return this.#parse(await this.#ask({ method: "POST", path, body }), schema);
  }

  /** For a request whose answer says nothing but that it succeeded. */
  async send(method: Request["method"], path: string, body?: object): Promise<void> {
    const answer = await this.#ask({ method, path, body });
    if (answer.body !== "") this.#parse(answer, z.unknown());
  }

  async log(path: string): Promise<string> {
    return plainLog((await this.#ask({ method: "GET", path, isLog: true })).body);
  }

  async #page<Value>(path: string, schema: z.ZodType<Value>): Promise<Page<Value>> {
    const address = this.#transport.root + path;
    const known = this.#cache.get(
      address,
      z.object({ value: schema, hasNext: z.boolean(), total: z.number().optional() }),
    );
    const answer = await this.#ask({ method: "GET", path, etag: known?.stamp });
    if (known && answer.status === 304) return known.value;
    const { etag, link, "x-total-count": total } = answer.headers;
    const page = {
      value: this.#parse(answer, schema),
      hasNext: /rel="next"/.test(link ?? ""),
      total: /^\d+$/.test(total ?? "") ? Number(total) : undefined,
    };
    if (etag) this.#cache.set(address, { stamp: etag, value: page });
    return page;
  }

  #parse<Value>({ body }: Answer, schema: z.ZodType<Value>): Value {
    const json = parseJson(body);
    if (json === undefined) throw offline(this.#site, NOT_THE_API);
    const parsed = schema.safeParse(json);
    if (!parsed.success) throw refused(this.#site, "Its answer is not of a kind that Vibe can read.");
    return parsed.data;
  }

  async #ask(request: Request, redirects = 0): Promise<Answer> {
    this.#line.signal?.throwIfAborted();
    const waiting = this.#limit.until;
    if (waiting !== undefined) throw limited(this.#site, waiting);
    const answer = await this.#transport.ask(request);
    const { status, headers } = answer;
    const until = this.#limit.note(answer);
    if (until !== undefined && isLimited(answer)) throw limited(this.#site, until, status);
    if (status === 304 || (status < 300 && !isWebPage(answer))) return answer;
    if (status < 300 || status >= 400) throw this.#troubleOf(answer);

    // The token goes with the request, so a redirect is followed only within the API, as for a renamed repository.
    const { root } = this.#transport;
    const target = headers.location && URL.parse(headers.location, root + request.path)?.href;
    if (!target?.startsWith(root) || redirects === MOST_REDIRECTS) throw offline(this.#site, NOT_THE_API);
    return this.#ask({ ...request, path: target.slice(root.length) }, redirects + 1);
  }

  /** Those that gh would find by itself too. */
  #tokens(): string[] {
    const found = Object.entries(this.#line.env).filter(([name]) => GH_TOKENS.test(name));
    return [tokenOf(this.#site, this.#line), ...found.map(([, value]) => value)].filter((token) => token !== undefined);
  }

  #troubleOf(answer: Answer): ForgeError {
    const { status, body } = answer;
    if (status === 401) return signedOut(this.#site, this.#transport.signInAdvice, status);
    if (status >= 500 || status === 408) return offline(this.#site, "Its server is failing. Try again later.", status);
    if (isWebPage(answer) || status === 407) return offline(this.#site, NOT_THE_API);
    const { message, errors = [] } = Refusal.safeParse(parseJson(body)).data ?? {};
    const details = errors.map((error) =>
      typeof error === "string" ? error : (error.message ?? [error.field, error.code].join(" ").trim()),
    );
    const reason = [...new Set([message, ...details])].filter(Boolean).join(": ") || `Its status was ${status}`;
    return refused(this.#site, new Secrets(this.#tokens()).mask(reason), status);
  }
}

function isWebPage({ headers, body }: Answer): boolean {
  return body !== "" && /html/i.test(headers["content-type"] ?? "");
}
