import { expect, test } from "vitest";
import { WHY_NO_TERMINAL } from "../cli/terminal.ts";
import { BUILT_CLI } from "../support/paths.ts";
import { suite } from "../support/suite.ts";
import { createWorld, type World } from "../support/world.ts";
import { Tui } from "./tui.ts";

const RESTORED = "alternate=0 cursor=1 wrap=1";
const ENDLESS = { turns: [[{ wait: "never" }]] };

async function driving(world: World) {
  const tui = await Tui.open(world);
  await tui.newTask("Work for ever");
  await world.agent.reached("never");
  expect(tui.modes).toBe("alternate=1 cursor=0 wrap=0");
  return tui;
}

function signal(world: World, name: NodeJS.Signals) {
  const { pid } = world.processes().find(({ command }) => command.endsWith(`${BUILT_CLI} tui`))!;
  process.kill(pid, name);
}

test("without a terminal, vibe tui says so and exits 2", async () => {
  const { exitCode, stdout, stderr } = await createWorld().vibe("tui");

  expect(exitCode).toBe(2);
  expect(stderr).toContain("needs an interactive terminal");
  expect(stdout).toBe("");
});

suite("leaving the terminal UI", WHY_NO_TERMINAL, () => {
  test("q asks before it interrupts a run, and says how to resume", async () => {
    const world = createWorld({ script: ENDLESS });
    const tui = await driving(world);

    tui.press("q");
    await tui.shows("Quit and interrupt 1a?");
    await tui.choose("n no");
    await tui.hides("Quit and interrupt");
    expect(world.log().state.status).toBe("running");
    tui.press("q");
    await tui.choose("y yes");

    expect(await tui.exitCode()).toBe(0);
    expect(tui.modes).toBe(RESTORED);
    expect(tui.screen).toContain("vibe resume 1a");
    expect(world.log().state.status).toBe("interrupted");
  });

  test("Ctrl-C asks too, and a second one quits", async () => {
    const tui = await driving(createWorld({ script: ENDLESS }));

    tui.press("C-c");
    await tui.shows("Quit and interrupt 1a?");
    tui.press("C-c");

    expect(await tui.exitCode()).toBe(130);
    expect(tui.modes).toBe(RESTORED);
  });

  test("a run at a gate keeps waiting, so nothing is asked", async () => {
    const world = createWorld();
    const tui = await Tui.open(world);
    await tui.newTask("Write a note");
    await tui.shows("Merge into main?");

    tui.press("q");

    expect(await tui.exitCode()).toBe(0);
    expect(world.log().state.status).toBe("waiting");
  });

  test("SIGTERM restores the terminal and interrupts the run", async () => {
    const world = createWorld({ script: ENDLESS });
    const tui = await driving(world);

    signal(world, "SIGTERM");

    expect(await tui.exitCode()).toBe(1);
    expect(tui.modes).toBe(RESTORED);
    expect(world.log().state.status).toBe("interrupted");
  });

  test("a crash restores the terminal, and its message stays on the screen", async () => {
    const world = createWorld({ script: ENDLESS });
    world.root.write({ "fault.cjs": 'process.on("SIGUSR2", () => { throw new Error("A planted fault"); });' });
    world.env.NODE_OPTIONS = `--require ${world.root.file("fault.cjs")}`;
    const tui = await driving(world);

    signal(world, "SIGUSR2");

    expect(await tui.exitCode()).toBe(1);
    expect(tui.modes).toBe(RESTORED);
    expect(tui.screen).toContain("vibe: A planted fault");
    expect(world.log().state.status).toBe("interrupted");
  });

  test("closing the terminal interrupts the run and leaves no process", async () => {
    const world = createWorld({ script: ENDLESS });
    const tui = await driving(world);

    tui.close();

    await world.log().status("interrupted");
    await expect.poll(() => world.processes()).toEqual([]);
  });
});
