import { expect, onTestFinished, test, vi } from "vitest";
import { pair } from "../../engine/client/requests.ts";
import { LIMITS } from "../../engine/contract/limits.ts";
import { VibeClient } from "../../engine/client/client.ts";
import { findServer } from "../../engine/client/local.ts";
import { Host } from "../../engine/host/host.ts";
import { Server } from "../../engine/server/server.ts";
import { createWorld } from "../support/world.ts";
import { serve, type Served } from "./serve.ts";

const NO_TOKEN = { Authorization: undefined };

/** Every route in the server's own OpenAPI document, but the one that pairs. */
async function routesOf(server: Served) {
  const { paths } = (await server.ask("/api/v1/openapi.json")).json;
  const project = server.api.split("/").at(-1)!;
  return Object.entries<object>({ ...paths, "/openapi.json": { get: {} } })
    .filter(([path]) => path !== "/pair")
    .flatMap(([path, methods]) =>
      Object.keys(methods).map((method) => ({
        method: method.toUpperCase(),
        path: `/api/v1${path}`.replace("{project}", project).replace("{run}", "1a").replace("{call}", "c1"),
      })),
    );
}

test("every route refuses a request with no token or a wrong one, and runs nothing", async () => {
  const world = createWorld();
  const server = await serve(world);
  const routes = await routesOf(server);
  expect(routes.length).toBeGreaterThan(25);
  const wrong = [undefined, "Bearer", "Bearer wrong", `Bearer ${server.token.slice(0, -1)}`, `Basic ${server.token}`];
  for (const { method, path } of routes) {
    const body = method === "POST" ? { prompt: "Run this", setup: ["touch ran"] } : undefined;
    for (const Authorization of wrong) {
      const { status, json } = await server.ask(path, { method, body, headers: { Authorization } });
      expect([status, json.error.code], `${method} ${path} with ${Authorization}`).toEqual([401, "unauthorized"]);
    }
  }
  expect((await server.ask(`runs?token=${server.token}`, { headers: NO_TOKEN })).status).toBe(401);
  expect(world.project.has(".vibe")).toBe(false);
});

test("a foreign Host or Origin is refused even with the token, on the page and when pairing too", async () => {
  const server = await serve(createWorld());
  const foreign = [
    { Host: `site.example:${server.port}` },
    { Host: `localhost.site.example:${server.port}` },
    { Host: "127.0.0.1.site.example" },
    { Origin: "https://site.example" },
    { Origin: "null" },
    { Origin: `http://127.0.0.1:${server.port + 1}` },
  ];
  for (const headers of foreign) {
    const answers = [
      await server.ask("runs", { headers }),
      await server.ask("stream", { headers }),
      await server.ask("/", { headers }),
      await server.ask("runs", { method: "OPTIONS", headers }),
      await server.ask("/api/v1/pair", { body: { code: server.code }, headers }),
    ];
    for (const { status, json, headers: sent } of answers) {
      expect([status, json.error.code], JSON.stringify(headers)).toEqual([403, "forbidden"]);
      expect(sent["access-control-allow-origin"]).toBeUndefined();
    }
  }
  expect((await server.ask("runs", { headers: { Origin: server.url } })).status).toBe(200);
});

test("through a tunnel with a port of its own, addresses are given as the caller sees them", async () => {
  const server = await serve(createWorld());
  const headers = { Host: "localhost:9000", Origin: "http://localhost:9000" };
  const { json } = await server.ask("/api/v1/pair", { body: { code: server.code }, headers });
  expect(json.project.api).toBe(server.api.replace(server.url, "http://localhost:9000"));
});

test("a code works once, however it is typed", async () => {
  const world = createWorld();
  const server = await serve(world);
  const { code, link } = (await world.vibe("pair", "--json")).json;
  expect(link).toContain(`#pair=${code}`);
  expect(link + server.link).not.toContain(server.token);

  const answers = await Promise.all([server.pair(` ${code.replace("-", " ").toLowerCase()}`), server.pair(code)]);
  expect(answers.map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([200, 401]);
  expect(answers.find(({ status }) => status === 200)!.json).toMatchObject({
    token: server.token,
    project: { api: server.api, root: world.project.path },
  });
  expect((await server.pair(server.code.toLowerCase().replace("-", ""))).status).toBe(200);
});

test("a code expires after two minutes", async () => {
  const world = createWorld();
  const host = new Host(world.env);
  const server = await Server.start(host, { ports: [0] });
  onTestFinished(() => server.close());
  const { root } = server.serve(await host.open(world.project.path));
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  const [early, late] = [server.pairingCode(root), server.pairingCode(root)];

  vi.advanceTimersByTime(119_999);
  expect(await pair(server.url, early.code)).toMatchObject({ token: server.token });
  vi.advanceTimersByTime(1);
  await expect(pair(server.url, late.code)).rejects.toMatchObject({ code: "unauthorized" });
});

test("five wrong guesses end every code, until a new one is made", async () => {
  const world = createWorld();
  const server = await serve(world);
  const guesses = await Promise.all(Array.from({ length: 12 }, (_, guess) => server.pair(`0000-00${guess}`)));
  expect(guesses.filter(({ status }) => status === 401)).toHaveLength(5);
  expect(guesses.filter(({ status }) => status === 429)).toHaveLength(7);
  expect(await server.pair(server.code)).toMatchObject({ status: 429, json: { error: { code: "locked_out" } } });
  expect((await server.ask("runs")).status).toBe(200);

  const { code } = (await world.vibe("pair", "--json")).json;
  expect((await server.pair(server.code)).status).toBe(401);
  expect((await server.pair(code)).status).toBe(200);
});

test("the cookie opens the two streams and nothing else", async () => {
  const world = createWorld();
  const server = await serve(world);
  await world.user.draft({ prompt: "Later" });
  const [cookie] = (await server.pair(server.code)).headers["set-cookie"]!;
  expect(cookie).toMatch(/; HttpOnly; SameSite=Strict$/);
  expect(cookie).not.toContain(server.token);
  const Cookie = cookie!.split(";")[0]!;

  for (const { method, path } of await routesOf(server)) {
    const { statusCode } = await server.open(path, { method, headers: { ...NO_TOKEN, Cookie } });
    expect(statusCode, `${method} ${path}`).toBe(path.endsWith("/stream") ? 200 : 401);
  }
  expect((await server.ask("runs", { headers: { Authorization: `Bearer ${Cookie.split("=")[1]}` } })).status).toBe(401);
  expect((await server.ask("stream", { headers: { ...NO_TOKEN, Cookie: `${Cookie}0` } })).status).toBe(401);
});

test("a body over the limit is refused, whether or not it says its length", async () => {
  const world = createWorld();
  const server = await serve(world);
  const body = { prompt: "x".repeat(LIMITS.requestBytes) };
  const answers = [
    await server.ask("runs", { body: "", headers: { "Content-Length": String(LIMITS.requestBytes + 1) } }),
    await server.ask("runs", { body, headers: { "Transfer-Encoding": "chunked" } }),
    await server.pair("x".repeat(2000)),
  ];
  for (const answer of answers) {
    expect(answer).toMatchObject({ status: 413, json: { error: { code: "too_large" } } });
    expect(answer.json.error.message).toContain("The body is over the limit");
  }
  expect((await server.ask("runs")).json).toEqual([]);
});

test("a path in place of an id reaches no file", async () => {
  const world = createWorld({ files: { "secret.txt": "the secret" } });
  const server = await serve(world);
  await world.user.run({ prompt: "Write a file" });
  const up = (times: number) => "..%2F".repeat(times);
  const attempts = {
    [`runs/${up(1)}1a`]: 400,
    [`runs/${up(3)}secret.txt/events`]: 400,
    [`runs/${up(1)}1a/stream`]: 400,
    [`runs/1a/tool-output/${up(4)}secret`]: 400,
    [`runs/1a/output?call=${up(4)}secret`]: 400,
    "runs/1a/attachment?file=secret.txt": 404,
    [`runs/1a/attachment?file=${up(5)}secret.txt`]: 404,
    [`/api/v1/projects/${encodeURIComponent(world.project.path)}/runs`]: 404,
    "/../vibe.js": 404,
    "/%2e%2e/vibe.js": 400,
    [`/${up(1)}vibe.js`]: 404,
    "/..\\vibe.js": 400,
  };
  for (const [path, status] of Object.entries(attempts)) {
    const answer = await server.ask(path);
    expect([answer.status, answer.json.error.code], path).toEqual([
      status,
      status === 400 ? "invalid_input" : "not_found",
    ]);
    expect(answer.text).not.toContain("the secret");
  }
});

test("an agent gets neither a token nor a code from the CLI", async () => {
  const world = createWorld();
  await serve(world);
  world.env.VIBE_RUN = "1a";
  expect((await world.vibe("pair", "--json")).json.error.code).toBe("forbidden");
  expect((await world.vibe("serve", "--port", "0", "--json")).json.error.code).toBe("forbidden");
});

test("a client that runs for an agent can read, and can't decide", async () => {
  const world = createWorld();
  await world.vibe("run", "Work", "--no-wait");
  await serve(world);
  const clientOf = (env: object) =>
    new VibeClient({ endpoint: findServer(world.project.path, { ...world.env, ...env })! });
  const agent = clientOf({ VIBE_RUN: "1a" });
  const answer = { run: "1a", approval: (await agent.call("show", { run: "1a" })).approvals[0]!.id };

  await expect(agent.call("approve", answer)).rejects.toMatchObject({ code: "forbidden" });
  await expect(agent.call("show", { run: "9a" })).rejects.toMatchObject({ remedy: { action: "list" } });
  expect(world.log().state.status).toBe("waiting");

  await clientOf({}).call("approve", answer);
  await world.log().status("done");
});

test("an agent gets no pairing code", async () => {
  const server = await serve(createWorld());

  const { status, json } = await server.ask("pairing-codes", { body: {}, headers: { "Vibe-Run": "1a" } });

  expect([status, json.error?.code]).toEqual([403, "forbidden"]);
});
