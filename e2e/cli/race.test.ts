import { expect, test } from "vitest";
import type { Run } from "../../engine/contract/run.ts";
import { userOf } from "../support/user.ts";
import { createWorld } from "../support/world.ts";

const RACE = ["run", "Task", "--agent", "scripted", "--agent", "rival"];

function raceWorld() {
  const world = createWorld({
    script: { turns: [[{ write: "a.txt", text: "mine\n" }, { usage: { input: 10, output: 5, cost: 0.25 } }]] },
    config: { checks: ["true"] },
  });
  world.addAgent("rival", { turns: [[{ write: "a.txt", text: "theirs\nand more\n" }]] });
  return world;
}

test("a race has a run for each agent, always stops at the gate, and is compared side by side", async () => {
  const world = raceWorld();
  const race = await world.vibe(...RACE, "--gates", "none", "--no-wait");
  expect(race.exitCode).toBe(3);
  const runs: Run[] = (await world.vibe("compare", "1", "--json")).json;
  expect(runs.map(({ id, agent, status }) => [id, agent, status])).toEqual([
    ["1a", "scripted", "waiting"],
    ["1b", "rival", "waiting"],
  ]);
  const { stdout } = await world.vibe("compare", "1");
  expect(stdout).toMatch(/Changes +1 file, \+1 -0 +1 file, \+2 -0/);
  expect(stdout).toMatch(/Tokens +15 +unknown\nCost +\$0\.25 +unknown/);
  expect((await world.vibe("show", "1")).stderr).toContain("1a, 1b");

  const merged = await world.vibe("approve", "1b");
  expect(merged.stdout).toContain("vibe discard 1a");
  expect(world.project.read("a.txt")).toBe("theirs\nand more\n");
});

test("a followed race ends when another process merges one run", async () => {
  const world = raceWorld();
  const race = world.start(...RACE, "--json");
  await Promise.all([world.log("1a").gate(), world.log("1b").gate()]);
  await world.user.approve();
  expect((await race.ended).exitCode).toBe(0);
  for (const id of ["1a", "1b"])
    expect(race.envelopes.filter(({ event }) => event.run === id)).toEqual(world.log(id).envelopes);
  expect(world.log("1b").state.status).toBe("waiting");
});

test("one agent races its models in the background", async () => {
  const world = createWorld({ script: { models: ["small", "large"], turns: [[{ write: "a.txt", text: "a" }]] } });
  const { json } = await world.vibe("run", "Task", "--model", "small", "--model", "large", "--detach", "--json");
  expect(json.map(({ id }: Run) => id)).toEqual(["1a", "1b"]);
  const runs = await Promise.all(["1a", "1b"].map((id) => world.log(id).status("waiting")));
  expect(runs.map(({ session }) => session?.model)).toEqual(["small", "large"]);
});

test("a race with an unknown agent makes nothing", async () => {
  const world = createWorld();
  expect((await world.vibe(...RACE, "--json")).json.error.code).toBe("unknown_agent");
  expect(await world.user.call("list", {})).toEqual([]);
});

test("a run says when it would conflict with the base or with another task's run, but not with its rivals", async () => {
  const world = raceWorld();
  world.addAgent("apart", { turns: [[{ write: "b.txt", text: "b\n" }]] });
  const user = await userOf(world);
  const rivals = await user.call("race", { prompt: "Task", entrants: [{ agent: "scripted" }, { agent: "rival" }] });
  await Promise.all(rivals.map(user.rested));
  await world.user.run({ prompt: "Same file" });
  await world.user.run({ prompt: "Other file", agent: "apart" });
  world.project.commit({ "b.txt": "the user's\n" });

  expect(await (await world.host()).call("conflicts", {})).toEqual([
    { run: "1b", with: "run", other: "2a", files: ["a.txt"] },
    { run: "2a", with: "run", other: "1b", files: ["a.txt"] },
    { run: "3a", with: "base", other: "main", files: ["b.txt"] },
  ]);
  expect((await world.vibe("show", "3")).stdout).toContain("3a would conflict with main in b.txt");
});
