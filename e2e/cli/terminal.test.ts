import { expect, test } from "vitest";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";
import { Terminal, WHY_NO_TERMINAL } from "./terminal.ts";

const MERGE = "Merge into main? [y]es, [n]o, [p]ull request, [d]iff, [l]ater:";
const ALLOW = "Allow? [y]es, [n]o, [a]lways, [s]imilar:";
const SPINNER = /[⠀-⣿]/;
const EDIT = { write: "note.txt", text: "hello\n" };

suite("the CLI on a terminal", WHY_NO_TERMINAL, () => {
  test("streams text above a spinner with the elapsed time, and leaves no spinner behind", async () => {
    const turn = [{ say: "Half a sen" }, { wait: "seen" }, { say: "tence." }, { tool: "Search the docs" }, EDIT];
    const world = createWorld({ script: { turns: [turn] } });
    const terminal = new Terminal(world, "run", "Write a note", "--gates", "none");

    await terminal.shows(/Half a sen\n[⠀-⣿] Build · [1-9]\d*s$/);
    world.agent.signal("seen");

    expect(await terminal.exitCode()).toBe(0);
    expect(terminal.screen).toContain("\nHalf a sentence.\n  ✓ Search the docs\n");
    expect(terminal.screen.match(/Half a sen|Search the docs/g)).toHaveLength(2);
    expect(terminal.screen).not.toMatch(SPINNER);
  });

  test("a paragraph taller than the screen is wrapped between words, and shown once", async () => {
    const world = createWorld({ script: { turns: [[{ say: "日本語 and words ", times: 500 }, EDIT]] } });
    const terminal = new Terminal(world, "run", "Write a note", "--gates", "none");

    expect(await terminal.exitCode()).toBe(0);
    expect(terminal.screen.match(/日本語\sand\swords/g)).toHaveLength(500);
  });

  test("says that it is cancelling while an agent holds out, and a second Ctrl-C leaves nothing behind", async () => {
    const world = createWorld({ script: { stubborn: true, turns: [[{ wait: "never" }]] } });
    const terminal = new Terminal(world, "run", "Write a note");
    const { pid } = await world.agent.reached("never");

    terminal.press("C-c");
    await terminal.shows("Cancelling ·");
    terminal.press("C-c");

    expect(await terminal.exitCode()).toBe(130);
    expect(world.processes()).not.toContainEqual(expect.objectContaining({ pid }));
  });

  test("asks inline, showing the exact command and then the diff", async () => {
    const world = createWorld({ script: { turns: [[{ run: "echo one > a.txt\necho two > b.txt", ask: true }]] } });
    const terminal = new Terminal(world, "run", "Write two files");

    await terminal.shows("The agent wants to run:\n  echo one > a.txt\n  echo two > b.txt\n");
    await terminal.answer("Allow? [y]es, [n]o, [a]lways:", "y");
    await terminal.shows(/\+\+\+ b\/b.txt\n.*\n {2}\+two\n/);
    await terminal.answer(MERGE, "yes");

    expect(await terminal.exitCode()).toBe(0);
    expect(world.project.read("b.txt")).toBe("two\n");
  });

  test("shows the diff of an edit that needs permission", async () => {
    const world = createWorld({ script: { turns: [[{ ...EDIT, ask: true }]] } });
    const terminal = new Terminal(world, "run", "Write a note", "--permissions", "ask");

    await terminal.shows(/\+hello\nAllow\? \[y\]es, \[n\]o:$/);
    expect(world.worktree().has("note.txt")).toBe(false);
  });

  test("a no at the gate takes a reason to the agent, and the gate comes again", async () => {
    const world = createWorld({ script: { turns: [[EDIT], [{ ...EDIT, text: "goodbye\n" }]] } });
    const terminal = new Terminal(world, "run", "Write a note");

    await terminal.answer(MERGE, "n");
    await terminal.answer("(Enter pauses the run)", "Say goodbye");
    await terminal.shows("+goodbye");
    await terminal.answer(MERGE, "l");

    expect(await terminal.exitCode()).toBe(3);
    expect(world.agent.prompts[1]).toContain("Say goodbye");
    expect(world.log().state.status).toBe("waiting");
  });

  test("a no to a command denies it, and always allows it from then on", async () => {
    const steps = ["touch denied", "touch allowed", "touch allowed"].map((run) => ({ run, ask: true }));
    const world = createWorld({ script: { turns: [steps] } });
    const terminal = new Terminal(world, "run", "Touch files", "--gates", "none");

    await terminal.answer(ALLOW, "n");
    await terminal.answer("(Enter skips):", "");
    await terminal.answer(ALLOW, "a");

    expect(await terminal.exitCode()).toBe(0);
    expect([world.project.has("denied"), world.project.has("allowed")]).toEqual([false, true]);
  });

  test("a long diff is cut until d asks for it, and Enter alone decides nothing", async () => {
    const text = Array.from({ length: 200 }, (_, index) => `line ${index + 1}\n`).join("");
    const world = createWorld({ script: { turns: [[{ ...EDIT, text }]] } });
    const terminal = new Terminal(world, "run", "Write a note");

    await terminal.answer(MERGE, "");
    await terminal.shows("Type one of the letters");
    expect(terminal.screen).not.toContain("+line 200");
    await terminal.answer(MERGE, "d");
    await terminal.shows("+line 200");
    expect(world.log().all("approval_resolved", { kind: "merge" })).toEqual([]);
  });

  test("what was typed before a question doesn't answer it", async () => {
    const world = createWorld({ script: { turns: [[{ wait: "typed" }, EDIT]] } });
    const terminal = new Terminal(world, "run", "Write a note");
    await world.agent.reached("typed");
    terminal.type("y");
    world.agent.signal("typed");

    await terminal.answer(MERGE, "l");
    expect(await terminal.exitCode()).toBe(3);
    expect(world.project.has("note.txt")).toBe(false);
  });

  test.each(["", " ".repeat(60)])(
    "evidence comes above the open gate, and keeps what is half typed: %j",
    async (pad) => {
      // The check waits only where it lacks the change, which is on the base.
      const check = 'test -f note.txt || { until test -f "$HOME/go"; do sleep 0.05; done; echo A stack trace; false; }';
      const world = createWorld({
        files: { "check.sh": `test -f a.test.js || exit 0\n${check}\n` },
        config: { checks: ["sh check.sh"], tests: ["*.test.js"] },
        script: { turns: [[EDIT, { write: "a.test.js", text: "new\n" }]] },
      });
      const terminal = new Terminal(world, "run", "Write a note");
      await terminal.shows(MERGE);
      terminal.tmux("send-keys", "-l", `${pad}la`);
      await terminal.shows(`${MERGE} ${pad}la`);

      world.home.write({ go: "" });
      await terminal.shows(`✓ The new tests fail without this change (sh check.sh)\n${MERGE} ${pad}la`);
      terminal.type("ter");

      expect(await terminal.exitCode()).toBe(3);
      expect(terminal.screen).toContain("· On the base, with the new tests: sh check.sh · fails, as expected");
      expect(terminal.screen).not.toMatch(/✗|A stack trace/);
      expect(terminal.screen.split(MERGE)).toHaveLength(2);
      expect((await world.vibe("trace", "1a")).stdout).not.toContain("✗");
    },
  );

  test("a plan is shown once, and a command that didn't see it written shows it too", async () => {
    const world = createWorld({ script: { turns: [[{ say: "First measure." }]] } });
    const terminal = new Terminal(world, "run", "Write a note", "--workflow", "plan");

    await terminal.shows("The agent's plan is above.\nGo ahead with this plan?");

    expect(terminal.screen.split("First measure.")).toHaveLength(2);
    expect((await world.vibe("show", "1a")).stdout).toContain("First measure.");
  });

  test("a pull request with no remote says what to do, and the gate is asked again", async () => {
    const world = createWorld();
    const terminal = new Terminal(world, "run", "Write a note");

    await terminal.answer(MERGE, "p");
    await terminal.shows(`Add one with "git remote add origin URL".\n${MERGE}`);
    expect((await world.vibe("pr", "1a", "--dry-run")).stdout).toContain("git remote add");
    await terminal.answer(MERGE, "y");

    expect(await terminal.exitCode()).toBe(0);
  });

  test("the question goes away when another interface answers", async () => {
    const world = createWorld();
    const terminal = new Terminal(world, "run", "Write a note");
    await terminal.shows(MERGE);

    await (await world.host()).call("approve", { run: "1a", approval: (await world.log().gate()).approval });

    expect(await terminal.exitCode()).toBe(0);
    expect(terminal.screen).toContain("The merge was approved by you, from the window");
    expect(terminal.screen).not.toContain(MERGE);
  });

  test("two requests at once are asked one after the other", async () => {
    const together = ["touch one", "touch two"].map((run) => ({ run, ask: true }));
    const world = createWorld({ script: { turns: [[{ together }]] } });
    const terminal = new Terminal(world, "run", "Touch files", "--gates", "none");

    await terminal.shows(`touch one\n${ALLOW}`);
    await terminal.answer(ALLOW, "y");
    await terminal.shows(`touch two\n${ALLOW}`);
    await terminal.answer(ALLOW, "y");

    expect(await terminal.exitCode()).toBe(0);
    expect(world.agent.answers).toHaveLength(2);
  });

  test.each([
    { when: "while the agent works", step: { wait: "never" }, at: "Build ·", code: 130, status: "cancelled" },
    { when: "at a permission request", step: { run: "true", ask: true }, at: ALLOW, code: 130, status: "cancelled" },
    { when: "at the gate", step: EDIT, at: MERGE, code: 3, status: "waiting" },
  ])("Ctrl-C $when leaves the run $status", async ({ step, at, code, status }) => {
    const world = createWorld({ script: { turns: [[step]] } });
    const terminal = new Terminal(world, "run", "Write a note");
    await terminal.shows(at);

    terminal.press("C-c");

    expect(await terminal.exitCode()).toBe(code);
    expect(world.log().state.status).toBe(status);
  });

  test.each([
    { step: { wait: "never" }, at: "Build ·" },
    { step: { run: "true", ask: true }, at: ALLOW },
  ])("closing the terminal at $at interrupts the run, and leaves no process", async ({ step, at }) => {
    const world = createWorld({ script: { turns: [[step]] } });
    const terminal = new Terminal(world, "run", "Write a note");
    await terminal.shows(at);

    terminal.close();

    await world.log().status("interrupted");
    await expect.poll(() => world.processes()).toEqual([]);
  });

  test("escape sequences from a task, an agent and a file are shown and not obeyed", async () => {
    const retitle = "\x1b]2;retitled\x07";
    const turn = [{ say: `said${retitle}` }, { tool: `tool${retitle}` }, { ...EDIT, text: `file${retitle}\n` }];
    const world = createWorld({ script: { turns: [turn] } });
    const terminal = new Terminal(world, "run", `task${retitle}`);
    await terminal.shows(MERGE);

    for (const source of ["said", "tool", "file"]) expect(terminal.screen).toContain(`${source}\\x1b]2;retitled\\x07`);
    expect(terminal.tmux("display-message", "-p", "#{pane_title}")).not.toContain("retitled");
  });

  test("diff and trace spell out escape sequences too", async () => {
    const world = createWorld({ script: { turns: [[{ run: "printf 'a\\033[2Jb' | tee note.txt" }]] } });
    await world.vibe("run", "Write a note", "--no-wait");

    for (const args of [
      ["diff", "1a"],
      ["trace", "1a", world.log().all("tool_called")[0]!.call],
    ]) {
      const terminal = new Terminal(world, ...args);
      expect(await terminal.exitCode()).toBe(0);
      expect(terminal.screen).toContain("a\\x1b[2Jb");
      terminal.close();
      await expect.poll(() => world.processes()).toEqual([]);
    }
  });

  test("inside a run it asks nothing, so an agent can't answer", async () => {
    const world = createWorld();
    world.env.VIBE_RUN = "7a";
    const terminal = new Terminal(world, "run", "Write a note");

    await terminal.shows("Waiting for an answer:");
    expect(terminal.screen).not.toContain(MERGE);
  });

  test("the demo asks its question, which Enter skips, and for its two approvals", async () => {
    const world = createWorld();
    const terminal = new Terminal(world, "demo");

    await terminal.answer("Umlauts (Enter skips):", "");
    await terminal.answer(ALLOW, "y");
    await terminal.answer(MERGE, "y");

    expect(await terminal.exitCode()).toBe(0);
    expect(terminal.screen).toContain("Merged into main");
  });
});
