import { readFileSync, statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { planSignIn, planTerminalLaunch } from "../../engine/agents/launch.ts";
import { renderProfile } from "../../engine/agents/profiles/render.ts";
import { findAgent } from "../../engine/agents/registry.ts";
import { BUILT_CLI } from "../support/paths.ts";
import type { Step } from "../support/scripted-agent.ts";
import { createWorld, type World } from "../support/world.ts";

const KEY = "sk-dummy-0123456789";
const write: Step = { write: "a.txt", text: "a\n" };

function storeKey(world: World, ...flags: string[]) {
  return world.spawn(process.execPath, [BUILT_CLI, "profiles", "set", "work", "--store-key", ...flags], {
    input: `${KEY}\n`,
  }).ended;
}

const envOf = (agent: World["agent"]) => agent.received("start").at(-1).env;

describe("a key reaches the agent", () => {
  test.for<[string, (world: World) => unknown]>([
    ["a variable", (world) => world.vibe("profiles", "add", "work", "--key-env", "WORK")],
    ["a command", (world) => world.vibe("profiles", "add", "work", "--key-command", 'echo "$WORK"; echo note')],
    ["a stored file", storeKey],
  ])("from %s, and is in nothing that Vibe stores or shows", async ([, addProfile]) => {
    const steps: Step[] = [
      { say: `It is ${KEY.slice(0, 9)}` },
      { wait: "rest" },
      { say: `${KEY.slice(9)}.` },
      { run: "echo key=$VIBE_PROFILE_KEY" },
      { tool: "Long", input: { text: `${"x".repeat(70_000)}${KEY}` } },
      write,
    ];
    const world = createWorld({ script: { turns: [steps] } });
    const log = world.log();
    world.env.WORK = KEY;
    await addProfile(world);
    const owner = world.start("run", "Work", "--profile", "Work", "--check", "echo $WORK", "--gates", "none");
    await log.event("agent_text");
    world.agent.signal("rest");

    expect((await owner.ended).exitCode).toBe(0);
    expect(envOf(world.agent)).toMatchObject({ VIBE_PROFILE: "work", VIBE_PROFILE_KEY: KEY });
    expect(log.state.settings.profile).toBe("work");
    expect(log.text).toBe("It is [hidden].");
    expect(world.project.read(log.all("tool_returned")[0]!.output_file)).toBe("key=[hidden]\n");
    expect(world.project.read(log.all("validation_finished")[0]!.output_file)).toBe("[hidden]\n");
    expect(log.all("tool_called")[1]!.input_file).toBeDefined();
    expect((await world.spawn("grep", ["-rl", KEY, "."]).ended).stdout).toBe("");
    expect(
      owner.stdout + world.data.read("profiles.json") + (await world.vibe("profiles", "--json")).stdout,
    ).not.toContain(KEY);
  });
});

test("without a profile nothing is changed, and a key in the user's environment is masked too", async () => {
  const world = createWorld({ script: { turns: [[{ crash: 1, stderr: `Bad key ${KEY}` }]] } });
  world.env.SOME_API_KEY = KEY;

  await world.user.run({ prompt: `Use ${KEY}` });

  expect(envOf(world.agent)).toMatchObject({ VIBE_PROFILE: "direct", SOME_API_KEY: KEY });
  expect(world.log().state).toMatchObject({
    title: "Use [hidden]",
    reason: expect.stringContaining("Bad key [hidden]"),
  });
});

test("a profile is changed field by field, and its stored key is private and goes with it", async () => {
  const world = createWorld();
  await storeKey(world, "--model", "small", "--env", "A=1", "--env", "B=2");
  expect(statSync(world.data.file("keys/work")).mode & 0o777).toBe(0o600);

  const changed = await world.vibe("profiles", "set", "work", "--model", "", "--env", "A=", "--json");
  expect(changed.json).toEqual({ name: "work", env: { B: "2" }, key: { source: "stored" } });
  expect((await world.vibe("profiles", "add", "work")).stderr).toContain("already");

  await world.vibe("profiles", "use", "work");
  expect((await world.vibe("profiles")).stdout).toContain("work (default)");
  expect((await world.vibe("profiles", "remove", "work")).stderr).toContain("default profile");
  await world.vibe("profiles", "use", "direct");
  expect((await world.vibe("profiles", "remove", "work", "--json")).json).toEqual([]);
  expect(world.data.has("keys/work")).toBe(false);
});

test.for([
  [["add", "direct"], /own login/],
  [["add", "../work"], /letters, digits/],
  [["add", "work", "--base-url", "localhost:8080"], /in full/],
  [["add", "work", "--base-url", "https://me:secret@example.com"], /password/],
  [["add", "work", "--key-env", KEY], /variable/],
  [["add", "work", "--store-key"], /No key/],
  [["add", "work", "--agent", "nobody"], /no agent/],
  [["use", "work"], /no profile/],
] as const)("vibe profiles %j is refused", async ([args, advice]) => {
  const world = createWorld();

  expect((await world.vibe("profiles", ...args)).stderr).toMatch(advice);
  expect(world.data.has("profiles.json")).toBe(false);
});

test("a missing key pauses the run, which goes on once the key is there", async () => {
  const world = createWorld();
  await world.vibe("profiles", "add", "work", "--key-command", "echo half-of-a-key; exit 4");

  await world.vibe("run", "Name a bird", "--profile", "work");
  expect(world.log().state).toMatchObject({ reason_code: "sign_in", reason: expect.stringContaining("code 4") });
  expect(readFileSync(world.log().file("events.jsonl"), "utf8")).not.toContain("half-of-a-key");

  await storeKey(world);
  await world.vibe("resume", "1a");
  expect(world.agent.prompts).toEqual([expect.stringContaining("Name a bird")]);
});

test("a project can't choose a profile", async () => {
  const world = createWorld({ files: { ".vibe/config.json": { profile: "work" } } });
  await storeKey(world);

  await world.user.run({ prompt: "Work" });

  expect(envOf(world.agent).VIBE_PROFILE).toBe("direct");
  expect(world.log().all("notice")[0]!.message).toContain('"profile" in .vibe/config.json is ignored');
});

test("a profile that is for one agent chooses it, and no other gets its key", async () => {
  const world = createWorld();
  const own = world.addAgent("own", { turns: [[write]] });
  await storeKey(world, "--agent", "own");
  await world.vibe("profiles", "use", "work");

  await world.vibe("run", "Work", "--no-wait", "--profile", "work");
  await world.vibe("run", "Work", "--no-wait");

  expect(envOf(own).VIBE_PROFILE_KEY).toBe(KEY);
  expect(envOf(world.agent).VIBE_PROFILE_KEY).toBeUndefined();
  expect((await world.vibe("run", "Work", "--agent", "scripted", "--profile", "work")).stderr).toContain("is for own");
});

test.for([
  ["opencode", /also needs a base URL and a model/],
  ["kiro", /doesn't know how it takes a key/],
] as const)("a profile that %s would ignore in part is refused", async ([agent, advice]) => {
  const world = createWorld();
  await storeKey(world);

  expect((await world.vibe("add", "Work", "--agent", agent, "--profile", "work")).stderr).toMatch(advice);
});

describe("after a rate limit", () => {
  async function limited() {
    const error = { code: -32603, message: "429 Too Many Requests" };
    const world = createWorld({
      script: { models: ["small", "large"], turns: [[{ say: "A heron." }, { error }], [write]] },
    });
    await storeKey(world);
    await world.vibe("run", "Name a bird", "--profile", "work", "--model", "large");
    expect(world.log().state.reason_code).toBe("rate_limit");
    return world;
  }

  test("another agent is briefed, and inherits neither the key nor the model", async () => {
    const world = await limited();
    const other = world.addAgent("other", { turns: [[write]] });

    await world.vibe("resume", "1a", "--agent", "other");

    expect(other.prompts[0]).toMatch(/Name a bird.*A heron/s);
    expect(envOf(other).VIBE_PROFILE_KEY).toBeUndefined();
    expect(world.log().state).toMatchObject({ status: "waiting", agent: "other", session: { memory: "briefed" } });
  });

  test("the same agent goes on with another profile and model, and keeps its memory", async () => {
    const world = await limited();

    await world.vibe("resume", "1a", "--profile", "direct", "--model", "small");

    expect(envOf(world.agent).VIBE_PROFILE).toBe("direct");
    expect(world.log().state.session).toMatchObject({ memory: "resumed", model: "small" });
  });
});

test("a terminal's plan has the profile, a dry run's has no key, and signing in has neither", async () => {
  const world = createWorld();
  const profile = [{ env: { OWN: { url: "${base_url}" } }, terminal_args: ["--url", "${base_url}"] }];
  const terminal = { command: "git", resume_args: ["--resume", "${session}"] };
  world.addAgent("own", {}, { terminal, profile, sign_in: { args: ["login"] } });
  await storeKey(world, "--base-url", "http://127.0.0.1:1/$&", "--env", "BEARER=Bearer ${key}");
  const env = { ...world.env, OWN: '{"theme":"dark"}', OTHER_API_KEY: "sk-dummy-other" };
  const installation = { env, dataDir: world.data.path, programs: "" };
  const request = { env, cwd: world.project.path, profile: "work", session: "s1" };
  const entry = findAgent(world.data.path, "own");

  expect(await planTerminalLaunch(entry, installation, request)).toMatchObject({
    args: ["--url", "http://127.0.0.1:1/$&", "--resume", "s1"],
    env: { VIBE_PROFILE: "work", BEARER: `Bearer ${KEY}`, OWN: '{"theme":"dark","url":"http://127.0.0.1:1/$&"}' },
  });
  expect(JSON.stringify(await planTerminalLaunch(entry, installation, { ...request, dryRun: true }))).not.toContain(
    "sk-dummy",
  );
  expect(planSignIn(entry, installation, request)).toEqual({
    command: world.bin.file("git"),
    args: ["login"],
    env,
    cwd: request.cwd,
  });
});

describe("pi's profile", () => {
  test("with only a model keeps pi's own home and login, and the model is chosen over ACP", () => {
    const { env, data } = createWorld();

    const rendered = renderProfile(findAgent(data.path, "pi"), { name: "work", model: "m" }, {}, env, data.path);

    expect(rendered.env.PI_CODING_AGENT_DIR).toBeUndefined();
    expect(rendered.modelToChoose).toBe("m");
  });

  test("with a provider gets a home that has nothing from a file of the same name in the user's", () => {
    const { env, data, home } = createWorld();
    home.write({ "settings.json": { unrelated: true }, "models.json": "not JSON" });
    const profile = { name: "work", model: "m", base_url: "http://127.0.0.1:1/v1", key: { source: "stored" } } as const;

    const rendered = renderProfile(findAgent(data.path, "pi"), profile, { key: KEY }, env, data.path);

    expect(rendered.env.PI_CODING_AGENT_DIR).toBe(data.file("homes/work"));
    expect(JSON.parse(data.read("homes/work/settings.json"))).toEqual({ defaultProvider: "vibe", defaultModel: "m" });
  });
});
