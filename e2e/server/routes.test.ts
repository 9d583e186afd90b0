import { once } from "node:events";
import { connect } from "node:net";
import { text as textOf } from "node:stream/consumers";
import { expect, test } from "vitest";
import { z } from "zod";
import { OPERATION_NAMES } from "../../engine/contract/http.ts";
import { createWorld } from "../support/world.ts";
import { serve } from "./serve.ts";

test("a run goes from POST /runs to a merge, with the statuses that the API promises", async () => {
  const world = createWorld();
  const server = await serve(world);
  const created = await server.ask("runs", { body: { prompt: "Write a file" } });
  expect(created).toMatchObject({ status: 201, json: { id: "1a" } });
  const { approval } = await world.log().gate();
  expect((await server.ask("runs/1a")).json).toEqual((await world.vibe("show", "1a", "--json")).json);
  expect((await server.ask("runs/1a/events?after=1&limit=2")).json).toEqual(world.log().envelopes.slice(1, 3));
  expect((await server.ask("runs/1a/events?after=&limit=")).json).toEqual(world.log().envelopes);

  const refusals: [string, string | object | undefined, number, string][] = [
    ["runs/1a/approve", {}, 400, "invalid_input"],
    ["runs/1a/approve", "{not json", 400, "invalid_input"],
    ["runs/1a/approve", "[]", 400, "invalid_input"],
    ["runs/1a/approve", { approval, run: "2a" }, 400, "invalid_input"],
    ["runs/1a/approve", { approval: "a999" }, 404, "not_found"],
    ["runs/1a/approve", undefined, 404, "not_found"],
    ["runs/1a/start", "", 409, "wrong_state"],
    ["runs/1a/events?after=soon", undefined, 400, "invalid_input"],
    ["runs/1a/stream?after=-1", undefined, 400, "invalid_input"],
    ["runs/2a/stream", undefined, 404, "not_found"],
    ["/api/v1/projects/other/stream", undefined, 404, "not_found"],
  ];
  for (const [path, body, status, code] of refusals) {
    expect(await server.ask(path, { body }), path).toMatchObject({ status, json: { error: { code } } });
  }

  const decision = { body: { approval }, headers: { "Vibe-Client": "neovim" } };
  expect((await server.ask("runs/1a/approve", decision)).status).toBe(200);
  expect(await server.ask("runs/1a/approve", decision)).toMatchObject({
    status: 409,
    json: { error: { code: "already_decided", message: expect.stringContaining("neovim") } },
  });
  expect(await world.log().status("done")).toMatchObject({ outcome: "merged" });
});

test("a stream gives the seq as id and the envelope as data, and Last-Event-ID wins", async () => {
  const world = createWorld();
  const server = await serve(world);
  await world.user.run({ prompt: "Write a file", gates: [] });
  const heard = await server.listen("runs/1a/stream?after=1", { headers: { "Last-Event-ID": "4" } });
  await heard.includes("run_finished");
  const events = world
    .log()
    .envelopes.slice(4)
    .map((envelope) => `id: ${envelope.seq}\ndata: ${JSON.stringify(envelope)}\n\n`);
  expect(heard.response.headers["content-type"]).toBe("text/event-stream");
  expect(heard.text).toBe(`retry: 1000\n\n${events.join("")}`);
});

test("a client that stops reading holds up neither the run nor another client, and loses nothing", async () => {
  const turn = [{ wait: "stalled" }, { say: "x".repeat(10_000), times: 2000 }, { write: "a.txt", text: "a" }];
  const world = createWorld({ script: { turns: [turn] } });
  const server = await serve(world);
  await server.client.call("create", { prompt: "Say a lot", gates: [] });
  const stalled = await server.listen("runs/1a/stream");
  stalled.response.pause();
  const reading = await server.listen("runs/1a/stream");
  world.agent.signal("stalled");

  await reading.includes("run_finished");
  expect(stalled.text).not.toContain("run_finished");
  stalled.response.resume();
  await stalled.includes("run_finished");
  expect(stalled.text === reading.text).toBe(true);
});

test("tool output is plain text, in whole or by any range of its bytes", async () => {
  const output = "<b>é</b>".repeat(200_000);
  const turn = [
    { tool: "Long", output },
    { tool: "Empty", output: "" },
    { write: "a.txt", text: "a" },
  ];
  const world = createWorld({ script: { turns: [turn] } });
  const server = await serve(world);
  await world.user.run({ prompt: "Print" });
  const [long, empty] = world
    .log()
    .all("tool_returned")
    .map(({ call }) => `runs/1a/tool-output/${call}`);
  const range = (Range: string) => server.ask(long!, { headers: { Range } });

  const whole = await server.ask(long!);
  expect(whole.text === output).toBe(true);
  expect(whole.headers).toMatchObject({
    "content-type": "text/plain; charset=utf-8",
    "x-content-type-options": "nosniff",
  });
  expect(await range("bytes=3-4")).toMatchObject({
    status: 206,
    text: "é",
    headers: { "content-range": "bytes 3-4/1800000" },
  });
  expect(await range("bytes=-4")).toMatchObject({ status: 206, text: "</b>" });
  expect(await range("bytes=1799997-9999999")).toMatchObject({ status: 206, text: "/b>" });
  expect(await range("bytes=1800000-")).toMatchObject({ status: 416, headers: { "content-range": "bytes */1800000" } });
  expect(await server.ask(empty!)).toMatchObject({ status: 200, text: "" });
  expect((await server.ask("runs/1a/tool-output/c999")).status).toBe(404);
});

test("the server outlives clients that hang up as soon as they have a call's output, as curl does", async () => {
  const world = createWorld();
  const server = await serve(world);
  await world.user.run({ prompt: "Write a file", checks: ["echo passed"] });
  const { call } = await world.log().event("validation_finished");
  const path = `runs/1a/tool-output/${call}`;
  const fetchAndHangUp = async () => {
    const response = await server.open(path, { headers: { Connection: "keep-alive" } });
    const { socket } = response;
    await once(response, "data");
    socket.destroy();
  };
  for (let round = 0; round < 10; round++) await Promise.all(Array.from({ length: 10 }, fetchAndHangUp));
  expect((await server.ask(path)).text).toBe("passed\n");
});

test("a POST needs no Content-Length: its body can come in chunks, or be left out", async () => {
  const server = await serve(createWorld());
  const chunked = { body: { prompt: "Später", draft: true }, headers: { "Transfer-Encoding": "chunked" } };
  expect(await server.ask("runs", chunked)).toMatchObject({ status: 201, json: { prompt: "Später" } });

  const socket = connect(server.port, "127.0.0.1");
  const headers = ["Host: 127.0.0.1", `Authorization: Bearer ${server.token}`, "Connection: close"];
  socket.write(`POST ${new URL(server.api).pathname}/runs/1a/discard HTTP/1.1\r\n${headers.join("\r\n")}\r\n\r\n`);
  expect(await textOf(socket)).toMatch(/^HTTP\/1.1 200 .*"outcome":"discarded"/s);
});

test("no part of a key is left in the title of an edited draft", async () => {
  const world = createWorld();
  world.env.SOME_API_KEY = `dummy-${"0123456789".repeat(9)}`;
  const server = await serve(world);
  await server.ask("runs", { body: { prompt: "First", draft: true } });
  const edited = await server.ask("runs/1a/edit", { body: { prompt: `Use ${world.env.SOME_API_KEY}` } });
  expect(edited.json).toMatchObject({ title: "Use [hidden]", prompt: "Use [hidden]" });
});

test("the OpenAPI document has every operation, and its schemas accept what the server sends", async () => {
  const world = createWorld();
  const server = await serve(world);
  await world.user.run({ prompt: "Write a file" });
  const { text, json: document } = await server.ask("/api/v1/openapi.json");
  const described = Object.values<object>(document.paths).flatMap((methods) => Object.values(methods));
  expect(described.map(({ operationId }) => operationId)).toEqual(expect.arrayContaining(OPERATION_NAMES));
  expect(document.paths["/projects/{project}/runs/{run}/reject"].post.requestBody.content).toMatchObject({
    "application/json": { schema: { required: ["approval"] } },
  });

  const { components, paths } = JSON.parse(text.replaceAll("#/components/schemas/", "#/$defs/"));
  for (const path of ["runs", "runs/{run}", "runs/{run}/events", "runs/{run}/diff", "project"]) {
    const { schema } = paths[`/projects/{project}/${path}`].get.responses[200].content["application/json"];
    const check = z.fromJSONSchema({ ...schema, $defs: components.schemas });
    expect(check.safeParse((await server.ask(path.replace("{run}", "1a"))).json).error, path).toBeUndefined();
    expect(check.safeParse([{}]).success, path).toBe(false);
  }
});

test("the page is served with a policy that allows only its own files and server", async () => {
  const server = await serve(createWorld());
  const { status, headers, text } = await server.ask("/", { headers: { Authorization: undefined } });
  expect(status).toBe(200);
  expect(text).not.toContain(server.token);
  expect(headers["content-security-policy"]).toMatch(/default-src 'none'; script-src 'self';.*connect-src 'self'/);
  expect(headers["content-security-policy"]).not.toContain("unsafe");
});
