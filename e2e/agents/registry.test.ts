import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import builtIn from "../../resources/agents.json";
import { PACKAGE_ROOT } from "../support/paths.ts";
import type { Step } from "../support/scripted-agent.ts";
import { createWorld } from "../support/world.ts";

const write: Step = { write: "a.txt", text: "a\n" };

test("no built-in agent is named in the engine", () => {
  const names = builtIn.agents.flatMap(({ id, aliases = [] }) => [id, ...aliases]);
  // These ids are ordinary words too, so they count only as a whole string.
  const words = ["cursor", "demo", "pi"];
  const named = new RegExp(names.map((name) => (words.includes(name) ? `["'\`]${name}["'\`]` : name)).join("|"), "i");
  const engine = join(PACKAGE_ROOT, "engine");
  const files = readdirSync(engine, { recursive: true, encoding: "utf8" }).filter((file) =>
    /(?<!\.test)\.ts$/.test(file),
  );

  const mentions = files.flatMap((file) =>
    readFileSync(join(engine, file), "utf8")
      .split("\n")
      .filter((line) => named.test(line) && !/^\s*(\/\/|\/?\*)/.test(line))
      .map((line) => `${file}: ${line.trim()}`),
  );

  expect(files).toContain(join("agents", "launch.ts"));
  expect(mentions).toEqual([]);
});

test("an agent is added by JSON alone, and is the default when it is the only one installed", async () => {
  const world = createWorld();
  world.data.write({ "config.json": {}, "agents.json": { agents: [{ id: "mine", acp: world.agent.acp }] } });

  await world.user.run({ prompt: "Work", gates: [] });

  expect(world.log().state).toMatchObject({ agent: "mine", outcome: "merged" });
  expect((await world.vibe("agents")).stdout).toMatch(/^mine +mine +installed/m);
});

test("a built-in agent is overridden key by key, and keeps its aliases", async () => {
  const world = createWorld();
  const agent = world.addAgent("claude", { modes: ["auto", "default"], turns: [[write]] });

  await world.user.run({ prompt: "Work", agent: "Claude-Code" });

  expect(world.log().state).toMatchObject({ agent: "claude", status: "waiting" });
  expect(agent.received("session/set_mode")).toMatchObject([{ modeId: "default" }]);
});

test("an agent is asked for its models, which new tasks can then choose from", async () => {
  const world = createWorld({ script: { models: ["small", "large"] } });

  const asked = await world.vibe("agents", "models", "scripted", "--json");

  expect(asked.json).toMatchObject([{ id: "small" }, { id: "large" }]);
  expect((await (await world.host()).call("project", {})).agents.at(-1)!.models).toEqual(asked.json);
  expect(world.agent.prompts).toEqual([]);
});

test("an error sent as text pauses the run even after an edit, if the entry names its mark", async () => {
  const world = createWorld();
  const mark = { update: { sessionUpdate: "session_info_update", _meta: { state: "broken" } } };
  const turns = [[{ say: "Working." }, write, mark, { say: "429 Too Many Requests" }]];
  world.addAgent("odd", { turns }, { error_mark: { field: "_meta.state", value: "broken" } });

  await world.user.run({ prompt: "Work", agent: "odd", gates: [] });

  expect(world.log().state).toMatchObject({ status: "paused", reason_code: "rate_limit" });
  expect(world.log().text).toBe("Working.");
});

test.for([
  [{ in_updates: "_meta.used" }, { input_tokens: 14, output_tokens: null }],
  [{ unreliable: true }, { input_tokens: null, output_tokens: null }],
])("with tokens %j, usage is %j", async ([tokens, usage]) => {
  const world = createWorld();
  const used = { update: { sessionUpdate: "session_info_update", _meta: { used: { inputTokens: 7 } } } };
  world.addAgent("odd", { turns: [[used, used, { usage: { input: 100, output: 10, cost: 0 } }, write]] }, { tokens });

  await world.user.run({ prompt: "Work", agent: "odd" });

  expect(world.log().state.usage).toMatchObject({ ...usage, cost: null });
});
