import getPort from "get-port";
import { once } from "node:events";
import type { IncomingMessage } from "node:http";
import { request } from "node:https";
import { text } from "node:stream/consumers";
import { expect, onTestFinished } from "vitest";
import which from "which";
import { missingPrograms } from "../support/display.ts";
import type { World } from "../support/world.ts";
import { serve, type Sending } from "./serve.ts";

/** Chromium takes any name under localhost for loopback. To the server it is a name like any other. */
const NAME = "vibe.localhost";
const NGINX = which.sync("nginx", { path: `${process.env.PATH}:/usr/sbin`, nothrow: true });

export const WHY_NO_PROXY = NGINX ? missingPrograms("openssl") : "not installed: nginx";

/**
 * `vibe serve --public-url` behind a real nginx on loopback, with a certificate of its own. nginx keeps its defaults,
 * under which it buffers answers and takes bodies up to 1 MiB.
 *
 * @param keepsHost Whether it passes the browser's Host on. By default nginx puts the server's address there.
 */
export async function serveBehindProxy(world: World, { keepsHost = true } = {}) {
  const folder = world.folder("proxy");
  const port = await getPort({ host: "127.0.0.1" });
  const url = `https://${NAME}:${port}`;
  const flags = ["--public-url", url];
  const server = await serve(world, { flags });

  const newKey = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem";
  const subject = ["-subj", `/CN=${NAME}`, "-addext", `subjectAltName=DNS:${NAME}`];
  const made = await world.spawn("openssl", [...newKey.split(" "), ...subject], { cwd: folder.path }).ended;
  expect(made.exitCode, made.stderr).toBe(0);
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${kind};`);
  folder.write({
    "nginx.conf": `daemon off; master_process off; pid nginx.pid; error_log stderr notice; events {}
      http {
        access_log off; ${temporary.join(" ")}
        server {
          listen 127.0.0.1:${port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;
          location / { proxy_pass ${server.url}; ${keepsHost ? "proxy_set_header Host $http_host;" : ""} }
        }
      }`,
  });
  await world.spawn(NGINX!, ["-e", "stderr", "-p", folder.path, "-c", "nginx.conf"]).printed("getrlimit");

  /** Sends through the proxy, and gives the response unread. A path with no first slash is under the project's `api`. */
  async function open(path: string, { body, headers }: Sending = {}): Promise<IncomingMessage> {
    const sent = request({
      host: "127.0.0.1",
      port,
      servername: NAME,
      ca: folder.read("cert.pem"),
      path: path.startsWith("/") ? path : `${new URL(server.api).pathname}/${path}`,
      method: body === undefined ? "GET" : "POST",
      headers: { Host: new URL(url).host, ...headers },
      agent: false,
    });
    onTestFinished(() => void sent.destroy());
    const [response] = await once(sent.end(body && JSON.stringify(body)), "response");
    sent.on("error", () => {});
    return (response as IncomingMessage).on("error", () => {});
  }

  async function ask(path: string, sending?: Sending) {
    const response = await open(path, sending);
    return { status: response.statusCode, headers: response.headers, json: JSON.parse(await text(response)) };
  }

  return {
    url,
    server,
    open,
    ask,
    serveAgain: (...more: string[]) => serve(world, { port: server.port, flags: [...flags, ...more] }),
  };
}
