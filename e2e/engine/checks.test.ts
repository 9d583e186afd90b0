import { expect, test } from "vitest";
import { LIMITS } from "../../engine/contract/limits.ts";
import { createLatch } from "../support/latch.ts";
import { createWorld } from "../support/world.ts";

const CHECK = 'grep -q right answer.txt || { echo "the answer is $(cat answer.txt)"; exit 4; }';
const answer = (text: string) => [{ write: "answer.txt", text }];

test("a failure's output goes back to the agent, and the gate comes once the checks pass", async () => {
  const world = createWorld({ config: { checks: [CHECK] }, script: { turns: [answer("wrong"), answer("right")] } });
  const log = world.log();

  await world.user.run({ prompt: "Answer" });

  const results = log.all("validation_finished");
  expect(results).toMatchObject([
    { command: CHECK, passed: false, exit_code: 4 },
    { passed: true, exit_code: 0 },
  ]);
  expect(world.project.read(results[0]!.output_file)).toBe("the answer is wrong\n");
  expect(world.agent.prompts[1]).toContain("the answer is wrong");
  expect(log.all("approval_requested")).toMatchObject([{ commit: results[1]!.commit }]);
});

test("the run pauses after three fixes that fail, and resuming gives the agent more", async () => {
  const attempts = ["one", "two", "three", "four", "right"].map(answer);
  const world = createWorld({ config: { checks: [CHECK] }, script: { turns: attempts } });

  expect(await world.user.run({ prompt: "Answer" })).toMatchObject({ status: "paused" });
  expect(world.log().state).toMatchObject({ status: "paused", reason_code: "checks_failed", approvals: [] });
  expect(world.agent.prompts).toHaveLength(1 + LIMITS.fixAttempts);

  await world.user.resume();
  expect(world.agent.prompts.at(-1)).toContain("the answer is four");
  expect(world.log().state.status).toBe("waiting");
});

test("the attempts end when a repair turn changes nothing", async () => {
  const world = createWorld({ config: { checks: [CHECK] }, script: { turns: [answer("wrong")] } });

  await world.user.run({ prompt: "Answer" });

  expect(world.log().state).toMatchObject({
    reason_code: "checks_failed",
    reason: expect.stringContaining("changed nothing"),
  });
  expect(world.agent.prompts).toHaveLength(2);
});

test("a fix by hand to a paused run passes without another turn", async () => {
  const world = createWorld({ config: { checks: [CHECK] }, script: { turns: [answer("wrong")] } });
  await world.user.run({ prompt: "Answer" });
  const turns = world.agent.prompts.length;

  world.worktree().write({ "answer.txt": "right" });
  await world.user.resume();

  expect(world.log().state.status).toBe("waiting");
  expect(world.agent.prompts).toHaveLength(turns);
});

test("neither the agent nor a later edit of the config changes a run's checks", async () => {
  const world = createWorld({
    config: { checks: [CHECK] },
    script: { turns: [[...answer("wrong"), { write: ".vibe/config.json", text: '{ "checks": [] }' }]] },
  });
  await world.user.draft({ prompt: "Answer", gates: [] });
  world.project.commit({ ".vibe/config.json": { checks: ["true"] } });

  await world.user.start();

  expect(world.log().state).toMatchObject({ status: "paused", reason_code: "checks_failed" });
  expect(world.landings()).toEqual([]);
});

test("what a check rewrites is checkpointed, checked and shown at the gate", async () => {
  const world = createWorld({ config: { checks: ["echo formatted > 1a.txt"] } });

  await world.user.run({ prompt: "Write a file" });

  const { commit } = await world.log().gate();
  expect(world.project.git("show", `${commit}:1a.txt`)).toBe("formatted");
  expect(world.log().all("checks_passed").at(-1)).toMatchObject({ commit });
});

test("a check that changes files every time pauses the run, until they are ignored", async () => {
  const world = createWorld({ config: { checks: ["echo again >> check.log"] } });

  await world.user.run({ prompt: "Write a file" });

  expect(world.log().state).toMatchObject({
    reason_code: "files_keep_changing",
    reason: expect.stringContaining("check.log"),
  });

  world.worktree().git("rm", "check.log");
  world.worktree().write({ ".gitignore": "check.log\n" });
  await world.user.resume();
  expect(world.log().state.status).toBe("waiting");
});

test("a server that a check leaves running is stopped", async () => {
  const world = createWorld({ config: { checks: ["setsid sleep 600 &"] } });
  await (await world.host()).call("create", { prompt: "Write a file" });

  await world.log().gate();

  await expect.poll(() => world.processes()).toEqual([]);
});

test("cancelling stops a check, which counts as neither passed nor failed", async () => {
  const world = createWorld();
  const latch = createLatch(world);
  const running = world.user.run({ prompt: "Write a file", checks: [latch.command] });
  await latch.reached();

  await world.user.cancel();

  expect(await running).toMatchObject({ status: "cancelled" });
  expect(world.processes()).toEqual([]);
  expect(world.log().state).toMatchObject({ status: "cancelled", checks: [], queue: [] });
});

test("a long failure is whole in the trace store, and the agent gets its end", async () => {
  const world = createWorld({ config: { checks: ["test -e fixed || { seq 1 500000; exit 1; }"] } });
  world.agent.follow({ turns: [answer("wrong"), [{ write: "fixed", text: "" }]] });

  await world.user.run({ prompt: "Answer" });

  const { output_file } = await world.log().event("validation_finished", { passed: false });
  expect(world.project.read(output_file).split("\n")).toHaveLength(500_001);
  expect(world.agent.prompts[1]).toContain("499999\n500000");
  expect(world.agent.prompts[1]!.length).toBeLessThan(100_000);
});
