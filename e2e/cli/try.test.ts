import { expect, test } from "vitest";
import type { Command } from "../support/command.ts";
import { parseJsonLines } from "../support/json-lines.ts";
import { BUILT_CLI } from "../support/paths.ts";
import { fetchText, SITE } from "../support/services.ts";
import { suite } from "../support/suite.ts";
import { until } from "../support/until.ts";
import { userOf } from "../support/user.ts";
import { createWorld, type World } from "../support/world.ts";
import { Terminal, WHY_NO_TERMINAL } from "./terminal.ts";

async function startDev(world: World): Promise<{ dev: Command; url: string }> {
  const dev = world.start("dev", "1a", "--json");
  await dev.printed('"running"');
  return { dev, url: parseJsonLines<{ url: string }>(dev.stdout)[0].url };
}

test("path prints the worktree, and shell runs there and gives its exit code", async () => {
  const world = createWorld();
  const { worktree, port } = await world.user.run();

  expect((await world.vibe("path", "1")).stdout).toBe(`${worktree}\n`);
  expect((await world.vibe("path", "1a", "--json")).json).toEqual({ path: worktree });
  const input = 'echo "$PWD $VIBE_RUN $VIBE_PORT"; setsid sleep 900 & exit 7';
  const shell = await world.spawn("node", [BUILT_CLI, "shell", "1a"], { input }).ended;

  expect(shell).toMatchObject({ exitCode: 7, stdout: `${worktree} 1a ${port}\n` });
  expect(world.processes()).toEqual([]);
  expect(world.log().state.services).toEqual([]);
});

test("dev prints its address first and then its output, and stops at Ctrl-C or with the run", async () => {
  const world = createWorld(SITE);
  await world.user.run();
  const first = await startDev(world);
  expect(await fetchText(`${first.url}/1a.txt`)).toBe("done\n");
  await first.dev.printed("GET /1a.txt");
  const onlooker = world.start("dev", "1a");
  await onlooker.printed("GET /1a.txt");
  expect((await onlooker.stop("SIGINT")).stdout).toContain("Ctrl-C leaves it up");
  expect((await world.vibe("show", "1a")).stdout).toContain(`${first.url} (running)`);

  expect((await first.dev.stop("SIGINT")).exitCode).toBe(0);
  expect(world.log().state.dev?.state).toBe("stopped");
  const second = await startDev(world);
  await world.user.approve();

  expect(second.url).toBe(first.url);
  expect((await second.dev.ended).exitCode).toBe(0);
  expect(parseJsonLines(second.dev.stdout).at(-1)).toMatchObject({ state: "stopped", reason: "ended with the run" });
  expect(world.processes()).toEqual([]);
});

test("dev prints the last words of a server that fails, and exits with 1", async () => {
  const world = createWorld({ config: { dev: "echo Cannot find vite; exit 127" } });
  await world.user.run();

  const { exitCode, stdout } = await world.vibe("dev", "1a");

  expect(exitCode).toBe(1);
  expect(stdout).toContain("Cannot find vite\nThe dev server exited with code 127.");
});

test.each(["no host", "another host"])(
  "any reader ends the server of a killed host, when %s owns the run",
  async (owner) => {
    const world = createWorld(SITE);
    await (owner === "no host" ? world.user : await userOf(world)).run();
    const { dev } = await startDev(world);

    await dev.stop("SIGKILL");

    expect(await world.user.show()).toMatchObject({ status: "waiting", services: [], dev: { state: "failed" } });
    expect(world.processes()).toEqual([]);
    expect((await world.log().event("service_ended")).reason).toContain("was killed");
  },
);

test("a failing check is told beside the base's, can be changed and run again, and be merged despite", async () => {
  const world = createWorld({ config: { checks: ["false"] } });
  const run = await world.vibe("run", "Task");
  expect(run.stdout).toContain("false also fails on the base");
  expect(run.stdout).toContain("vibe approve 1a --despite-checks");
  expect((await world.vibe("approve", "1a")).exitCode).toBe(1);

  expect((await world.vibe("set", "1a", "--check", "true", "--json")).json.settings.checks).toEqual(["true"]);
  expect((await world.vibe("check", "1a", "--json")).exitCode).toBe(3);
  expect(world.log().state.status).toBe("waiting");
  const changed = await world.vibe("set", "1a", "--check", "true", "--check", "test ! -f 1a.txt", "--json");
  expect([changed.exitCode, changed.json.reason_code]).toEqual([0, "checks_failed"]);
  for (const words of [
    ["approve", "1a", "--despite-checks"],
    ["check", "1a", "--waive"],
    ["set", "1a", "--check", ""],
    ["shell", "1a"],
  ]) {
    const asAgent = await world.spawn("node", [BUILT_CLI, ...words, "--json"], { env: { VIBE_RUN: "1a" } }).ended;
    expect(asAgent.json.error.code, words.join(" ")).toBe("forbidden");
  }

  expect((await world.vibe("approve", "1a", "--despite-checks")).exitCode).toBe(0);
  expect((await world.vibe("why", "1a.txt:1")).stdout).toMatch(/Despite +test ! -f 1a.txt, waived from the CLI/);
});

const TESTED = {
  config: {
    checks: [
      'if [ -f ~/hang -a "$VIBE_RUN" = 1abase ]; then touch ~/trying; sleep 900; fi; [ ! -f a.test.js -o -f a.js ]',
    ],
    tests: ["*.test.js"],
  },
  script: { turns: [[{ shell: "touch a.js a.test.js" }]] },
};

test("a run that is left at its gate has had its tests tried", async () => {
  const world = createWorld(TESTED);

  expect((await world.vibe("run", "Task", "--no-wait")).exitCode).toBe(3);

  expect((await world.vibe("show", "1a")).stdout).toContain("✓ The new tests fail without this change");
  expect(world.project.git("worktree", "list")).not.toContain("-base");
});

test("a host that is killed while it tries the tests leaves the gate open, and nothing behind the merge", async () => {
  const world = createWorld({ ...TESTED, config: { ...TESTED.config, teardown: ["echo $VIBE_RUN >> ~/torn"] } });
  world.home.write({ hang: "" });
  const run = world.start("run", "Task", "--no-wait");
  await until(
    () => world.home.has("trying"),
    () => "the trial",
  );

  await run.stop("SIGKILL");

  expect(await world.user.show()).toMatchObject({ status: "waiting", tests_fail_without_change: null });
  expect(world.processes()).toEqual([]);
  expect(world.home.has("torn"), "a teardown that the merge would wait for").toBe(false);
  expect((await world.user.approve()).outcome).toBe("merged");
  expect(world.home.read("torn")).toBe("1abase\n1a\n");
  expect(world.project.git("worktree", "list")).not.toContain("-base");
});

suite("in a terminal", WHY_NO_TERMINAL, () => {
  test("shell is the user's own, takes Ctrl-C, and ends with the run", async () => {
    const world = createWorld();
    world.env.SHELL = "/bin/bash";
    await world.user.run();
    const terminal = new Terminal(world, "shell", "1a");
    await terminal.shows("In the worktree of 1a");

    terminal.type("sh -c 'echo asleep-$VIBE_RUN; exec sleep 900'");
    await terminal.shows("asleep-1a");
    terminal.press("C-c");
    terminal.type("echo awake-$VIBE_RUN");
    await terminal.shows("awake-1a");
    await world.user.discard();

    expect(await terminal.exitCode()).not.toBe(0);
    expect(world.processes().filter(({ command }) => command.includes("bash"))).toEqual([]);
  });
});
