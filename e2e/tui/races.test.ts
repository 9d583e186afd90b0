import { expect, test } from "vitest";
import { WHY_NO_TERMINAL } from "../cli/terminal.ts";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";
import { Tui } from "./tui.ts";

suite("a race in the terminal UI", WHY_NO_TERMINAL, () => {
  test("is started, compared and won, and then its rival is discarded and the merge undone", async () => {
    const world = createWorld({ script: { turns: [[{ write: "a.txt", text: "mine\n" }]] } });
    world.addAgent("rival", { turns: [[{ write: "a.txt", text: "theirs\nand more\n" }]] });
    const tui = await Tui.open(world);
    world.project.write({ "notes.txt": "unsaved\n" });

    tui.press("n");
    await tui.shows(/without your uncommitted changes to notes\.txt/);
    await tui.choose("ctrl-r race");
    await tui.shows("race scripted vs rival");
    tui.type("Write a file");
    await tui.shows(/Needs you +2/);
    await tui.shows(/▸ 1a +1b\n[^]*Changes +1 file, \+1 -0 +1 file, \+2 -0/);
    await tui.choose("v next rival");
    await tui.shows(/1a +▸ 1b\n/);
    await tui.choose("a merge");
    await tui.choose("y yes");
    await tui.shows("Still open in this race: 1a.");
    expect(world.project.read("a.txt")).toBe("theirs\nand more\n");

    await tui.choose("X discard 1a");
    await tui.choose("y yes");
    await tui.hides("Still open");
    expect(world.log("1a").state.outcome).toBe("discarded");

    await tui.choose("u undo");
    await tui.shows("Undo the merge of 1b?");
    await tui.choose("y yes");
    await tui.shows("on main takes it back");
    expect(world.project.has("a.txt")).toBe(false);
  });
});
