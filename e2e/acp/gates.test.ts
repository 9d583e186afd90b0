import { expect, test } from "vitest";
import { createWorld } from "../support/world.ts";
import { openEditor, openThread, wordsIn } from "./editor.ts";

const WRITE = { write: "{run}.txt", text: "done\n" };

test("a run from elsewhere is a session, whose failing check is passed only by its own command", async () => {
  const world = createWorld({ config: { checks: ["echo broken; false"] } });
  const { uuid } = await world.user.run({ prompt: "From the window" });
  const editor = await openEditor(world);

  await editor.reopen("session/load", uuid);

  expect(editor.updates).toContainEqual(
    expect.objectContaining({
      status: "failed",
      content: [{ type: "content", content: { type: "text", text: "```\nbroken\n```" } }],
    }),
  );
  expect(wordsIn(editor.updates)).toContain("fails, on main too");
  await expect(editor.say("/despite-checks")).rejects.toThrow("Nothing was done");
  expect((await editor.say("/despite-checks")).text).toContain("Landed on main");
  await editor.say("/undo");
  expect(world.project.has("1a.txt")).toBe(false);
});

test("/reject reaches the agent, /budget sets a limit, and /pr pushes without merging", async () => {
  const world = createWorld();
  const remote = world.folder("remote.git");
  remote.git("init", "--quiet", "--bare");
  world.project.git("remote", "add", "origin", remote.path);
  world.project.git("push", "--quiet", "origin", "main");
  const editor = await openThread(world);
  await editor.say("Work");

  await editor.say("/reject Say why");
  expect(world.agent.prompts[1]).toContain("Say why");
  await expect(editor.say("/budget tokens lots")).rejects.toMatchObject({ code: -32602 });
  await editor.say("/budget tokens 500k");
  expect(world.log().state.settings.budget).toEqual({ tokens: 500_000 });
  await editor.say("/pr");

  expect(remote.git("show", "vibe/1a-work:1a.txt")).toBe("done");
  expect(world.landings()).toEqual([]);
});

test("a question is answered in place, and another workflow then builds it", async () => {
  const world = createWorld({
    script: {
      replies: [
        { to: "Build it", steps: [WRITE] },
        { to: "", steps: [{ say: "So." }] },
      ],
    },
  });
  const editor = await openThread(world);
  await editor.set("workflow", "ask");

  expect((await editor.say("Why?")).text).toContain("1a · Answered");
  await editor.say("And how?");
  await editor.set("workflow", "quick");

  expect((await editor.say("Build it")).text).toContain("2a · Ready to merge");
  expect(world.log().all("turn_started")).toHaveLength(2);
});

test("authenticate opens the agent's own sign-in, after which the run goes on", async () => {
  const world = createWorld({ user: { agent: "keyed" } });
  const turns = [[{ error: { code: -32000, message: "Authentication required" } }], [WRITE]];
  world.addAgent("keyed", { turns }, { terminal: { command: "true" }, sign_in: { args: [] } });
  world.bin.write({ "my-terminal": '#!/bin/sh\nshift && exec "$@"\n' });
  world.env.TERMINAL = "my-terminal";
  const editor = await openThread(world);
  await expect(editor.say("Work")).rejects.toMatchObject({ code: -32000 });

  await editor.agent.request("authenticate", { methodId: "sign-in" });

  await editor.shows("1a · Ready to merge");
});

test("deleted, binary and huge files are shown or named, and /push sends a follow-up to the same branch", async () => {
  const odd = "rm old.txt; printf 'a\\0b' > logo.bin; seq 500000 > huge.txt; ln -s huge.txt link";
  const world = createWorld({ script: { turns: [[{ shell: odd }], [WRITE]] } });
  world.project.write({ "old.txt": "old\n" });
  world.project.git("add", "old.txt");
  world.project.git("commit", "--quiet", "--message", "Add a file");
  const remote = world.folder("remote.git");
  remote.git("init", "--quiet", "--bare");
  world.project.git("remote", "add", "origin", remote.path);
  world.project.git("push", "--quiet", "origin", "main");
  const editor = await openThread(world);

  const { updates } = await editor.say("Work");
  const { content } = updates.findLast(({ title }) => title?.startsWith("The change"));
  expect(content).toHaveLength(4);
  expect(content).toContainEqual(expect.objectContaining({ oldText: "old\n", newText: "" }));
  expect(JSON.stringify(content).length).toBeLessThan(2000);

  expect((await editor.say("/pr")).text).toContain("Write a message to tell the agent what to do");
  const { text } = await editor.say("And more");
  expect(text).toContain("`/push`");
  await editor.say("/push");

  expect(remote.git("show", "vibe/1a-work:1a.txt")).toBe("done");
  expect(world.landings()).toEqual([]);
});
