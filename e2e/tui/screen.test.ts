import { appendFileSync } from "node:fs";
import stringWidth from "string-width";
import { expect, test } from "vitest";
import { WHY_NO_TERMINAL } from "../cli/terminal.ts";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";
import { Tui } from "./tui.ts";

suite("the screen of the terminal UI", WHY_NO_TERMINAL, () => {
  test("spells out the control characters of a task, an agent, a command and a file", async () => {
    const retitle = (word: string) => `\x1b]2;${word}\x07`;
    const turn = [
      { say: `${retitle("said")}\r\u202e` },
      { tool: retitle("tool") },
      { run: `true '${retitle("command")}'`, ask: true },
      { write: `${retitle("name")}.txt`, text: `${retitle("content")}\n` },
    ];
    const world = createWorld({ script: { turns: [turn] } });
    await world.vibe("add", `Task ${retitle("task")}`);
    const tui = await Tui.open(world);
    const title = tui.tmux("display-message", "-p", "#{pane_title}");

    await tui.choose("s start");
    await tui.offers("a allow");
    for (const word of ["task", "said", "tool", "command"]) await tui.shows(`\\x1b]2;${word}\\x07`);
    expect(tui.screen).toContain("\\x0d\\u202e");
    tui.press("a");
    await tui.choose("d diff");
    await tui.shows("+\\x1b]2;content\\x07");
    expect(tui.screen).toContain("\\x1b]2;name\\x07.txt");

    expect(tui.tmux("display-message", "-p", "#{pane_title}")).toBe(title);
  });

  test("lines wide characters up and loses none, at every size down to a single cell", async () => {
    const turn = [
      { say: "日本語の文章🎉", times: 30 },
      { write: "a.txt", text: "a\n" },
    ];
    const world = createWorld({ script: { turns: [turn] } });
    await world.vibe("run", `${"漢字の題名".repeat(10)}`, "--no-wait");
    const tui = await Tui.open(world);
    const looksRight = async (width: number, column: number) => {
      await tui.shows(new RegExp(`^─{${width}}$`, "m"));
      await tui.shows("🎉");
      const panes = tui.rows.slice(0, -3).map((row) => row.split("│"));
      expect(new Set(panes.map(([list]) => stringWidth(list!)))).toEqual(new Set([column]));
      expect(panes.map(([, run]) => run!.trim()).join("")).toContain("日本語の文章🎉".repeat(30));
    };
    await looksRight(100, 33);

    tui.resize(40, 12);
    await tui.shows(/^─{40}\n.*\? help$/m);
    expect(tui.screen).not.toContain("Merge into main?");
    tui.press("Enter");
    await tui.shows("Merge into main?");
    tui.resize(24, 7);
    await tui.shows(/Merge into main[^]*^─{24}\n.*\? help$/m);
    tui.resize(12, 3);
    await tui.shows("Too small.");
    tui.resize(1, 1);
    await tui.shows(/^T$/);
    tui.resize(131, 30);
    await tui.offers("esc list");
    tui.press("Escape");
    await tui.offers("enter scroll");

    await looksRight(131, 40);
  });

  test("opens a run of 100,000 events at its end, and scrolls back to its first", async () => {
    const world = createWorld();
    await world.vibe("run", "A long story", "--no-wait");
    const { seq, updated_at: at } = world.log().state;
    const lines = Array.from({ length: 100_000 }, (_line, index) => {
      const event = { type: "agent_text", run: "1a", text: `Line ${index + 1}.\n` };
      return `${JSON.stringify({ schema: 1, seq: seq + index + 1, at, event })}\n`;
    });
    appendFileSync(world.log().file("events.jsonl"), lines.join(""));

    const tui = await Tui.open(world);
    await tui.shows("Line 100000.");
    tui.tmux("send-keys", "Enter", "g");
    await tui.shows(/Line 97000\.\n.*Line 97001\./);
    tui.press("g");
    await tui.shows(/› A long story[^]*Line 1\.\n/);
    tui.press("G");

    await tui.shows("Line 100000.");
  });

  test("holds the text still while the user has scrolled up", async () => {
    const turn = [
      { say: "top\n" },
      { say: "early\n", times: 100 },
      { wait: "scrolled" },
      { say: "late\n", times: 100 },
    ];
    const world = createWorld({ script: { turns: [[...turn, { write: "a.txt", text: "a\n" }]] } });
    const tui = await Tui.open(world);
    await tui.newTask("Talk");
    await world.agent.reached("scrolled");
    await tui.shows(/(early\n.*){30}/);

    tui.press("g");
    await tui.shows("│ top");
    world.agent.signal("scrolled");
    await tui.shows("Merge into main?");

    expect(tui.screen).toContain("│ top");
    expect(tui.screen).not.toContain("late");
  });

  test("lists the keys, and names a run that can't be opened", async () => {
    const world = createWorld();
    await world.vibe("add", "Broken");
    await world.vibe("add", "Whole");
    world.project.write({ [world.log("1a").file("events.jsonl")]: "not a log\n" });
    const tui = await Tui.open(world);
    await tui.shows(/1 run can't open[^]*Whole/);

    tui.press("?");

    await tui.shows(/Run 1a can't be opened[^]*n +N +New task/);
  });
});
