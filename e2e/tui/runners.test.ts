import { expect, test } from "vitest";
import { WHY_NO_TERMINAL } from "../cli/terminal.ts";
import { worldOn } from "../support/runners/index.ts";
import { sshRunner } from "../support/runners/sshd.ts";
import { suite } from "../support/suite.ts";
import { Tui } from "./tui.ts";

suite("runners in the terminal UI", WHY_NO_TERMINAL ?? sshRunner.whyNot, () => {
  test("a new task is given a runner, which its run then shows", async () => {
    const { world } = await worldOn(sshRunner, { user: { runner: undefined, agent: "wren" } });
    world.addAgent("wren", { turns: [[{ write: "note.txt", text: "hello\n" }]] }, { terminal: { command: "true" } });
    const tui = await Tui.open(world);

    for (const key of ["n", "C-o", "C-o"]) tui.press(key);
    await tui.shows("runner box");
    tui.type("Write a note");
    await tui.shows(/wren on box[^]*Working on build-box[^]*Merge into main/);
    tui.press("t");

    await tui.shows('works on the runner "box"');
    expect(world.log().state.status).toBe("waiting");
  });
});
