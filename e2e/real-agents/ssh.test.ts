import { expect, test } from "vitest";
import { DUMMY_KEY, installRealAgent, REAL_AGENTS, whyNoRealAgent } from "../support/real-agents.ts";
import { worldOn } from "../support/runners/index.ts";
import { sshRunner, startSshd } from "../support/runners/sshd.ts";
import { suite } from "../support/suite.ts";

suite("a real agent over SSH", whyNoRealAgent("claude") ?? sshRunner.whyNot, () => {
  test(
    "Claude Code uses a profile and Vibe's tools, remembers across a gate, and lands",
    { timeout: 400_000 },
    async () => {
      const { world, runner } = await worldOn(
        { name: "box", join: startSshd },
        { config: { checks: ["grep -q yes where.txt"] } },
      );
      const model = await installRealAgent(world, "claude");
      const { env, shell } = REAL_AGENTS.claude;
      const key = { source: "env", name: "ANTHROPIC_API_KEY" };
      world.data.write({
        "profiles.json": { profiles: [{ name: "test", base_url: world.env.ANTHROPIC_BASE_URL, key, env }] },
      });
      model.follow([
        { tool: { name: "mcp__vibe__list_runs", input: {} } },
        { tool: shell("echo $ON_THE_BOX > where.txt") },
        { text: "Written." },
        { text: "It is fine." },
      ]);

      await world.vibe(
        "run",
        "Say where you are",
        "--agent",
        "claude",
        "--profile",
        "test",
        "--permissions",
        "all",
        "--no-wait",
      );
      await world.vibe("send", "1", "Is it fine?");
      expect((await world.vibe("approve", "1")).exitCode).toBe(0);

      expect(world.project.read("where.txt")).toBe("yes\n");
      expect(world.log().all("tool_returned")[0]!.preview).toContain('"id":"1a"');
      expect(world.log().all("agent_started")).toMatchObject([{ memory: "fresh" }, { memory: "resumed" }]);
      expect([...model.keys]).toEqual([DUMMY_KEY]);
      expect([runner.home.has(".claude"), world.home.has(".claude")]).toEqual([true, false]);
    },
  );
});
