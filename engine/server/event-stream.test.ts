import { getRequestListener } from "@hono/node-server";
import { once } from "node:events";
import { createServer, get, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test, vi } from "vitest";
import { readEvents } from "../client/read-events.ts";
import { HEARTBEAT_MS } from "../contract/http.ts";
import { eventStream, sseEvent } from "./event-stream.ts";

async function listen(respond: () => Response) {
  const listener = getRequestListener(respond, { overrideGlobalObjects: false });
  const server = createServer((request, response) => void listener(request, response));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

function useFakeTimeouts() {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
}

test("an endless source is left unread while its client doesn't read, and is closed when the client goes", async () => {
  const item = "x".repeat(100_000);
  const source = { given: 0, closed: false };
  async function* endless() {
    try {
      for (; ; source.given += 1) yield item;
    } finally {
      source.closed = true;
    }
  }
  const { server, url } = await listen(() => eventStream(endless, sseEvent));
  const client = get(url, (response) => response.on("error", () => {}));
  const [, sending] = (await once(server, "request")) as [unknown, ServerResponse];

  let before = -1;
  await expect.poll(() => before === (before = source.given) && sending.writableNeedDrain).toBe(true);
  expect(sending.writableLength).toBeLessThan(4 * item.length);
  // What was read and isn't held here has gone into the two sockets, which take a few megabytes.
  expect(source.given).toBeLessThan(200);
  client.destroy();
  await expect.poll(() => source.closed).toBe(true);
});

test("a quiet stream gets heartbeats, and then the item that it was waiting for", async () => {
  useFakeTimeouts();
  let give: (item: string) => void = () => {};
  async function* late() {
    yield await new Promise((resolve) => (give = resolve));
  }
  const reader = eventStream(late, sseEvent).body!.getReader();
  const read = async () => Buffer.from((await reader.read()).value).toString();
  await read();
  for (let beat = 0; beat < 2; beat += 1) {
    const [text] = await Promise.all([read(), vi.advanceTimersByTimeAsync(HEARTBEAT_MS)]);
    expect(text).toBe(": heartbeat\n\n");
  }
  give("at last");
  expect(await read()).toBe('data: "at last"\n\n');
});

test("the client gives up on a connection that has missed two heartbeats", async () => {
  const silent = new ReadableStream({ start: (controller) => controller.enqueue(Buffer.from("data: 1\n\n")) });
  const { url } = await listen(() => new Response(silent));
  const events = readEvents((signal) => fetch(url, { signal }), new AbortController().signal);
  expect((await events.next()).value).toEqual([1]);
  useFakeTimeouts();
  const failed = expect(events.next()).rejects.toMatchObject({ code: "unreachable" });
  await vi.advanceTimersByTimeAsync(HEARTBEAT_MS * 3);
  await failed;
});
