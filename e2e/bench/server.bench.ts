import { expect, test } from "vitest";
import type { Envelope } from "../../engine/contract/events.ts";
import type { Seam } from "../../engine/contract/seam.ts";
import { Served, untilTestEnds } from "../server/serve.ts";
import { BUILT_CLI } from "../support/paths.ts";
import type { World } from "../support/world.ts";
import { benchWorld, percentile, promptFor, reportLimit, startProbed } from "./measure.ts";

async function probedServer(world: World) {
  const { command, figures } = startProbed(world, [BUILT_CLI, "serve", "--port", "0", "--json"]);
  await command.printed("\n");
  return { command, figures, client: new Served(command).client };
}

/** A run's events as they arrive, up to its gate. */
async function* untilGate(seam: Seam, run: string): AsyncGenerator<Envelope> {
  for await (const batch of seam.subscribe(run, 0, untilTestEnds())) {
    for (const envelope of batch) {
      yield envelope;
      if (envelope.event.type === "approval_requested" && envelope.event.kind === "merge") return;
    }
  }
}

const timesIn = (text: string) => text.split(";").slice(0, -1).map(Number);

test("a chunk's way to a client", async () => {
  const { client } = await probedServer(benchWorld());
  const { id } = await client.call("create", { prompt: promptFor({ chunks: 1000, gapMs: 7 }) });
  const delays: number[] = [];
  for await (const { event } of untilGate(client, id)) {
    if (event.type === "agent_text") delays.push(...timesIn(event.text).map((sent) => Date.now() - sent));
  }
  expect(delays).toHaveLength(1000);
  reportLimit("An agent's chunk to an SSE client, p95", percentile(delays, 95), 60);
});

test("an approval's way to the agent", async () => {
  const world = benchWorld();
  world.start("run", promptFor({ chunks: 0, questions: 100 }), "--json");
  await world.log().permission();
  const seam = await world.host();
  const decided: number[] = [];
  const heard: number[] = [];
  for await (const { event } of untilGate(seam, "1a")) {
    if (event.type === "agent_text") heard.push(...timesIn(event.text));
    if (event.type !== "approval_requested" || event.kind !== "permission") continue;
    decided.push(Date.now());
    await seam.call("approve", { run: "1a", approval: event.approval });
  }
  expect(heard).toHaveLength(100);
  reportLimit(
    "An approval to the agent, across processes, p95",
    percentile(
      heard.map((time, index) => time - decided[index]),
      95,
    ),
    50,
  );
});

test("many runs and subscribers", async () => {
  const world = benchWorld();
  const { command, figures, client } = await probedServer(world);
  command.signal("SIGUSR2");
  const prompt = promptFor({ chunks: 500, calls: 20, gapMs: 20 });
  async function read(id: string) {
    const envelopes: Envelope[] = [];
    for await (const envelope of untilGate(client, id)) envelopes.push(envelope);
    return envelopes;
  }
  const followed = Array.from({ length: 50 }, async () => {
    const { id } = await client.call("create", { prompt });
    return { id, streams: await Promise.all([read(id), read(id)]) };
  });
  const runs = await Promise.all(followed);
  await command.stop();
  for (const { id, streams } of runs) {
    const { envelopes, text } = world.log(id);
    const toGate = envelopes.slice(0, envelopes.findIndex(({ event }) => event.type === "approval_requested") + 1);
    expect(streams).toEqual([toGate, toGate]);
    expect(timesIn(text)).toHaveLength(500);
  }
  reportLimit("50 runs and 100 subscribers, nothing lost: event-loop delay, p99", figures().delayMs, 25);
});
