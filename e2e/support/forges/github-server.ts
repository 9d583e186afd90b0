import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { jsonReply, PAGE_SIZE, type Asked, type Front, type Reply } from "./front.ts";
import { DescribedRoute } from "./github-description.ts";
import { LOG_HOST, ROUTES, type Call, type Outcome } from "./github-routes.ts";
import { fullNameOf, Refusal, type GitHubState } from "./github-state.ts";
import { userView, Views } from "./github-views.ts";

export const GITHUB_TOKEN = "dummy-github-token";

const PATTERNS = ["GET /user", ...Object.keys(ROUTES).map((route) => route.replace(" ", " /repos/{owner}/{repo}"))].map(
  (route) => ({ route, pattern: new RegExp(`^${route.replace(/\{(\w+)\}/g, "(?<$1>[^/]+)")}$`) }),
);

/** Answers the real `gh` on a socket, to which it sends the requests for every host. */
export class GitHubServer {
  /** Whatever was asked or answered that GitHub's description doesn't allow, or that reached the wrong host. */
  readonly mismatches: string[] = [];
  readonly #state: GitHubState;
  readonly #front: Front;
  readonly #host: string;
  readonly #api: URL;
  readonly #server = createServer((request, response) => this.#serve(request, response));

  constructor(state: GitHubState, front: Front, host: string) {
    this.#state = state;
    this.#front = front;
    this.#host = host;
    this.#api = new URL(host === "github.com" ? "https://api.github.com/" : `https://${host}/api/v3/`);
  }

  async listen(socket: string): Promise<void> {
    await once(this.#server.listen(socket), "listening");
  }

  close(): void {
    this.#server.close().closeAllConnections();
  }

  #serve(request: IncomingMessage, response: ServerResponse): void {
    const { url = "", headers } = request;
    if (headers.host === this.#api.host && url.startsWith(this.#api.pathname)) {
      const path = url.slice(this.#api.pathname.length - 1);
      this.#front
        .serve(request, response, path, (asked) => this.#answer(asked))
        .catch((error: unknown) => {
          this.mismatches.push(`${request.method} ${path}: ${String(error)}`);
          response.writeHead(500).end();
        });
      return;
    }
    if (headers.authorization) this.mismatches.push(`A token was sent to ${headers.host}.`);
    if (headers.host !== LOG_HOST) this.mismatches.push(`${headers.host}${url} was asked.`);
    const job = this.#state.repositories.flatMap(({ checks }) => checks).find(({ id }) => url === `/${id}`);
    const log = job?.text.replace(/^(?=.)/gm, "2026-01-02T03:04:05.6789012Z ");
    response.writeHead(job ? 200 : 404, { "content-type": "text/plain" }).end(`\uFEFF${log}`);
  }

  #answer({ method, path, headers, body: bytes }: Asked): Reply {
    const url = new URL(path.slice(1), this.#api);
    const line = `${method} ${path.replace(/\?.*/, "")}`;
    const found = PATTERNS.find(({ pattern }) => pattern.test(line));
    if (!found) throw new Error("The local GitHub has no such route.");
    const inPath = Object.entries(found.pattern.exec(line)?.groups ?? {});
    const parameters: Record<string, string> = Object.fromEntries([
      ...url.searchParams,
      ...inPath.map(([name, text]) => [name, decodeURIComponent(text)]),
    ]);
    const body = bytes.length > 0 ? JSON.parse(bytes.toString()) : undefined;
    const route = new DescribedRoute(found.route);
    route.checkRequest(parameters, body);

    let link: string | undefined;
    const page: Call["page"] = (items) => {
      const size = Math.min(Number(parameters.per_page ?? 30), PAGE_SIZE);
      const number = Number(parameters.page ?? 1);
      const next = new URL(url);
      next.searchParams.set("page", String(number + 1));
      if (items.length > number * size) link = `<${next.href}>; rel="next"`;
      return items.slice((number - 1) * size, number * size);
    };
    const isSignedIn = headers.authorization?.split(" ")[1] === GITHUB_TOKEN;
    const outcome = isSignedIn
      ? this.#act(found.route, url, { parameters, body, page })
      : { status: 401, value: { message: "Bad credentials" } };
    const { status = 200, location } = outcome;
    const value = route.reply(status, outcome.value);
    if (location) return { status, headers: { location } };
    if (method !== "GET" || status !== 200) return jsonReply(status, value);
    const etag = `W/"${createHash("sha256")
      .update(JSON.stringify([value, link]))
      .digest("hex")}"`;
    if (headers["if-none-match"] === etag) return { status: 304, headers: { etag } };
    return jsonReply(status, value, { etag, ...(link && { link }) });
  }

  #act(route: string, url: URL, call: Pick<Call, "parameters" | "body" | "page">): Outcome {
    if (route === "GET /user") return { value: { ...userView("dev"), user_view_type: "private" } };
    const state = this.#state;
    const named = `${call.parameters.owner}/${call.parameters.repo}`;
    const repository = state.find(named);
    if (!repository) return { status: 404, value: { message: "Not Found" } };
    if (fullNameOf(repository) !== named.toLowerCase()) {
      return { status: route.startsWith("GET") ? 301 : 307, location: url.href.replace(named, fullNameOf(repository)) };
    }
    try {
      if (/\/(pulls|issues)/.test(route)) state.catchUp(repository);
      const views = new Views(this.#host, repository);
      return ROUTES[route.replace("/repos/{owner}/{repo}", "")]!({ ...call, state, repository, views });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { status: error.status, value: { message: error.message, errors: error.errors } };
    }
  }
}
