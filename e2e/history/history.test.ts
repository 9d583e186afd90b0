import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import type { Step } from "../support/scripted-agent.ts";
import { createWorld } from "../support/world.ts";

const WRITE: Step = { write: "{run}.txt", text: "done\n" };
const IN_EUROS: Step = {
  update: { sessionUpdate: "usage_update", used: 1, size: 10, cost: { amount: 2, currency: "EUR" } },
};

function worldOfAgents() {
  const world = createWorld({ script: { turns: [[WRITE, { usage: { input: 100, output: 20, cost: 0.5 } }]] } });
  world.addAgent("silent", { turns: [[WRITE]] });
  world.addAgent("european", { turns: [[WRITE, IN_EUROS], [IN_EUROS]] });
  return world;
}

test("sums up by agent and by day, and gives the same with every run.json deleted", async () => {
  const world = worldOfAgents();
  await world.user.run({ prompt: "Merged", gates: [] });
  await world.user.run({ prompt: "Discarded" });
  await world.user.discard("2a");
  await world.user.run({ prompt: "Undone", gates: [], agent: "european" });
  await world.user.undo("3a");
  await world.user.run({ prompt: "Waiting", agent: "silent" });
  await world.user.draft({ prompt: "A draft" });

  const first = await world.vibe("history", "--json");
  for (const id of ["1a", "2a", "3a", "4a", "5a"]) rmSync(world.log(id).file("run.json"));
  expect((await world.vibe("history", "--json")).stdout).toBe(first.stdout);

  const { total, by_agent, by_day, runs } = first.json;
  expect(runs).toMatchObject(["merged", "discarded", "reverted", "open"].map((result) => ({ result })));
  expect(total).toMatchObject({
    runs: 4,
    results: { merged: 1, discarded: 1, reverted: 1, open: 1, failed: 0 },
    active_ms: ["1a", "2a", "3a", "4a"].reduce((sum, id) => sum + world.log(id).state.active_ms, 0),
    tokens: 240,
    tokens_incomplete: true,
    costs: [
      { currency: "EUR", amount: 2 },
      { currency: "USD", amount: 1 },
    ],
  });
  expect(by_agent).toMatchObject([
    { agent: "european", runs: 1, tokens: null, costs: [{ currency: "EUR", amount: 2 }] },
    { agent: "scripted", runs: 2, tokens: 240, tokens_incomplete: false, costs_incomplete: false },
    { agent: "silent", runs: 1, tokens: null, costs: [], costs_incomplete: true },
  ]);
  expect(by_day.reduce((sum: number, day: { runs: number }) => sum + day.runs, 0)).toBe(4);

  const { stdout } = await world.vibe("history");
  expect(stdout).toMatch(/silent .* unknown +unknown +1 open/);
  expect(stdout).toMatch(/Total +4 .* ≥ 240 +≥ 2\.00 EUR \+ \$1\.00/);
});

test("a run that changed agents counts what each reported, in its own currency", async () => {
  const world = worldOfAgents();
  await world.user.run({ prompt: "Start" });
  await world.user.reject();
  await world.user.resume("1a", { agent: "european" });
  await world.user.send("Go on");

  expect((await world.user.call("history", {})).by_agent).toMatchObject([
    { agent: "european", runs: 1, tokens: null, costs: [{ currency: "EUR", amount: 2 }] },
    { agent: "scripted", runs: 0, tokens: 120, costs: [{ currency: "USD", amount: 0.5 }] },
  ]);
  for (const { agent, ...own } of (await world.user.call("history", {})).by_agent) {
    const filtered = await world.user.call("history", { agent });
    expect(filtered).toMatchObject({
      total: own,
      by_agent: [{ agent, ...own }],
      by_day: [own],
      runs: [{ costs: own.costs }],
    });
  }
});

test("a reviewer's tokens are the reviewer's", async () => {
  const world = createWorld({ user: { reviewer: "critic" } });
  const verdict = JSON.stringify({ verdict: "approve", summary: "Fine.", findings: [] });
  world.addAgent("critic", { turns: [[{ say: verdict }, { usage: { input: 7, output: 3 } }]] });
  world.agent.follow({ turns: [[{ say: "A spec" }], [{ say: "A plan" }], [WRITE]] });
  await world.user.run({ prompt: "Reviewed", workflow: "full", gates: [] });

  expect((await world.user.call("history", {})).by_agent).toMatchObject([
    { agent: "critic", runs: 0, tokens: 10 },
    { agent: "scripted", runs: 1, results: { merged: 1 }, tokens: null },
  ]);
  expect((await world.user.call("history", { agent: "critic" })).total).toMatchObject({ runs: 0, tokens: 10 });
  expect((await world.user.call("history", { agent: "scripted" })).total).toMatchObject({ runs: 1, tokens: null });
});

test("days are those of the time zone, and filters narrow the runs", async () => {
  const world = createWorld();
  await world.user.run({ prompt: "Merged", gates: [] });
  const host = await world.host();
  const created = Date.parse(world.log().state.created_at);
  const dayAt = (hours: number) => new Date(created + hours * 3_600_000).toISOString().slice(0, 10);

  expect((await host.call("history", { time_zone: "Etc/GMT-14" })).by_day).toMatchObject([{ day: dayAt(14) }]);
  expect((await host.call("history", { time_zone: "Etc/GMT+12" })).by_day).toMatchObject([{ day: dayAt(-12) }]);
  expect((await host.call("history", { time_zone: "UTC", since: dayAt(0) })).total.runs).toBe(1);
  expect((await host.call("history", { time_zone: "UTC", since: dayAt(24) })).total.runs).toBe(0);
  expect((await host.call("history", { agent: "another" })).total.runs).toBe(0);
  await expect(host.call("history", { time_zone: "Nowhere" })).rejects.toMatchObject({ code: "invalid_input" });
  expect((await world.vibe("history", "--since", "yesterday")).exitCode).toBe(2);
});

test("a run whose host was killed is open, and a damaged run is named and left out", async () => {
  const world = createWorld({ script: { turns: [[{ wait: "never" }]] } });
  const owner = world.start("run", "Hang");
  await world.agent.reached("never");
  await owner.stop("SIGKILL");
  await world.user.draft({ prompt: "Damaged" });
  rmSync(world.log("2a").file("events.jsonl"));

  const history = await world.vibe("history", "--json");

  expect(history.json.runs).toMatchObject([{ id: "1a", result: "open" }]);
  expect(history.stderr).toContain("Run 2a can't be opened");
  rmSync(world.log().file("run.json"));
  expect((await world.vibe("history", "--json")).stdout).toBe(history.stdout);
});
