import { expect, test } from "vitest";
import { openEditor, wordsIn } from "../acp/editor.ts";
import { sceneOn } from "../forges/scene.ts";
import { forgeSuites } from "../support/forges/index.ts";

forgeSuites((makeForge) => {
  test("a client that approves everything runs no stranger's code until /approve", async () => {
    const { world, forge, user } = await sceneOn(makeForge, { config: { setup: ['touch "$HOME/ran"'] } });
    const theirs = { branch: "patch", files: { "theirs.txt": "x\n" }, title: "A patch", letsMaintainersPush: true };
    const { uuid } = await user.run({ pr: String(await forge.openPullRequest("stranger", theirs)) });
    const editor = await openEditor(world);

    await editor.reopen("session/load", uuid);
    await editor.say("/status");

    expect(wordsIn(editor.updates)).toMatch(/`theirs\.txt` added[^]*Let this code run as you\?/);
    expect([editor.requests, world.home.has("ran")]).toEqual([[], false]);
    expect((await editor.say("/approve")).text).toContain("`/push` to push it");
    expect(world.home.has("ran")).toBe(true);
  });
});
