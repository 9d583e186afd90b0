import { expect, test, vi } from "vitest";
import { addRealAgent, whyNoRealAgent } from "../support/real-agents.ts";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";

vi.setConfig({ testTimeout: 300_000 });

suite("the real codex's sandbox", whyNoRealAgent("codex"), () => {
  test("doesn't stop a command from writing when the run allows everything", async () => {
    const world = createWorld();
    const model = await addRealAgent(world, "codex");
    const input = `text(await tools.exec_command({ cmd: "echo made > made.txt" }))`;
    model.follow([{ tool: { name: "exec", input } }, { text: "Done." }]);

    await world.vibe("run", "Make a file", "--permissions", "all", "--no-wait");

    expect(world.worktree().read("made.txt")).toBe("made\n");
  });
});

suite("the real qwen's subagent", whyNoRealAgent("qwen"), () => {
  test("has its words kept out of the plan", async () => {
    const world = createWorld();
    const model = await addRealAgent(world, "qwen");
    const input = { description: "Look", prompt: "Look", subagent_type: "general-purpose", run_in_background: false };
    model.follow([{ tool: { name: "agent", input } }, { text: "SUBAGENT-WORDS" }, { text: "PARENT-WORDS" }]);

    await world.vibe("run", "Plan it", "--workflow", "plan", "--permissions", "all", "--no-wait");

    expect(world.log().state.documents.plan?.text).toBe("PARENT-WORDS");
    expect(world.log().all("agent_thought")).toMatchObject([{ text: "SUBAGENT-WORDS" }]);
  });
});

for (const id of ["claude", "opencode"] as const) {
  suite(`the real ${id}'s cost`, whyNoRealAgent(id), () => {
    test("counts on in a new process, as its entry says", async () => {
      const world = createWorld();
      const model = await addRealAgent(world, id);
      // OpenCode reports a cost only for a model whose price and size it knows.
      const priced = { cost: { input: 10, output: 20 }, limit: { context: 100_000, output: 1000 } };
      world.env.OPENCODE_CONFIG_CONTENT = JSON.stringify({ provider: { vibe: { models: { "test-model": priced } } } });
      model.follow([{ text: "One." }, { text: "Two." }]);
      await world.vibe("run", "Say one");
      const first = world.log().state.usage.cost!;

      await world.vibe("send", "1a", "Say two");

      expect(world.log().all("agent_started")).toMatchObject([{}, { memory: "resumed", cost_scope: "conversation" }]);
      expect(first).toBeGreaterThan(0);
      expect(world.log().state.session.cost).toBeCloseTo(first * 2, 6);
      expect(world.log().state.usage.cost).toBeCloseTo(first * 2, 6);
    });
  });
}
