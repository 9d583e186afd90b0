import getPort from "get-port";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createServer, get, request as httpRequest, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { promisify } from "node:util";
import { vi } from "vitest";
import which from "which";
import { Command } from "../command.ts";
import { PAGE_SIZE, type Asked, type Front, type Reply } from "./front.ts";
import { programOf } from "./programs.ts";
import { PEOPLE } from "./test-forge.ts";

export const PASSWORD = "dummy-password";
const SUB_PATH = "/forge";
const API = "/api/v1";
const PUBLIC_LOG = /\/actions\/runs\/\d+\/jobs\/\d+\/logs$/;

/** A real Gitea on loopback, which has its public address at a proxy in the test's own process. */
export class GiteaServer {
  /** The proxy's address, which has a path. */
  url = "";
  /** Gitea's own address. */
  direct = "";
  folder = "";
  /** By the name of their repository. A request that names none of these goes to the latest. */
  readonly fronts = new Map<string, Front>();
  readonly tokens: Record<string, string> = {};
  #gitea: Command | undefined;
  readonly #proxy = createServer((request, response) => {
    const { url = "" } = request;
    if (PUBLIC_LOG.test(url) && !request.headers.authorization)
      return void get(this.direct + url.slice(SUB_PATH.length), { agent: false }, (log) =>
        log.pipe(response.writeHead(log.statusCode!, log.headers)),
      );
    const front = this.fronts.get(/\/repos\/[^/]+\/([^/?]+)/.exec(url)?.[1] ?? "") ?? [...this.fronts.values()].at(-1);
    if (!front || !url.startsWith(`${SUB_PATH}${API}/`)) return void response.writeHead(404).end();
    front
      .serve(request, response, url.slice(SUB_PATH.length + API.length), (asked) => this.#forward(asked))
      .catch(() => response.destroy());
  });

  async start(): Promise<void> {
    this.folder = realpathSync(mkdtempSync(join(tmpdir(), "vibe-gitea-")));
    await once(this.#proxy.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(this.#proxy.address() as AddressInfo).port}${SUB_PATH}`;
    const port = await getPort({ host: "127.0.0.1" });
    this.direct = `http://127.0.0.1:${port}`;
    const config = join(this.folder, "app.ini");
    writeFileSync(config, this.#config(port));

    const env = { PATH: [dirname(which.sync("git")), "/usr/bin", "/bin"].join(delimiter), HOME: this.folder };
    const options = { cwd: this.folder, env };
    const common = ["--work-path", this.folder, "--config", config];
    const gitea = (this.#gitea = new Command(programOf("gitea"), [...common, "web"], options));
    await vi
      .waitFor(async () => (await fetch(`${this.direct}${API}/version`)).json(), { timeout: 90_000, interval: 100 })
      .catch(() => Promise.reject(new Error(`Gitea didn't start:\n${gitea.stdout}${gitea.stderr}`)));
    const admin = ["--admin", "--username", "root", "--email", "root@example.com", "--password", PASSWORD];
    await promisify(execFile)(programOf("gitea"), [...common, "admin", "user", "create", ...admin], options);
    for (const person of PEOPLE) await this.addUser(person);
  }

  async stop(): Promise<void> {
    this.#proxy.close().closeAllConnections();
    await this.#gitea?.stop();
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 });
  }

  async addUser(username: string): Promise<void> {
    const user = { username, email: `${username}@example.com`, password: PASSWORD, must_change_password: false };
    await this.api("root", "POST", "/admin/users", user);
    const token = await this.api(username, "POST", `/users/${username}/tokens`, { name: "test", scopes: ["all"] });
    this.tokens[username] = token.sha1;
  }

  /** Asks Gitea itself, past the proxy, and throws if it refuses. */
  async api(as: string, method: string, path: string, body?: object) {
    const response = await fetch(`${this.direct}${API}${path}`, {
      method,
      // A test's synchronous git can outlast a connection that is kept open.
      headers: {
        authorization: `Basic ${btoa(`${as}:${PASSWORD}`)}`,
        "content-type": "application/json",
        connection: "close",
      },
      body: body && JSON.stringify(body),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`Gitea answered ${method} ${path} with ${response.status}: ${text}`);
    return JSON.parse(text || "null");
  }

  async #forward({ method, path, headers, body }: Asked): Promise<Reply> {
    const request = httpRequest(`${this.direct}${API}${path}`, { method, headers, agent: false }).end(body);
    const [response] = (await once(request, "response")) as [IncomingMessage];
    return { status: response.statusCode!, headers: response.headers, body: await buffer(response) };
  }

  #config(port: number): string {
    return `I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = ${this.url}/
LOCAL_ROOT_URL = ${this.direct}/
DISABLE_SSH = true
OFFLINE_MODE = true
GRACEFUL_HAMMER_TIME = 1s
[repository]
ROOT = ${join(this.folder, "repositories")}
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2$1$16
[api]
MAX_RESPONSE_ITEMS = ${PAGE_SIZE}
[queue]
TYPE = channel
; A channel can take an item for queued after it has left, and the pull request is then never checked again.
[queue.pr_patch_checker]
TYPE = level
[indexer]
ISSUE_INDEXER_TYPE = db
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Error
`;
  }
}
