import { expect, test } from "vitest";
import { installRealAgent, whyNoRealAgent } from "../support/real-agents.ts";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";

/** Claude Code defers MCP tools: the model looks one up before it calls it. */
function calling(tool: string, input: object) {
  const name = `mcp__vibe__${tool}`;
  return [{ tool: { name: "ToolSearch", input: { query: `select:${name}` } } }, { tool: { name, input } }];
}

suite("Claude Code and Vibe's MCP server", whyNoRealAgent("claude"), () => {
  test.each(["global", "project"])("its own CLI loads the skill and calls a tool, through %s config", async (scope) => {
    const world = createWorld();
    const model = await installRealAgent(world, "claude");
    const claude = (...args: string[]) => world.spawn("claude-agent-acp", ["--cli", ...args]).ended;
    await world.vibe("integrate", "add", "claude", "--scope", scope);
    model.follow([
      { tool: { name: "Skill", input: { skill: "vibe" } } },
      ...calling("add_draft", { prompt: "Write the changelog" }),
      { text: "Saved." },
    ]);

    const { stdout } = await claude("--print", "Save it for later", "--allowedTools", "mcp__vibe,Skill");
    expect(stdout).toBe("Saved.\n");
    expect(model.requests.at(-1)!.conversation).toMatch(/Only the user starts.*Saved draft 1a/s);
    expect((await world.vibe("list", "--json")).json).toMatchObject([
      { title: "Write the changelog", status: "draft" },
    ]);

    // By now the agent has rewritten its global config, with state of its own.
    const { mcpServers: _servers, ...state } = JSON.parse(world.home.read(".claude.json"));
    await world.vibe("integrate", "remove", "claude", "--scope", scope);
    expect(JSON.parse(world.home.read(".claude.json"))).toEqual(state);
    expect((await claude("mcp", "list")).stdout).toContain("No MCP servers configured");
  });

  test.each([false, true])("hosted, it reads its own run (also integrated: %s)", async (isIntegrated) => {
    const world = createWorld();
    const model = await installRealAgent(world, "claude");
    if (isIntegrated) await world.vibe("integrate", "add", "claude");
    model.follow([...calling("read_brief", { run: "1a" }), { text: "Read." }]);
    await world.vibe("run", "Look around", "--agent", "claude", "--permissions", "all");
    expect(world.log().all("tool_returned").at(-1)).toMatchObject({
      is_error: false,
      preview: expect.stringContaining("# Run 1a: Look around"),
    });
  });
});
