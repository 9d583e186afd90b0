import { expect, test } from "vitest";
import { builds, proposes } from "../support/plans.ts";
import { createWorld } from "../support/world.ts";

test("a plan is read as a list, and a yes leaves its subtasks to a background host that ends at the gate", async () => {
  const replies = [
    proposes([{ id: "a" }, { id: "b", after: ["a"] }]),
    builds("a"),
    builds("b", [{ wait: "go" }, { write: "b.txt", text: "b\n" }]),
  ];
  const world = createWorld({ script: { replies } });

  expect((await world.vibe("run", "Do it", "--workflow", "split", "--no-wait")).exitCode).toBe(3);
  expect((await world.vibe("show", "1a")).stdout).toMatch(
    /One at a time\.\s+a: Part a\s+\[a\]\s+b: Part b \(after a\)/,
  );
  expect(await world.vibe("approve", "1a")).toMatchObject({
    exitCode: 3,
    stdout: expect.stringContaining("1a: 0 of 2 subtasks merged"),
  });
  await world.agent.reached("go");
  expect((await world.vibe("show", "1a")).stdout).toMatch(/2a +Part a +Merged\n +3a +Part b +Build/);
  expect((await world.vibe("stop", "1a")).stderr).toContain("vibe cancel 1a");
  await world.vibe("cancel", "1a");
  // The command ends at once, so it must not be the one that drives the subtask.
  expect(await world.vibe("resume", "1a")).toMatchObject({ exitCode: 3, stdout: expect.stringContaining("1 of 2") });
  world.agent.signal("go");
  await world.log().event("approval_requested", { kind: "merge" });
  await expect.poll(() => world.processes()).toEqual([]);

  expect((await world.vibe("approve", "1a")).exitCode).toBe(0);
  expect((await world.vibe("why", "b.txt:1")).stdout).toMatch(/Subtask +3a +Part b/);
});

test("resume --all carries on what a restart interrupted, and watches for what waits", async () => {
  const world = createWorld({
    script: { replies: [{ to: "", steps: [{ wait: "go" }, { write: "{run}.txt", text: "x" }] }] },
  });
  const host = await world.host();
  for (const after of [[], [], ["1a"]]) await host.call("create", { prompt: "Do it", gates: [], after });
  await Promise.all([
    world.log("1a").event("turn_started"),
    world.log("2a").event("turn_started"),
    world.log("3a").event("paused"),
  ]);
  await host.close();
  expect((await world.vibe("show", "3a")).stdout).toContain("No Vibe is watching");
  world.agent.signal("go");

  expect((await world.vibe("resume", "--all")).stdout).toMatch(/^1a is going.*\n2a is going.*\n$/);

  await expect.poll(() => world.processes()).toEqual([]);
  expect((await world.user.call("list", {})).map(({ outcome }) => outcome)).toEqual(["merged", "merged", "merged"]);
  expect((await world.vibe("resume")).exitCode).toBe(2);
});

test("a run for later says that it waits, and that it is watched", async () => {
  const world = createWorld();

  expect((await world.vibe("run", "Do it", "--at", "in 3 hours", "--detach")).stdout).toContain(
    "1a begins when its turn",
  );
  await world.log().event("paused");
  expect((await world.vibe("resume", "--all")).stdout).toContain("watching for the 1 waiting run.");

  await world.vibe("cancel", "1a");
  await expect.poll(() => world.processes()).toEqual([]);
});
