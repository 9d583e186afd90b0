import { expect, test } from "vitest";
import { REAL_AGENTS, addRealAgent, whyNoRealAgent } from "../support/real-agents.ts";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";

suite("the full workflow with real agents", whyNoRealAgent("claude") ?? whyNoRealAgent("codex"), () => {
  test("Claude Code meets a usage limit, and Codex finishes its work", { timeout: 400_000 }, async () => {
    const world = createWorld({ config: { checks: ["test -f first.txt -a -f second.txt"] } });
    const model = await addRealAgent(world, "claude", "codex");
    const { profiles } = JSON.parse(world.data.read("profiles.json"));
    world.data.write({ "profiles.json": { profiles: [profiles[0], { ...profiles[1], agent: "codex" }] } });
    const isClaude = () => world.log().state.agent === "claude";
    model.follow([
      () => ({ tool: REAL_AGENTS.claude.write(world.worktree().file("first.txt"), "By Claude\n") }),
      () =>
        isClaude()
          ? { status: 429 }
          : { tool: REAL_AGENTS.codex.write(world.worktree().file("second.txt"), "By Codex\n") },
      { text: "Finished." },
    ]);

    expect((await world.vibe("run", "Write two files", "--fallback", "review", "--gates", "none")).exitCode).toBe(0);

    expect(world.project.git("show", "main:first.txt", "main:second.txt")).toBe("By Claude\nBy Codex");
    expect(world.log().all("agent_started")).toMatchObject([
      { agent: "claude" },
      { agent: "codex", memory: "briefed" },
    ]);
    expect(world.log().all("limit_reached")).toMatchObject([{ tried: true }]);
    expect(model.requests.at(-1)!.body).toMatch(/first\.txt[^]*Write two files/);
  });

  test(
    "Claude Code builds and Codex reviews, through a rejected plan and a round of findings",
    { timeout: 400_000 },
    async () => {
      const world = createWorld({ config: { checks: ["node answer.cjs"] } });
      const model = await addRealAgent(world, "claude", "codex");
      const write = (name: string, text: string) => () => ({
        tool: REAL_AGENTS.claude.write(world.worktree().file(name), text),
      });
      const finding = { path: "answer.cjs", line: 1, text: "The answer is undocumented." };
      model.follow([
        { text: "# Spec\nExport the answer." },
        write("too-early.txt", "no\n"),
        { text: "# Plan\nSomething." },
        { text: "# Plan\nWrite answer.cjs." },
        write("answer.cjs", "module.exports = 42;\n"),
        { text: "Built." },
        { text: JSON.stringify({ verdict: "request_changes", summary: "Nearly.", findings: [finding] }) },
        write("ANSWER.md", "It is 42.\n"),
        { text: "Documented." },
        { text: JSON.stringify({ verdict: "approve", summary: "Good.", findings: [] }) },
      ]);

      await world.vibe("run", "Add the answer", "--workflow", "full", "--no-wait");
      expect(world.log().state.documents.plan?.text).toBe("# Plan\nSomething.");
      await world.vibe("reject", "1", "--reason", "Name the file");
      expect(world.log().state.documents.plan?.text).toBe("# Plan\nWrite answer.cjs.");
      await world.vibe("approve", "1");
      expect(world.log().all("review_finished")).toMatchObject([
        { agent: "codex", approved: false, findings: [finding] },
        { agent: "codex", approved: true },
      ]);
      expect((await world.vibe("approve", "1")).exitCode).toBe(0);

      expect(world.project.git("show", "--format=", "--name-only", "main")).toBe("ANSWER.md\nanswer.cjs");
      const told = model.requests.map((request) => JSON.stringify(request));
      expect(told[3]).toContain("Name the file");
      expect(told[6]).toContain("+module.exports = 42;");
      expect(told[7]).toContain(finding.text);
      expect(
        world
          .log()
          .all("agent_started")
          .map(({ agent, memory }) => `${agent} ${memory}`),
      ).toEqual(["claude fresh", "claude resumed", "claude resumed", "codex fresh", "claude resumed", "codex fresh"]);
    },
  );
});
