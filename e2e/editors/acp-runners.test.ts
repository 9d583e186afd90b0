import { expect, test } from "vitest";
import { openEditor } from "../acp/editor.ts";
import { runnerSuites, worldOn } from "../support/runners/index.ts";
import { sandboxRunner } from "../support/runners/sandbox.ts";

runnerSuites([sandboxRunner], (runner) => {
  test("the editor's MCP servers stay out, and the user is told", async () => {
    const { world } = await worldOn(runner);
    const editor = await openEditor(world);
    await editor.begin({ mcpServers: [{ name: "tracker", command: "/bin/cat", args: [], env: [] }] });

    expect((await editor.say("Work")).text).toContain("lacks your editor's MCP servers: tracker");

    expect(world.agent.received("session/new")[0].mcpServers).toMatchObject([{ name: "vibe" }]);
  });
});
