import { expect, test } from "vitest";
import { WHY_NO_TERMINAL } from "../cli/terminal.ts";
import { builds, proposes } from "../support/plans.ts";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";
import { Tui } from "./tui.ts";

const EDIT = { write: "note.txt", text: "hello\n" };

suite("steering runs in the terminal UI", WHY_NO_TERMINAL, () => {
  test("takes a new task through a permission request, the checks and the diff to the merge", async () => {
    const turn = [{ say: "Half a sen" }, { wait: "seen" }, { say: "tence." }, { run: "echo one > a.txt", ask: true }];
    const world = createWorld({ config: { checks: ["test -f a.txt"] }, script: { turns: [turn] } });
    const tui = await Tui.open(world);
    expect(tui.screen).toContain("No runs yet.");

    await tui.newTask("Write a file");
    await tui.shows(/Working +1[^]*Half a sen\n/);
    world.agent.signal("seen");
    await tui.shows(/Half a sentence\.[^]*The agent wants to run:\n.*┃ {3}echo one > a\.txt\n/);
    expect(tui.screen).toMatch(/Needs you +1/);
    await tui.choose("a allow");
    await tui.shows(/✓ echo one > a\.txt[^]*Merge into main\? 1 file, \+1 -0\n.*✓ test -f a\.txt/);
    await tui.choose("d diff");
    await tui.shows(/a\.txt {2}added[^]*│ \+one\n/);
    await tui.choose("a merge");
    await tui.choose("y yes");
    await tui.shows("Merged into main as");
    tui.press("q");

    expect(await tui.exitCode()).toBe(0);
    expect(world.project.read("a.txt")).toBe("one\n");
    expect(world.log().all("approval_resolved", { by: "terminal", approved: true })).toHaveLength(2);
  });

  test("runs a check that is red on the base again, and merges despite it", async () => {
    const world = createWorld({ config: { checks: ["false"] } });
    await world.user.run();
    const tui = await Tui.open(world);
    await tui.shows("false also fails on the base");

    tui.press("T");
    await tui.shows("A check fails, and the agent");
    await tui.choose("M merge anyway");
    await tui.shows("despite its checks?");
    await tui.choose("y yes");

    await tui.shows("Merged into main as");
    expect(world.log().all("checks_waived")).toMatchObject([{ commands: ["false"], by: "terminal" }]);
  });

  test("sends a rejection's reason and a follow-up to the agent", async () => {
    const world = createWorld({ script: { turns: [[EDIT]] } });
    const tui = await Tui.open(world);
    await tui.newTask("Write a note");

    await tui.choose("r request changes");
    tui.type("Say it louder");
    await world.log().gate(2);
    await tui.hides("What should change");
    await tui.choose("f follow up");
    tui.type("And sign it");
    await world.log().gate(3);

    await tui.shows(/› Say it louder[^]*› And sign it/);
    expect(world.agent.prompts[1]).toContain("Say it louder");
    expect(world.agent.prompts[2]).toContain("And sign it");
  });

  test("a rejection with no reason pauses the run, and says why once", async () => {
    const tui = await Tui.open(createWorld());
    await tui.newTask("Write a note");

    await tui.choose("r request changes");
    tui.type("");

    await tui.shows("Paused: Waiting for your changes");
    await tui.offers("s resume");
    expect(tui.screen.match(/You rejected the change/g)).toHaveLength(1);
  });

  test("starts a draft, then cancels, resumes and discards it, asking before it stops anything", async () => {
    const world = createWorld({ script: { turns: [[EDIT, { wait: "first" }], [{ wait: "second" }]] } });
    await world.vibe("add", "Write a note");
    const tui = await Tui.open(world);

    await tui.choose("s start");
    await world.agent.reached("first");
    await tui.choose("x discard");
    await tui.choose("n no");
    await tui.choose("c cancel");
    await tui.choose("y yes");
    await tui.choose("s resume");
    await world.agent.reached("second");
    await tui.choose("x discard");
    await tui.choose("y yes");

    await tui.shows(/Its work is kept at[^]*refs\/vibe\/1a/);
    expect(world.log().all("run_finished")).toMatchObject([
      { status: "cancelled", by: "terminal" },
      { outcome: "discarded", by: "terminal" },
    ]);
  });

  test("shows the plan at its gate, and then a reviewer's findings", async () => {
    const findings = [{ path: "note.txt", line: 1, text: "A capital would be kinder" }];
    const verdict = JSON.stringify({ verdict: "approve", summary: "Sound work", findings });
    const turns = [[{ say: "# The spec" }], [{ say: "# The plan\n1. Write the note" }], [EDIT], [{ say: verdict }]];
    const world = createWorld({ script: { turns } });
    const tui = await Tui.open(world);

    for (const key of ["n", "BTab", "BTab"]) tui.press(key);
    await tui.shows("workflow full");
    tui.type("Write a note");
    await tui.shows(/Plan ─+\n.*# The plan\n.*1\. Write the note\n[^]*Go ahead with this plan\?/);
    await tui.choose("a approve");
    await tui.shows(/Merge into main[^]*approved · 1 finding/);
    tui.press("BTab");

    await tui.shows(/Sound work\n.*\n.*note\.txt:1\n.*A capital would be kinder/);
  });

  test("shows a split plan as a list, and then its subtasks under it", async () => {
    const replies = [proposes([{ id: "a" }, { id: "b", after: ["a"] }]), builds("a", [{ wait: "never" }])];
    const world = createWorld({ script: { replies }, user: { workflow: "split" } });
    const tui = await Tui.open(world);

    await tui.newTask("Two parts");
    await tui.shows(/b: Part b \(after a\)[^]*Go ahead with this plan\?/);
    await tui.choose("a approve");

    await tui.shows(/Working +1[^]*1a · 0 of 2 subtasks[^]*2a · Build[^]*3a · After 2a/);
  });

  test("lists, streams and approves a run that another process drives, and quits without asking", async () => {
    const turn = [{ say: "First. " }, { wait: "seen" }, { say: "Second." }, { run: "echo hi", ask: true }];
    const world = createWorld({ script: { turns: [[...turn, { wait: "left" }, EDIT]] } });
    const tui = await Tui.open(world);

    const command = world.start("run", "From the CLI", "--gates", "none");
    await tui.shows(/From the CLI[^]*First\./);
    world.agent.signal("seen");
    await tui.shows("First. Second.");
    await tui.choose("a allow");
    await world.agent.reached("left");
    tui.press("q");
    expect(await tui.exitCode()).toBe(0);
    world.agent.signal("left");

    await command.ended;
    expect(world.log().state.outcome).toBe("merged");
  });

  test("keeps typed text through an error and a closed dialog, and takes a paste as text", async () => {
    const world = createWorld({ user: { agent: "nobody" } });
    const tui = await Tui.open(world);

    tui.paste("nq");
    tui.press("n");
    tui.paste("Line one\nLine two");
    tui.type("");
    await tui.shows(/Line two\n.*nobody/);
    tui.press("Escape");
    await tui.hides("Line one");
    tui.press("n");
    await tui.shows("Line one");
    tui.press("Tab");
    await tui.shows("agent scripted");
    tui.type("");

    expect((await world.log().event("run_created")).prompt).toBe("Line one\nLine two");
  });
});
