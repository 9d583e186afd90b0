import { describe, expect, test } from "vitest";
import { createLatch } from "../support/latch.ts";
import type { Script } from "../support/scripted-agent.ts";
import { createWorld, type World } from "../support/world.ts";

const HELD: Script = { turns: [[{ wait: "go-{run}" }, { write: "{run}.txt", text: "done\n" }]] };

describe("past the concurrency limit", () => {
  async function hostWithRuns(world: World, count: number) {
    const host = await world.host();
    for (let task = 1; task <= count; task++) await host.call("create", { prompt: `Task ${task}` });
    return { host, statuses: async () => (await host.call("list", {})).map(({ status }) => status) };
  }

  test("runs queue, and start in order as others reach a gate", async () => {
    const world = createWorld({ user: { concurrency: 2 }, script: HELD });
    const { statuses } = await hostWithRuns(world, 4);
    await Promise.all([world.agent.reached("go-1a"), world.agent.reached("go-2a")]);
    expect(await statuses()).toEqual(["running", "running", "queued", "queued"]);

    world.agent.signal("go-2a");
    await world.agent.reached("go-3a");

    expect(await statuses()).toEqual(["running", "waiting", "running", "queued"]);
  });

  test("a queued run can be cancelled from another process, and gives up its place", async () => {
    const world = createWorld({ user: { concurrency: 1 }, script: HELD });
    const { statuses } = await hostWithRuns(world, 3);

    await world.vibe("cancel", "2a");
    await world.vibe("cancel", "1a");
    await world.agent.reached("go-3a");

    expect(await statuses()).toEqual(["cancelled", "cancelled", "running"]);
    expect(world.log("2a").types).not.toContain("run_started");
  });

  test("a queued run whose host closes is interrupted, and can be resumed", async () => {
    const world = createWorld({ user: { concurrency: 1 }, script: HELD });
    const { host } = await hostWithRuns(world, 2);

    await host.close();
    expect(world.log("2a").state.status).toBe("interrupted");

    world.agent.signal("go-2a");
    await world.user.resume("2a");
    expect(world.log("2a").state.status).toBe("waiting");
  });
});

test("runs that many processes start at once get their own numbers, and all land, one after another", async () => {
  const world = createWorld({ config: { checks: ["true"] } });
  const ids = ["1a", "2a", "3a", "4a", "5a"];

  const runs = await Promise.all(ids.map(() => world.vibe("run", "Write a file", "--gates", "none")));

  expect(runs.map(({ exitCode }) => exitCode)).toEqual([0, 0, 0, 0, 0]);
  expect(world.project.git("rev-list", "--count", "--first-parent", "main")).toBe("6");
  for (const id of ids) {
    const [landing] = world.landings(id);
    expect(world.project.git("show", "--name-only", "--format=", landing!)).toBe(`${id}.txt`);
    expect(world.project.git("diff", world.log(id).all("checks_passed").at(-1)!.commit, landing!)).toBe("");
  }
  expect(world.project.git("status", "--porcelain")).toBe("");
});

describe("while one run is landing", () => {
  async function holdFirstLanding(world: World) {
    const latch = createLatch(world);
    await world.user.run({ prompt: "First" });
    const hook = `#!/bin/sh\necho $VIBE_RUN >> ~/commits\nif [ $VIBE_RUN = 1a ]; then ${latch.command}; fi\n`;
    world.project.write({ ".git/hooks/pre-commit": hook });
    const first = world.start("approve", "1a");
    await latch.reached();
    return { first, latch };
  }

  test("another on the same base waits, and lands on top of it", async () => {
    const world = createWorld();
    const { first, latch } = await holdFirstLanding(world);
    const second = world.user.run({ prompt: "Second", gates: [] });
    await world.log("2a").event("phase_started", { phase: "merge" });

    latch.open();
    await Promise.all([first.ended, second]);

    expect(world.project.git("log", "--format=%s")).toBe("Second\nFirst\nFirst commit");
    expect(world.home.read("commits")).toBe("1a\n2a\n");
  });

  test("another on a different base doesn't wait", async () => {
    const world = createWorld();
    world.project.git("branch", "release");
    await holdFirstLanding(world);

    expect(await world.user.run({ prompt: "Second", base: "release", gates: [] })).toMatchObject({ status: "done" });
    expect(world.landings("2a")).toHaveLength(1);
  });

  test("the death of its owner frees the base", async () => {
    const world = createWorld();
    const { first } = await holdFirstLanding(world);
    const second = world.user.run({ prompt: "Second", gates: [] });
    await world.log("2a").event("phase_started", { phase: "merge" });

    await first.stop("SIGKILL");

    expect(await second).toMatchObject({ status: "done" });
    expect((await world.user.show()).status).toBe("interrupted");
  });
});

test("a run whose agent is resolving a conflict doesn't hold the base", async () => {
  const world = createWorld({ script: { turns: [[{ write: "README.md", text: "theirs" }], [{ wait: "never" }]] } });
  world.addAgent("other", { turns: [[{ write: "other.txt", text: "other" }]] });
  await world.user.run({ prompt: "Edit the README" });
  world.project.commit({ "README.md": "mine" });
  const { approval } = await world.log().gate();
  await (await world.host()).call("approve", { run: "1a", approval });
  await world.agent.reached("never");

  expect(await world.user.run({ prompt: "Second", agent: "other", gates: [] })).toMatchObject({ status: "done" });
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

  await Promise.all(ids.map((id) => world.user.approve(id)));
  // The later of each pair needed the agent again, so it is shown again.
  const askedAgain = ids.filter((id) => world.log(id).state.status === "waiting");
  expect(askedAgain).toEqual([expect.stringMatching(/^[12]a$/), expect.stringMatching(/^[34]a$/)]);
  await Promise.all(askedAgain.map((id) => world.user.approve(id)));

  expect(ids.map((id) => world.log(id).state.outcome)).toEqual(ids.map(() => "merged"));
  expect(world.project.read("shared.txt")).toBe("one and two\n");
  const commits = world.project.git("rev-list", "main").split("\n");
  expect(commits).toHaveLength(11);
  for (const commit of commits) {
    world.project.git("checkout", "--quiet", commit);
    expect((await world.spawn("sh", ["-c", check]).ended).exitCode, commit).toBe(0);
  }
});
