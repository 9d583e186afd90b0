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
