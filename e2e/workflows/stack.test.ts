import { expect, test } from "vitest";
import { gateOf, STACK_SCRIPT } from "../support/stacks.ts";
import { userOf } from "../support/user.ts";
import { createWorld } from "../support/world.ts";

async function stacked(height: number, script: object = STACK_SCRIPT) {
  const world = createWorld({ script, config: { checks: ['echo "$VIBE_RUN" $(cat ?a.txt) >> "$HOME/checked"'] } });
  const user = await userOf(world);
  user.host.keepWatch();
  await user.run();
  for (let task = 1; task < height; task += 1)
    await user.run({ base: task === 1 ? "1" : world.log(`${task}a`).state.branch! });
  return { world, user };
}

test("a stack of three survives a change to its bottom, and lands in order", async () => {
  const { world, user } = await stacked(3);
  expect(await user.show("3a")).toMatchObject({ base: "main", settings: { stacked_on: "2a" }, changes: { files: 1 } });

  await user.send("Change", "1a");
  await gateOf(world, "3a", 2);

  expect(world.home.read("checked")).toMatch(/2a second first\n3a second first first\n$/);
  expect(await user.approve("3a")).toMatchObject({ status: "paused", reason_code: "stacked", changes: { files: 1 } });
  await user.approve("1a");
  await world.log("2a").event("stack_moved", { is_same: true });
  expect(world.log("2a").all("approval_requested")).toHaveLength(2);
  await user.approve("2a");
  await world.log("3a").event("run_finished", { outcome: "merged" });

  expect(world.project.git("log", "--format=", "--name-only", "-3", "main")).toBe("3a.txt\n2a.txt\n1a.txt");
  expect([world.project.read("1a.txt"), world.agent.prompts.length]).toEqual(["second\n", 4]);
});

test("a change below that conflicts goes to the agent above", async () => {
  const script = {
    replies: [
      { to: "Do it", steps: [{ write: "1a.txt", text: "by {run}\n" }] },
      STACK_SCRIPT.replies[1],
      { to: "- 1a.txt", steps: [{ write: "1a.txt", text: "both\n" }] },
    ],
  };
  const { world, user } = await stacked(2, script);

  await user.send("Change", "1a");
  await gateOf(world, "2a", 2);
  await user.approve("1a");
  await user.approve("2a");
  await world.log("2a").event("run_finished", { outcome: "merged" });

  expect(world.project.git("show", "main~:1a.txt", "main:1a.txt")).toBe("second\nboth");
});

test("when the run below is discarded, a person brings it back or goes on without it", async () => {
  const { world, user } = await stacked(2);

  await user.discard("1a");
  await world.log("2a").event("paused", { code: "stack_broken" });
  await user.undo("1a");
  await gateOf(world, "2a", 2);
  await user.discard("1a");
  await world.log("2a").event("paused", { code: "stack_broken" }, 2);
  await user.resume("2a");

  expect(await user.approve("2a")).toMatchObject({ outcome: "merged" });
  expect([world.project.has("1a.txt"), world.project.has("2a.txt")]).toEqual([false, true]);
});

test("a branch of that name wins, and a run waits for a draft below it to begin", async () => {
  const { world, user } = await stacked(1);
  world.project.git("branch", "1a");
  await user.draft();

  expect((await user.run({ base: "1a" })).settings).toMatchObject({ base: "1a" });
  expect(await user.run({ base: "2a" })).toMatchObject({ id: "4a", reason_code: "after" });
  await user.start("2a");

  await expect
    .poll(() => world.log("4a").state)
    .toMatchObject({ status: "waiting", base_commit: world.log("2a").state.head });
  await expect(user.run({ base: "2a", with_changes: true })).rejects.toThrow("Choose one");
});

test("a question about a run reads that run's work", async () => {
  const { world, user } = await stacked(1, {
    replies: [...STACK_SCRIPT.replies, { to: "Why?", steps: [{ say: "So." }] }],
  });

  expect(await user.ask({ base: "1a" })).toMatchObject({ outcome: "answered", base_commit: world.log().state.head });
});
