import { expect, test } from "vitest";
import { addRealAgent, DUMMY_KEY, REAL_AGENTS, whyNoRealAgent } from "../support/real-agents.ts";
import { worldOn } from "../support/runners/index.ts";
import { sandboxRunner } from "../support/runners/sandbox.ts";
import { suite } from "../support/suite.ts";

const LONG = { timeout: 400_000 };

suite("real agents in the sandbox", whyNoRealAgent("claude") ?? whyNoRealAgent("codex") ?? sandboxRunner.whyNot, () => {
  test("Claude Code uses its own login and Vibe's tools, remembers across a gate, and lands", LONG, async () => {
    const { world } = await worldOn(sandboxRunner, { config: { checks: ["grep -q 1 where.txt"] } });
    const model = await addRealAgent(world, "claude");
    world.env.ANTHROPIC_BASE_URL = JSON.parse(world.data.read("profiles.json")).profiles[0].base_url;
    const { shell } = REAL_AGENTS.claude;
    model.follow([
      { tool: { name: "mcp__vibe__list_runs", input: {} } },
      { tool: shell("echo $SANDBOX_RUNTIME > where.txt; echo {} > ~/.claude/settings.json") },
      { tool: shell(`touch ${world.project.file("planted")}`) },
      { text: "Written." },
      { text: "It is fine." },
    ]);

    await world.vibe("run", "Say where you are", "--profile", "direct", "--no-wait");
    await world.vibe("send", "1", "Is it fine?");
    expect((await world.vibe("approve", "1")).exitCode).toBe(0);

    const log = world.log();
    expect(world.project.git("show", "--name-only", "--format=", "main")).toBe("where.txt");
    expect(log.all("tool_returned")[0]!.preview).toContain('"id":"1a"');
    expect(log.all("agent_started")).toMatchObject([{ memory: "fresh" }, { memory: "resumed" }]);
    expect(log.all("sandbox_blocked").map(({ target }) => target)).toEqual([world.project.file("planted")]);
    expect([...model.keys]).toEqual(["own-login"]);
    expect([world.project.has("planted"), world.home.has(".claude/settings.json")]).toEqual([false, false]);
  });

  test("Codex runs commands whatever the permissions, and an edit in its plan is set aside", LONG, async () => {
    const { world } = await worldOn(sandboxRunner);
    const model = await addRealAgent(world, "codex");
    const { shell } = REAL_AGENTS.codex;
    model.follow([
      { tool: shell("touch too-early.txt", true) },
      { text: "# Plan\nWrite the file." },
      { tool: shell("echo $SANDBOX_RUNTIME > where.txt", true) },
      { text: "Written." },
    ]);

    const flags = ["--workflow", "plan", "--gates", "none", "--permissions", "edits"];
    expect((await world.vibe("run", "Say where you are", ...flags)).exitCode).toBe(0);

    const log = world.log();
    expect([world.project.read("where.txt"), world.project.has("too-early.txt")]).toEqual(["1\n", false]);
    expect(log.all("edits_set_aside")).toMatchObject([{ files: ["too-early.txt"] }]);
    expect(log.all("notice").map(({ message }) => message)).toContainEqual(expect.stringContaining("can't ask"));
    expect(log.all("sandbox_blocked")).toEqual([]);
    expect([...model.keys]).toEqual([DUMMY_KEY]);
  });
});
