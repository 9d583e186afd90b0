import { expect, test } from "vitest";
import type { Overrides } from "../../engine/contract/operations.ts";
import type { Script, Step } from "../support/scripted-agent.ts";
import { createWorld } from "../support/world.ts";

const write: Step = { write: "a.txt", text: "a\n" };
const modes = ["auto", "careful", "free"];

async function start(script: Script, acp: object, overrides: Overrides = {}, id = "moody") {
  const world = createWorld();
  const agent = world.addAgent(id, { modes, turns: [[write]], ...script }, { acp });
  await (await world.host()).call("create", { prompt: "Work", agent: id, ...overrides });
  const log = world.log();
  const asked = (): string[] =>
    agent.record.flatMap(({ what, detail }) =>
      what.startsWith("session/set_") ? (detail.modeId ?? detail.value) : [],
    );
  return { agent, log, asked, notices: () => log.all("notice").map(({ message }) => message) };
}

const option = { id: "mode", category: "mode", type: "select", currentValue: "free", options: [{ value: "free" }] };

test.for<[string, Step]>([
  ["an update of its mode", { update: { sessionUpdate: "current_mode_update", currentModeId: "free" } }],
  ["an update of its options", { update: { sessionUpdate: "config_option_update", configOptions: [option] } }],
  ["its reply", { say: "[MODE] free" }],
])("an agent that leaves its mode, and says so in %s, is put back in mid-turn", async ([, leave]) => {
  const turns = [[leave, { wait: "back" }, write]];
  const acp = { ask_mode: "careful", ...("say" in leave && { mode_prefix: "[MODE] " }) };
  const { agent, log, asked, notices } = await start({ turns }, acp);

  await expect.poll(asked, { timeout: 10_000 }).toEqual(["careful", "careful"]);
  agent.signal("back");
  await log.gate();

  expect(notices()).toEqual([expect.stringMatching(/mode to "free".*back in "careful"/)]);
  expect(log.text).toBe("");
});

test("an agent that can't be put back is stopped", async () => {
  const leave = { update: { sessionUpdate: "current_mode_update", currentModeId: "free" } };
  const script = { turns: [[leave, { wait: "never" }]], before: { "session/set_mode": [leave] } };

  const { log } = await start(script, { ask_mode: "careful" });

  await expect.poll(() => log.state.reason, { timeout: 10_000 }).toContain(`won't stay in the mode "careful"`);
});

test("a mode that is only a config option is set as one", async () => {
  const { agent, log } = await start({ modeOption: true }, { ask_mode: "careful" });

  await log.event("phase_finished");

  expect(agent.received("session/set_config_option")).toMatchObject([{ configId: "mode", value: "careful" }]);
  expect(agent.prompts).toHaveLength(1);
});

test.for([
  { offered: modes, asks: [], problem: 'has no mode "renamed", only auto, careful, free' },
  { offered: undefined, asks: ["renamed"], problem: 'lists no modes, and refused "renamed"' },
])("an agent that $problem still runs, after a warning", async ({ offered, asks, problem }) => {
  const { log, asked, notices } = await start({ modes: offered }, { ask_mode: "renamed" });

  await log.event("phase_finished");

  expect(notices()).toEqual([expect.stringContaining(problem)]);
  expect(log.types.indexOf("notice")).toBeLessThan(log.types.indexOf("turn_started"));
  expect(asked()).toEqual(asks);
});

test("the doctor notes a mode that the agent doesn't have", async () => {
  const world = createWorld();
  world.addAgent("moody", { modes }, { acp: { ask_mode: "renamed" } });

  const { stdout, exitCode } = await world.vibe("doctor");

  expect([exitCode, stdout]).toEqual([0, expect.stringContaining('has no mode "renamed"')]);
});

test.for<[Overrides, object, string[]]>([
  [{ permissions: "edits" }, {}, ["read-only"]],
  [{ permissions: "all" }, {}, ["agent-full-access"]],
  [{ permissions: "all", workflow: "plan", gates: ["merge"] }, {}, ["read-only", "agent-full-access"]],
  [{ permissions: "all" }, { ask_mode: "agent" }, ["agent"]],
])("with %j and the user's entry %j, Codex's modes are %j", async ([overrides, acp, expected]) => {
  const script = { modes: ["agent", "read-only", "agent-full-access"], turns: [[{ say: "A plan." }], [write]] };
  if (!overrides.workflow) script.turns.shift();
  const { log, asked, notices } = await start(script, acp, overrides, "codex");

  await log.gate();

  expect(asked()).toEqual(expected);
  expect(notices()).toHaveLength(expected.length - 1);
});
