import { expect, test } from "vitest";
import type { Envelope } from "../../engine/contract/events.ts";
import { createWorld } from "../support/world.ts";

test("another process gets everything after any seq, then live text, with no gap and no repeat", async () => {
  const world = createWorld({
    script: {
      turns: [[{ say: "Before. " }, { wait: "go" }, { say: "Live." }, { wait: "end" }, { write: "a.txt", text: "a" }]],
    },
  });
  const log = world.log();
  world.start("run", "Talk", "--gates", "none");
  await log.event("agent_text");
  const starts = [0, 3, log.state.seq - 1];
  const subscribers = starts.map((after) => world.start("events", "1a", "--after", String(after), "--follow"));
  await Promise.all(subscribers.map((subscriber) => subscriber.printed("Before.")));

  world.agent.signal("go");
  await Promise.all(subscribers.map((subscriber) => subscriber.printed("Live.")));
  world.agent.signal("end");
  await Promise.all(subscribers.map(({ ended }) => ended));

  expect(subscribers.map(({ envelopes }) => envelopes)).toEqual(starts.map((after) => log.envelopes.slice(after)));
});

test("subscribers that join during a flood all see the same log", async () => {
  const burst = [{ say: "word ", times: 300 }, { tool: "Look" }];
  const turn = [...Array.from({ length: 100 }, () => burst).flat(), { write: "a.txt", text: "a" }];
  const world = createWorld({ script: { turns: [turn] } });
  const host = await world.host();
  world.start("run", "Talk", "--gates", "none");
  await world.log().event("run_created");

  async function collect(after: number, onBatch = (_batch: Envelope[]) => {}): Promise<Envelope[]> {
    const seen: Envelope[] = [];
    for await (const batch of host.subscribe("1a", after, new AbortController().signal)) {
      seen.push(...batch);
      onBatch(batch);
      if (batch.some(({ event }) => event.type === "run_finished")) break;
    }
    return seen;
  }
  const joiners = new Map<number, Promise<Envelope[]>>();
  const first = await collect(0, ([head]) => joiners.set(head!.seq - 1, collect(head!.seq - 1)));

  expect(first).toEqual(world.log().envelopes);
  expect(world.log().text).toBe("word ".repeat(30_000));
  for (const [after, seen] of joiners) expect(await seen).toEqual(first.slice(after));
});

test("a subscription goes on across a change of owner", async () => {
  const world = createWorld();
  await world.user.run({ prompt: "Write a file" });
  const subscriber = world.start("events", "1a", "--follow");
  await subscriber.printed("approval_requested");

  await world.user.reject("1a", { reason: "Look again" });
  await world.user.approve();

  expect((await subscriber.ended).envelopes).toEqual(world.log().envelopes);
});

test("the feed of a project with no runs yet shows one that another process creates, to its end", async () => {
  const world = createWorld();
  const feed = (await world.host()).feed(new AbortController().signal)[Symbol.asyncIterator]();
  expect((await feed.next()).value).toEqual({ runs: [], removed: [], warnings: [] });
  expect(world.project.has(".vibe")).toBe(false);

  world.start("run", "Write a file", "--gates", "none");
  const statuses: string[] = [];
  while (!statuses.includes("done")) {
    for (const { status } of (await feed.next()).value.runs) statuses.push(status);
  }

  expect(statuses).not.toContain("draft");
});

test("streams end quietly when their signal aborts or their host closes", async () => {
  const world = createWorld();
  const host = await world.host();
  await host.call("create", { prompt: "Some day", draft: true });
  const leave = new AbortController();
  const events = host.subscribe("1a", 1, leave.signal)[Symbol.asyncIterator]().next();
  const feed = host.feed(new AbortController().signal)[Symbol.asyncIterator]();
  await feed.next();
  const update = feed.next();

  leave.abort();
  expect(await events).toMatchObject({ done: true });
  await host.close();
  expect(await update).toMatchObject({ done: true });
});
