import { expect, test } from "vitest";
import { WHY_NO_TERMINAL } from "../cli/terminal.ts";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";
import { Tui } from "./tui.ts";

const URL = "https://forge.invalid/project/pull/1";

suite("the forms of the terminal UI", WHY_NO_TERMINAL, () => {
  test("edit a draft and its plan, raise the budget, rewind a turn and open a pull request", async () => {
    const turns = [
      [{ say: "# The plan" }],
      [{ write: "a.txt", text: "a\n" }],
      [{ write: "b.txt", text: "b\n" }, { usage: { input: 1000, output: 200 } }],
    ];
    const world = createWorld({ script: { turns } });
    const remote = world.folder("remote.git");
    remote.git("init", "--quiet", "--bare");
    world.project.git("remote", "add", "origin", remote.path);
    world.project.git("push", "--quiet", "origin", "main");
    world.bin.write({ gh: `#!/bin/sh\necho "$@" > "$HOME/gh"\necho ${URL}\n` });
    const host = await world.host();
    await host.call("create", { prompt: "Write a file", workflow: "plan", budget: { tokens: 1000 }, draft: true });
    const tui = await Tui.open(world);

    await tui.choose("e edit");
    await tui.offers("enter save");
    tui.type(" or two");
    await tui.shows("1a Write a file or two");
    await tui.choose("s start");
    await tui.choose("e edit the plan");
    await tui.offers("enter approve my version");
    tui.type(", in short");
    await tui.shows("Merge into main? 1 file");
    expect(world.log().state.documents.plan).toMatchObject({ text: "# The plan, in short", status: "approved" });

    await tui.choose("f follow up");
    tui.type("And another");
    await tui.choose("B raise and resume");
    await tui.shows(/Tokens +2000 +Spent: 1,200/);
    tui.type("x");
    await tui.shows("Tokens: Give a whole number above 0");
    tui.press("C-u");
    tui.type("5k");
    await tui.shows(/Budget: 1,200 of 5,000 tokens[^]*Merge into main\? 2 files/);

    await tui.choose("R rewind");
    await tui.shows(/› Turn 3 \(now\) +2 files.*And another/);
    tui.press("Down");
    await tui.shows(/› Turn 2 +1 file/);
    tui.press("Enter");
    await tui.shows("The files went back to the end of turn 2");
    expect(world.worktree().has("b.txt")).toBe(false);
    await tui.choose("s resume");

    await tui.choose("p open pull request");
    await tui.offers("enter push and open");
    tui.tmux("send-keys", "C-u", "One file", "Up", "Space");
    await tui.shows(/Title +One file[^]*Draft +\[x\]/);
    tui.press("Enter");
    await tui.shows(/┃ Pull request opened\n.*┃ https:/);
    expect(world.home.read("gh")).toMatch(/--title One file .*--draft/);
  });
});
