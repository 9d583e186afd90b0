import { expect, test } from "vitest";
import { WHY_NO_TERMINAL } from "../cli/terminal.ts";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";
import { Tui } from "./tui.ts";

const ask = (run: string) => ({ run, ask: true });

suite("approvals in the terminal UI", WHY_NO_TERMINAL, () => {
  test("a doubled key answers one request, and not the one behind it", async () => {
    const world = createWorld({ script: { turns: [[{ together: [ask("echo one"), ask("echo two")] }]] } });
    const tui = await Tui.open(world);
    await tui.newTask("Ask twice");
    await tui.shows("(1 more after this)");
    await tui.offers("a allow");

    tui.tmux("send-keys", "a", "a", "a");
    await tui.hides("(1 more after this)");
    await tui.choose("r deny");
    tui.type("Once is enough");

    await world.log().event("approval_resolved", {}, 2);
    expect(world.log().all("approval_resolved")).toMatchObject([
      { approved: true },
      { approved: false, comment: "Once is enough" },
    ]);
  });

  test("a key that arrives together with a change of run answers nothing", async () => {
    const world = createWorld({ script: { turns: [[ask("echo {run}")]] } });
    const tui = await Tui.open(world);
    await tui.newTask("First");
    await tui.newTask("Second");
    await tui.shows(/Needs you +2/);
    await tui.offers("a allow");

    tui.tmux("send-keys", "w", "a");

    await tui.shows(/┃ {3}echo 1a\n[^]*Nothing was answered/);
    expect([...world.log("1a").types, ...world.log("2a").types]).not.toContain("approval_resolved");
  });

  test("a yes meant for a merge gate that has gone does not merge the next one", async () => {
    const turns = [[{ write: "a.txt", text: "a\n" }], [{ write: "b.txt", text: "b\n" }]];
    const world = createWorld({ script: { turns } });
    const tui = await Tui.open(world);
    await tui.newTask("Write a file");
    await tui.choose("a merge");
    await tui.shows("Merge 1a into main now?");

    await world.vibe("send", "1a", "Another");
    await tui.shows("2 files");
    tui.press("y");

    await tui.shows("is already decided");
    expect(world.log().state.status).toBe("waiting");
  });

  test("an edit that is too long for the screen is allowed only after its end was shown", async () => {
    const text = `${"filler\n".repeat(200)}the last line\n`;
    const world = createWorld({
      user: { permissions: "ask" },
      script: { turns: [[{ write: "a.txt", text, ask: true }]] },
    });
    const tui = await Tui.open(world);
    await tui.newTask("Write a long file");

    await tui.choose("a allow");
    await tui.shows("Read the whole request first.");
    expect(world.log().types).not.toContain("approval_resolved");
    tui.press("G");
    await tui.shows("+the last line");
    await tui.choose("a allow");

    await tui.shows("Merge into main?");
  });

  test("always allowing a command answers its next request too", async () => {
    const world = createWorld({ script: { turns: [[ask("date >> a.txt"), ask("date >> a.txt")]] } });
    const tui = await Tui.open(world);
    await tui.newTask("Ask twice");

    await tui.choose("A always");
    await tui.choose("y yes");

    await tui.shows("Merge into main? 1 file, +2 -0");
  });

  test("refuses every decision when VIBE_RUN is set", async () => {
    const world = createWorld();
    await world.vibe("run", "Write a note", "--no-wait");
    world.env.VIBE_RUN = "1a";
    const tui = await Tui.open(world);

    for (const hint of ["a merge", "r request changes"]) {
      await tui.choose(hint);
      await tui.shows("An agent can't answer approvals (VIBE_RUN is set).");
      tui.press("y");
      await tui.hides("VIBE_RUN");
    }

    expect(world.log().types).not.toContain("approval_resolved");
  });
});
