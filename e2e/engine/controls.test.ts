import { expect, test } from "vitest";
import { describeContext, describeUsageLimit } from "../../engine/contract/parts/gauges.ts";
import type { Step } from "../support/scripted-agent.ts";
import { userOf } from "../support/user.ts";
import { createWorld } from "../support/world.ts";

const WRITE: Step = { write: "a.txt", text: "a" };
const OFFERING = {
  models: ["small", "large"],
  options: { effort: ["low", "high"], fast: ["off", "on"] },
  turns: [[WRITE]],
};

test("the model is set before the options, and all are set again on a reopened conversation", async () => {
  const world = createWorld({ script: OFFERING });
  const chosen = () =>
    world.agent.received("session/set_config_option").map(({ configId, value }) => `${configId}=${value}`);

  const run = await world.user.run({ model: "large", effort: "HIGH", options: { fast: "on" } });
  await world.user.send();

  expect(chosen()).toEqual(["model=large", "fast=on", "effort=high", "model=large", "fast=on", "effort=high"]);
  expect(run.options.map(({ id, current }) => `${id}=${current}`)).toEqual(["effort=high", "fast=on"]);
  expect((await world.user.call("project", {})).agents.find(({ id }) => id === "scripted")?.options).toHaveLength(2);
});

test("a choice that the agent lacks is ignored at the start, which is said, and refused on an open run", async () => {
  const world = createWorld({ script: OFFERING });

  await world.user.run({ effort: "max", options: { slow: "on" } });

  expect(
    world
      .log()
      .all("notice")
      .map(({ message }) => message),
  ).toEqual([
    'The option "slow" "on" is ignored. scripted has no such choice for small.',
    'The effort "max" is ignored. It offers low, high.',
  ]);
  await expect(world.user.call("set", { run: "1a", effort: "ultra" })).rejects.toThrow("Choose one of low, high");
  await expect(world.user.call("set", { run: "1a", model: "huge" })).rejects.toThrow("Choose one of small, large");
  const run = await world.user.call("set", { run: "1a", effort: null, options: {} });
  expect(run).toMatchObject({ status: "waiting", settings: { effort: undefined, options: {} } });
});

test("permissions change inside a turn, with the agent's mode", async () => {
  const turns = [[{ run: "ls", ask: true }, { wait: "working" }, { run: "pwd", ask: true }]];
  const world = createWorld({ script: { turns, modes: ["careful", "bold"] } });
  world.data.write({
    "agents.json": {
      agents: [{ id: "scripted", acp: { ...world.agent.acp, ask_mode: "careful", modes: { all: "bold" } } }],
    },
  });
  const user = await userOf(world);
  await user.call("create", { prompt: "Do it", permissions: "all" });
  await world.agent.reached("working");

  await user.call("set", { run: "1a", permissions: "ask" });
  await expect
    .poll(() => world.agent.received("session/set_mode").map(({ modeId }) => modeId))
    .toEqual(["bold", "careful"]);
  world.agent.signal("working");

  await expect.poll(() => world.log().state.approvals).toMatchObject([{ command: "pwd" }]);
});

test("the context's fill, a compaction and the usage limit are logged as they change", async () => {
  const limit = { status: "allowed_warning", utilization: 0.82, rateLimitType: "five_hour", resetsAt: 4e9 };
  const usage = (used: number): Step => ({
    update: { sessionUpdate: "usage_update", used, size: 1000, _meta: { limit } },
  });
  const compacted: Step = { update: { sessionUpdate: "compaction_update", compactionId: "k", status: "completed" } };
  const world = createWorld({ script: { turns: [[usage(900), usage(901), compacted, compacted, usage(310)]] } });
  world.data.write({
    "agents.json": { agents: [{ id: "scripted", acp: world.agent.acp, limit_field: "_meta.limit" }] },
  });

  const run = await world.user.run();

  expect(world.log().types.filter((type) => /^(context|limit)_/.test(type))).toEqual([
    "context_reported",
    "limit_reported",
    "context_compacted",
    "context_reported",
  ]);
  expect(describeContext(run)).toBe("31% of context");
  expect(describeUsageLimit(run)).toMatch(/^82% of the five hour limit, resets \w+ \d\d:\d\d$/);
  expect(describeUsageLimit(run, 5e12)).toBeUndefined();
});

test("a prefix covers later commands that begin like it, and never a chained one", async () => {
  const commands = ["echo one", "echo one two", "echo one && ls"];
  const world = createWorld({ script: { turns: [commands.map((run) => ({ run, ask: true }))] } });
  const user = await userOf(world);
  await user.call("create", { prompt: "Do it" });
  const { approval } = await world.log().permission();

  await expect(user.call("approve", { run: "1a", approval, prefix: "ech" })).rejects.toThrow("first words");
  await user.call("approve", { run: "1a", approval, prefix: "echo one …" });

  await expect.poll(() => world.log().state.approvals).toMatchObject([{ command: "echo one && ls" }]);
  expect(world.agent.answers).toEqual(["allow", "allow"]);
  await expect(user.approve("1a", { prefix: "echo one" })).rejects.toThrow("No prefix covers a chained");
  expect(await user.call("configuration", {})).toMatchObject({ allowed_commands: [], allowed_prefixes: ["echo one"] });
  expect(await user.call("disallow", { command: "echo one", is_prefix: true })).toMatchObject({ allowed_prefixes: [] });
});

test("under edits the run's own check needs no approval, unless it is to run elsewhere, and a request says why", async () => {
  const elsewhere: Step = {
    tool: "true",
    kind: "execute",
    input: { command: "true", cwd: "/", description: "To see" },
    ask: true,
  };
  const world = createWorld({
    config: { checks: ["true"] },
    script: { turns: [[{ run: "true", ask: true }, elsewhere]] },
  });
  const user = await userOf(world);

  await user.call("create", { prompt: "Do it" });

  await expect.poll(() => world.log().state.approvals).toMatchObject([{ command: "true", explanation: "To see" }]);
  expect(world.log().all("approval_resolved")).toMatchObject([
    { by: "policy", comment: "It is one of this run's checks." },
  ]);
});
