import { expect, test } from "vitest";
import type { Run } from "../../engine/contract/run.ts";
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
  await world.vibe("approve", "1a");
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
  expect((await world.vibe("list", "--json")).json).toEqual([]);
});

test("a run says when it would conflict with the base or with another task's run, but not with its rivals", async () => {
  const world = raceWorld();
  world.addAgent("apart", { turns: [[{ write: "b.txt", text: "b\n" }]] });
  await world.vibe(...RACE, "--no-wait");
  await world.vibe("run", "Same file", "--no-wait");
  await world.vibe("run", "Other file", "--agent", "apart", "--no-wait");
  world.project.commit({ "b.txt": "the user's\n" });

  expect(await (await world.host()).call("conflicts", {})).toEqual([
    { run: "1b", with: "run", other: "2a", files: ["a.txt"] },
    { run: "2a", with: "run", other: "1b", files: ["a.txt"] },
    { run: "3a", with: "base", other: "main", files: ["b.txt"] },
  ]);
  expect((await world.vibe("show", "3")).stdout).toContain("3a would conflict with main in b.txt");
});

test("ten runs approved at once leave a base on which every commit passes the checks", async () => {
  const check =
    "! grep -rqs '^<<<<<<<' --exclude-dir=.git --exclude-dir=.vibe . && ! { [ -f left.txt ] && [ -f right.txt ]; }";
  const world = createWorld({ files: { "shared.txt": "start\n" }, config: { checks: [check] } });
  for (const side of ["one", "two"]) {
    world.addAgent(side, {
      turns: [[{ write: "shared.txt", text: `${side}\n` }], [{ write: "shared.txt", text: "one and two\n" }]],
    });
  }
  for (const side of ["left", "right"]) {
    world.addAgent(side, {
      turns: [[{ write: `${side}.txt`, text: side }], [{ shell: `mv ${side}.txt ${side}-renamed.txt` }]],
    });
  }
  const agents = ["one", "two", "left", "right", ...Array<string>(6).fill("scripted")];
  const maker = await world.host();
  const ids: string[] = [];
  for (const agent of agents) ids.push((await maker.call("create", { prompt: `Task of ${agent}`, agent })).id);
  await Promise.all(ids.map((id) => world.log(id).gate()));
  await maker.close();

  await Promise.all(ids.map((id) => world.vibe("approve", id)));
  // The later of each pair needed the agent again, so it is shown again.
  const askedAgain = ids.filter((id) => world.log(id).state.status === "waiting");
  expect(askedAgain).toEqual([expect.stringMatching(/^[12]a$/), expect.stringMatching(/^[34]a$/)]);
  await Promise.all(askedAgain.map((id) => world.vibe("approve", id)));

  expect(ids.map((id) => world.log(id).state.outcome)).toEqual(ids.map(() => "merged"));
  expect(world.project.read("shared.txt")).toBe("one and two\n");
  const commits = world.project.git("rev-list", "main").split("\n");
  expect(commits).toHaveLength(11);
  for (const commit of commits) {
    world.project.git("checkout", "--quiet", commit);
    expect((await world.spawn("sh", ["-c", check]).ended).exitCode, commit).toBe(0);
  }
});
