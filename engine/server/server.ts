import { getRequestListener } from "@hono/node-server";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { messageOf, systemCode, VibeError } from "../contract/errors.ts";
import type { PairingCode, ServedProject } from "../contract/http.ts";
import type { Host } from "../host/host.ts";
import type { HostedProject } from "../host/hosted-project.ts";
import { announce, liveAnnouncements, withdraw, type Announcement } from "../system/announcements.ts";
import { Devices } from "../system/devices.ts";
import { ownIdentity } from "../system/identity.ts";
import { createApp } from "./app.ts";
import { Credentials } from "./credentials.ts";
import { respondToMalformed } from "./failures.ts";
import { projectIdOf, Projects } from "./projects.ts";
import { Visitors } from "./visitors.ts";

const LOOPBACK = "127.0.0.1";

interface ServerOptions {
  /** The first of these that is free is taken. 0 stands for any port. */
  ports: number[];
  /** Operations wait for this, as for the user's PATH. */
  ready?: Promise<unknown>;
  /** The origin of the user's TLS proxy, which the server then answers to as well. */
  publicUrl?: string;
}

/** A host's projects over HTTP, on loopback. */
export class Server {
  readonly #dataDir: string;
  readonly #credentials = new Credentials();
  readonly #projects = new Projects();
  readonly #startedAt = new Date().toISOString();
  readonly #publicUrl: string | undefined;
  readonly #visitors: Visitors;
  readonly #http;
  #url = "";

  private constructor({ dataDir, programs }: Host, { ready, publicUrl }: ServerOptions) {
    const devices = new Devices(dataDir);
    this.#dataDir = dataDir;
    this.#publicUrl = publicUrl;
    // A revoked device may have made a code, with which it could come back.
    this.#visitors = new Visitors(devices, () => this.#credentials.voidCodes());
    const app = createApp({
      keys: { credentials: this.#credentials, devices, visitors: this.#visitors },
      publicUrl,
      projects: this.#projects,
      programs,
      ready,
      pairingCode: (root, origin) => this.pairingCode(root, origin),
    });
    const listener = getRequestListener(app.fetch, { overrideGlobalObjects: false, errorHandler: respondToMalformed });
    this.#http = createServer((request, response) => void listener(request, response));
  }

  static async start(host: Host, options: ServerOptions): Promise<Server> {
    // Reading clears the files of servers that were killed.
    liveAnnouncements(host.dataDir);
    const server = new Server(host, options);
    await server.#listen(options.ports);
    return server;
  }

  get url(): string {
    return this.#url;
  }

  get token(): string {
    return this.#credentials.token;
  }

  /** Offers a project, and tells local clients. */
  serve(hosted: HostedProject): ServedProject {
    this.#projects.add(hosted);
    if (this.#http.listening) announce(this.#dataDir, this.#announcement());
    return this.#projects.describe(projectIdOf(hosted.root), this.url);
  }

  /**
   * @param origin Where the link leads, unless the server has a public address.
   * @param run The run that the link opens on.
   */
  pairingCode(root: string, origin = this.url, run?: string): PairingCode {
    this.#visitors.dropRevoked();
    const { code, project, expiresAt } = this.#credentials.issueCode(projectIdOf(root));
    const link = `${this.#publicUrl ?? origin}/?project=${project}${run ? `&run=${run}` : ""}#pair=${code}`;
    return { code, link, expires_at: new Date(expiresAt).toISOString() };
  }

  /** Stops listening and cuts every connection. The host and its runs are the caller's to close. */
  async close(): Promise<void> {
    const closed = new Promise((resolve) => this.#http.close(resolve));
    this.#http.closeAllConnections();
    this.#visitors.close();
    withdraw(this.#dataDir, this.#announcement());
    await closed;
  }

  async #listen([port, ...others]: number[]): Promise<void> {
    try {
      await once(this.#http.listen(port, LOOPBACK), "listening");
      this.#url = `http://${LOOPBACK}:${(this.#http.address() as AddressInfo).port}`;
    } catch (cause) {
      if (others.length > 0) return this.#listen(others);
      const problem = systemCode(cause) === "EADDRINUSE" ? "is in use" : `can't be used (${messageOf(cause)})`;
      const advice = this.#publicUrl
        ? "Free it, or choose another with --port and have your proxy forward to that"
        : "Choose another, or 0 for any free one";
      throw new VibeError("wrong_state", `Port ${port} ${problem}. ${advice}.`, { cause });
    }
  }

  #announcement(): Announcement {
    const { url, token } = this;
    return {
      url,
      public_url: this.#publicUrl,
      token,
      projects: this.#projects.list(url),
      started_at: this.#startedAt,
      process: ownIdentity(),
    };
  }
}
