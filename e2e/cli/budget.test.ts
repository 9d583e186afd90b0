import { expect, test } from "vitest";
import type { Step } from "../support/scripted-agent.ts";
import { createWorld } from "../support/world.ts";

const EDIT: Step = { write: "a.txt", text: "a\n" };

test("reaching a budget of tokens pauses, counts over resumes, and raising it carries on", async () => {
  const usage: Step = { usage: { input: 400, output: 200 } };
  const world = createWorld({ script: { turns: [[EDIT, usage], [usage]] }, config: { budget: { tokens: 1000 } } });
  await world.user.run({ prompt: "Task" });
  const second = await world.vibe("send", "1", "More");
  expect([second.exitCode, world.log().state.reason_code]).toEqual([3, "budget"]);
  expect((await world.vibe("budget", "1")).stdout).toBe("1,200 of 1,000 tokens\n");
  expect((await world.vibe("resume", "1")).stderr).toContain("used its budget of 1,000 tokens");

  await world.vibe("budget", "1", "--max-tokens", "1100");
  expect(world.log().state.status).toBe("paused");
  await world.vibe("budget", "1", "--max-tokens", "2k");
  expect(world.log().state.approvals).toMatchObject([{ kind: "merge" }]);
  expect(world.agent.prompts).toHaveLength(2);
});

test("reaching a budget of cost stops the agent in mid-turn, and keeps its edits", async () => {
  const world = createWorld({
    script: { turns: [[EDIT, { usage: { cost: 0.6 } }, { wait: "never" }], [{ say: "Finished." }]] },
  });
  await world.vibe("run", "Task", "--max-cost", "0.5", "--gates", "none");
  expect(world.log().state).toMatchObject({ reason_code: "budget", changes: { files: 1 } });
  expect(world.processes()).toEqual([]);
  expect((await world.vibe("budget", "1", "--max-cost", "none")).exitCode).toBe(0);
  expect(world.agent.prompts[1]).toContain("cut short");
  expect(world.project.read("a.txt")).toBe("a\n");
});

test("a budget of time stops an agent that says nothing", async () => {
  const world = createWorld({ script: { turns: [[{ wait: "never" }]] } });
  const running = world.user.run({ prompt: "Task" });
  await world.agent.reached("never");
  await world.vibe("budget", "1", "--max-minutes", "0.02");
  expect(await running).toMatchObject({ status: "paused" });
  expect(world.log().state.reason).toContain("of active time");
});

test("what the agent doesn't report is unknown, and the run says that its budget can't hold", async () => {
  const world = createWorld();
  const { stdout } = await world.vibe("run", "Task", "--max-tokens", "1", "--no-wait");
  expect(stdout).toContain("reports no tokens");
  expect(world.log().state.status).toBe("waiting");
  expect((await world.vibe("budget", "1")).stdout).toBe("unknown of 1 token\n");
});

test("an agent can't raise a budget or start a run without gates", async () => {
  const world = createWorld();
  await world.user.draft({ prompt: "Task" });
  world.env.VIBE_RUN = "1a";
  for (const args of [
    ["budget", "1", "--max-cost", "9"],
    ["run", "Task", "--gates", "none"],
  ]) {
    expect((await world.vibe(...args, "--json")).json.error.code).toBe("forbidden");
  }
});
