import fc from "fast-check";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { connect, createServer, type AddressInfo } from "node:net";
import { dirname } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { VibeClient, type ConnectionState } from "../../engine/client/client.ts";
import { findServer } from "../../engine/client/local.ts";
import type { Step } from "../support/scripted-agent.ts";
import { createWorld, type World } from "../support/world.ts";
import { collect, serve } from "./serve.ts";

function localEndpoint(world: World) {
  return findServer(world.project.path, world.env);
}

/** Relays to the world's server, and cuts each connection after the next of these numbers of bytes. */
async function startCutter(world: World, cuts: number[]) {
  const cutter = { port: 0, made: 0 };
  const relay = createServer((near) => {
    near.on("error", () => {});
    const endpoint = localEndpoint(world);
    if (!endpoint) return void near.destroy();
    const far = connect(Number(new URL(endpoint.api).port), "127.0.0.1");
    let left = cuts[cutter.made] ?? Infinity;
    near.on("close", () => far.destroy()).pipe(far);
    far.on("error", () => {}).on("close", () => near.end());
    far.on("data", (bytes) => {
      near.write(bytes.subarray(0, left));
      left -= bytes.length;
      if (left > 0) return;
      cutter.made += 1;
      far.destroy();
    });
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void relay.close());
  cutter.port = (relay.address() as AddressInfo).port;
  return cutter;
}

test("a client cut off at 200 seeded points, across a restart, gets every event once and in order", async () => {
  const stages = Array.from({ length: 10 }, (_, stage) => `stage-${stage}`);
  const work = Array.from({ length: 80 }, (_, step): Step => ({ tool: `Step ${step}`, output: "é🙂\n".repeat(step) }));
  const turn = stages.flatMap((stage): Step[] => [...work, { say: `${stage} done. ` }, { wait: stage }]);
  const world = createWorld({ script: { turns: [[...turn, { write: "a.txt", text: "a" }]] } });
  const first = await serve(world);
  const owner = world.start("run", "Work for long", "--gates", "none");
  await world.log().event("run_created");

  // From inside the response's headers to several events past them, the middle of a character included.
  const cuts = fc.sample(fc.noBias(fc.integer({ min: 300, max: 5000 })), { seed: 5, numRuns: 200 });
  const cutter = await startCutter(world, cuts);
  const client = new VibeClient({
    endpoint() {
      const endpoint = localEndpoint(world);
      return endpoint && { ...endpoint, api: endpoint.api.replace(/:\d+/, `:${cutter.port}`) };
    },
  });
  const batches = collect((signal) => client.subscribe("1a", 0, signal));
  const said = () => batches.flat().map(({ event }) => (event.type === "agent_text" ? event.text : ""));

  for (const stage of stages) {
    await expect.poll(() => said().join("")).toContain(stage);
    world.agent.signal(stage);
    if (stage !== "stage-3") continue;
    await first.command.stop("SIGKILL");
    expect((await serve(world)).token).not.toBe(first.token);
    expect(cutter.made).toBeLessThan(200);
  }
  expect((await owner.ended).exitCode).toBe(0);
  await expect.poll(() => batches.at(-1)?.at(-1)?.event.type).toBe("run_finished");
  expect(cutter.made).toBe(200);
  expect(batches.flat()).toEqual(world.log().envelopes);
});

test("the feed catches up after a restart, with the runs that went away meanwhile", async () => {
  const world = createWorld();
  const states: ConnectionState[] = [];
  const client = new VibeClient({ endpoint: () => localEndpoint(world), onStateChange: (state) => states.push(state) });
  await world.vibe("add", "One");
  await world.vibe("add", "Two");
  const first = await serve(world);
  const updates = collect((signal) => client.feed(signal));
  await expect.poll(() => updates.length).toBe(1);

  await first.command.stop();
  await expect(client.call("list", {})).rejects.toMatchObject({ code: "unreachable" });
  await world.vibe("add", "Three");
  rmSync(dirname(world.log("1a").file("")), { recursive: true });
  await serve(world);
  await expect.poll(() => updates[1]).toMatchObject({ runs: [{ id: "2a" }, { id: "3a" }], removed: ["1a"] });
  expect(states).toEqual(["connected", "disconnected", "connected"]);
});

test("a client with a token from before a restart says so, and carries on once it has the new one", async () => {
  const world = createWorld();
  let server = await serve(world);
  const client = new VibeClient({ endpoint: () => server });
  const updates = collect((signal) => client.feed(signal));
  await expect.poll(() => client.state).toBe("connected");

  await server.command.stop();
  const second = await serve(world, { port: server.port });
  await expect.poll(() => client.state).toBe("unauthorized");
  await world.vibe("add", "One");
  server = second;
  await expect.poll(() => updates.at(-1)?.runs).toMatchObject([{ id: "1a" }]);
  expect(client.state).toBe("connected");
});
