import { once } from "node:events";
import { cpSync, rmSync, statSync } from "node:fs";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { LIMITS } from "../../engine/contract/limits.ts";
import { Host } from "../../engine/host/host.ts";
import { BUILT_CLI } from "../support/paths.ts";
import { fetchText, openBusyShell, openShell, serveRun, SITE, view } from "../support/services.ts";
import { suite } from "../support/suite.ts";
import { WHY_NO_POSIX_SHELL, WHY_NO_PROC } from "../support/systems.ts";
import { until } from "../support/until.ts";
import { keptFiles, shellTurns, userOf } from "../support/user.ts";
import { createWorld, type WorldOptions } from "../support/world.ts";

async function atGate(options: WorldOptions = {}) {
  const world = createWorld({ ...SITE, ...options, config: { ...SITE.config, ...options.config } });
  const user = await userOf(world);
  await user.run();
  return { world, user, host: user.host };
}

describe("a dev server", () => {
  test("serves the run's files on the port that its agent knows, through turns, gates and a resume", async () => {
    const { world, user, host } = await atGate({
      script: shellTurns("echo one $VIBE_PORT > a", "echo two $VIBE_PORT > a"),
    });
    const { url, service } = await serveRun(world, host);
    const { port } = new URL(url);
    expect(await fetchText(`${url}/a`)).toBe(`one ${port}\n`);

    await user.reject();
    const run = await user.send();

    expect(await fetchText(`${url}/a`)).toBe(`two ${port}\n`);
    expect(run).toMatchObject({ status: "waiting", port: Number(port), dev: { service, state: "running" } });
    expect((await host.call("dev", { run: "1a" })).service).toBe(service);
    await view(host, { run: "1a" }).shows("Serving 1a\nGET /a\nGET /a");
  });

  test("leaves a check a port to serve on", async () => {
    const check = `node -e 'const s = require("net").createServer().listen(process.env.VIBE_PORT, "127.0.0.1", () => s.close())'`;
    const { world, user, host } = await atGate({ config: { checks: [check] } });
    await serveRun(world, host);

    const run = await user.drive("check", { run: "1a" });

    expect(run).toMatchObject({ status: "waiting", checks: [{ passed: true }], dev: { state: "running" } });
    expect(world.log().all("validation_finished")).toHaveLength(2);
  });

  test("is started once by two hosts at once, and either can read it and stop it", async () => {
    const { world, host } = await atGate();
    const other = await world.host();

    const [first, second] = await Promise.all([host, other].map((each) => serveRun(world, each)));
    expect(second.service).toBe(first.service);
    for (const each of [host, other]) expect((await each.call("devOutput", { run: "1a" })).text).toBe("Serving 1a\n");

    const third = await world.host();
    expect((await third.call("stopDev", { run: "1a" })).dev).toMatchObject({
      state: "stopped",
      reason: "was stopped from the window",
    });
    expect(world.processes()).toEqual([]);
    expect((await serveRun(world, other)).url).toBe(first.url);
  });

  test("that fails says so, takes along what it started, and its command can be put right", async () => {
    const { world, host } = await atGate({ config: { dev: "sleep 900 & echo No such module >&2; exit 3" } });

    await host.call("dev", { run: "1a" });

    expect(await world.log().event("service_ended")).toMatchObject({ reason: "exited with code 3", failed: true });
    expect((await host.call("devOutput", { run: "1a" })).text).toBe("No such module\n");
    expect(world.processes()).toEqual([]);
    await host.call("configure", { scope: "project", values: SITE.config });
    expect(await fetchText(`${(await serveRun(world, host)).url}/1a.txt`)).toBe("done\n");
  });

  test("whose command lives on is running only while its port answers", async () => {
    const { world, user, host } = await atGate({ config: { dev: "node serve.js & echo $! > ~/pid; sleep 900" } });
    await serveRun(world, host);

    process.kill(Number(world.home.read("pid")));

    await world.log().event("dev_probed", { answers: false });
    expect((await user.show()).dev?.state).toBe("silent");
  });

  test("gets another port if a stranger has taken the run's, and the timeline says so", async () => {
    const { world, user, host } = await atGate();
    const { port } = await user.show();
    const stranger = createServer((socket) => socket.end()).listen(port!, "127.0.0.1");
    onTestFinished(() => void stranger.close());
    await once(stranger, "listening");

    const { url } = await serveRun(world, host);

    expect(await fetchText(`${url}/1a.txt`)).toBe("done\n");
    expect(world.log().all("notice").at(-1)?.message).toContain(`taken port ${port}`);
  });

  test("keeps a bounded part of a flood, and a viewer still gets its end", async () => {
    const { world, host } = await atGate({ config: { dev: "seq 999999; echo The end; sleep 900" } });
    const viewer = view(host, { run: "1a" });

    await host.call("dev", { run: "1a" });

    await viewer.shows("999998\n999999\nThe end");
    const folder = world
      .log()
      .file(".")
      .replace(/(?<=\.vibe.)tasks/, "tool-output");
    for (const name of ["dev.txt", "dev-earlier.txt"])
      expect(statSync(join(folder, name)).size).toBeLessThan(1.1 * LIMITS.devOutputBytes);
  });

  test("can't be had without a command, or without a worktree", async () => {
    const world = createWorld();
    await world.user.run();
    await world.user.draft();

    await expect(world.user.call("dev", { run: "1a" })).rejects.toMatchObject({
      code: "bad_config",
      remedy: { action: "init" },
    });
    for (const name of ["dev", "shell", "path"] as const)
      await expect(world.user.call(name, { run: "2a" })).rejects.toThrow("has no worktree yet");
    await world.user.approve();
    await expect(world.user.call("shell", { run: "1a" })).rejects.toThrow("has ended");
  });
});

suite("a shell", WHY_NO_POSIX_SHELL, () => {
  test("is a terminal in the worktree, with the run's variables and the user's own editor", async () => {
    const world = createWorld();
    Object.assign(world.env, { EDITOR: "nano", TMUX: "outer" });
    const user = await userOf(world);
    const { port } = await user.run();
    const shell = await openShell(user.host);

    await user.host.call("resizeShell", { shell: shell.shell, columns: 150, rows: 30 });
    await shell.type('echo "<$PWD $VIBE_RUN $VIBE_PORT $EDITOR$TMUX $TERM $(stty size)>"\r');

    await shell.shows(`<${world.worktree().path} 1a ${port} nano xterm-256color 30 150>`);
    expect(shell.terminal.cols).toBe(150);
    await shell.type("exit\r");
    await shell.ended;
    expect(await world.log().event("service_ended")).toMatchObject({ kind: "shell", failed: false });
    expect(await user.host.call("shells", { run: "1a" })).toEqual([]);
  });

  test("gives a late viewer its screen and modes, and answers a program's question once", async () => {
    const { host } = await atGate();
    const shell = await openShell(host);
    await shell.type(
      `echo before; printf '\\e[?1049h\\e[?2004h\\e[3;5H\\e[6n'; read -sdR at; printf "at \${at#*[}."; read\r`,
    );
    await shell.shows("at 3;5.");

    const late = view(host, { shell: shell.shell });

    await late.shows("at 3;5.");
    expect(late.terminal.buffer.active.type).toBe("alternate");
    expect(late.terminal.modes.bracketedPasteMode).toBe(true);
    await shell.type("\rprintf '\\e[?1049l'\r");
    await late.shows("\nbefore");
  });

  test("that floods ends with its true screen in a viewer that has skipped most of it", async () => {
    const { host } = await atGate();
    const shell = await openShell(host);
    const stalled = host.watch({ shell: shell.shell }, new AbortController().signal)[Symbol.asyncIterator]();
    await stalled.next();

    await shell.type("seq 300000; echo over-$((1+1))\r");

    await shell.shows("299999\n300000\nover-2");
    await shell.shows("\n296000\n");
    expect((await stalled.next()).value).toMatchObject({ reset: true, text: expect.stringContaining("300000") });
    await stalled.return?.();
  });

  suite("where open files can be listed", WHY_NO_PROC, () => {
    test("in the project is no run's, and nothing that Vibe starts later can reach its terminal", async () => {
      const world = createWorld({ script: shellTurns("ls -l /proc/self/fd/ /proc/$PPID/fd/ > open.txt") });
      const user = await userOf(world);
      const shell = await openShell(user.host, null);

      await shell.type('echo "<$PWD $VIBE_RUN>"\r');
      await user.run();

      await shell.shows(`<${world.project.path} >`);
      expect(await user.host.call("shells", {})).toMatchObject([{ id: shell.shell, run: null, name: "bash" }]);
      expect(world.worktree().read("open.txt")).toMatch(/ 0 -> /);
      expect(world.worktree().read("open.txt")).not.toContain("ptmx");
    });
  });

  test("leaves an editor's swap file out of the change, and keeps it", async () => {
    const { world, user } = await atGate();
    world.worktree().write({ ".1a.txt.swp": "unsaved", "src/#a.ts#": "unsaved" });

    const run = await user.approve();

    expect(run.outcome).toBe("merged");
    expect(world.project.git("show", "--name-only", "--format=")).toBe("1a.txt");
    expect(keptFiles(run)).toEqual([{ ".1a.txt.swp": "unsaved", "src/#a.ts#": "unsaved" }]);
  });

  test("is closed with all that was started in it", async () => {
    const { world, host } = await atGate();
    const { shell } = await openBusyShell(host);

    await host.call("closeShell", { shell });

    expect(world.processes()).toEqual([]);
    await expect(host.call("typeInShell", { shell, text: "x" })).rejects.toMatchObject({ code: "not_found" });
  });

  test("says why where its native part can't load, and all else works", async () => {
    const world = createWorld(SITE);
    const programs = world.folder("programs");
    cpSync(dirname(BUILT_CLI), programs.path, {
      recursive: true,
      filter: (path) => !/renderer|types|win32/.test(path),
    });
    programs.write({
      "package.json": { type: "module" },
      [`node-pty/prebuilds/${process.platform}-${process.arch}/pty.node`]: "for another machine",
    });
    const engine = new Host(world.env, programs.path);
    onTestFinished(() => engine.close());
    const host = (await engine.open(world.project.path)).seam("window");
    await host.call("create", { prompt: "Do it" });
    await world.log().gate();

    await expect(host.call("shell", { run: "1a" })).rejects.toThrow(
      /native part can't load on this machine \(.*pty\.node/,
    );

    expect(await fetchText(`${(await serveRun(world, host)).url}/1a.txt`)).toBe("done\n");
    expect(world.log().all("service_started")).toHaveLength(1);
  });
});

describe("the end of a run", () => {
  const teardown = ['echo "$VIBE_RUN $(cat .env) $(ls 1a.txt)" >> ~/torn'];

  suite("with busy shells", WHY_NO_POSIX_SHELL, () => {
    test.each(["approve", "discard"] as const)(
      "by %s leaves no shell or server in any host, and tears down once",
      async (ending) => {
        const world = createWorld({
          files: { ...SITE.files, ".gitignore": ".env\n" },
          config: { ...SITE.config, copy: [".env"], teardown },
        });
        world.project.write({ ".env": "db" });
        const user = await userOf(world);
        await user.run();
        const other = await world.host();
        await serveRun(world, other);
        const shells = await Promise.all([user.host, other].map((host) => openBusyShell(host)));

        const run = await user[ending]();

        expect(run).toMatchObject({
          status: "done",
          services: [],
          dev: { state: "stopped", reason: "ended with the run" },
        });
        expect(world.processes()).toEqual([]);
        await Promise.all(shells.map(({ ended }) => ended));
        expect(world.home.read("torn")).toBe("1a db 1a.txt\n");
        expect(world.log().types.indexOf("teardown_started")).toBeGreaterThan(
          world.log().types.lastIndexOf("service_ended"),
        );
      },
    );
  });

  test("says that it could not tear down a worktree that was deleted by hand", async () => {
    const { world, user } = await atGate({ config: { teardown } });
    rmSync(world.worktree().path, { recursive: true });

    await user.discard();

    expect(world.log().all("notice").at(-1)?.message).toContain("the teardown was not run");
  });

  test("is not held back by a teardown that fails, and what that deletes was kept first", async () => {
    const { world, user } = await atGate({ config: { teardown: ["rm *.txt; exit 1", "touch ~/second"] } });
    world.worktree().write({ "mine.txt": "by hand\n" });

    const { outcome, kept_ref } = await user.discard();

    expect(outcome).toBe("discarded");
    expect(world.project.git("show", `${kept_ref}:mine.txt`)).toBe("by hand");
    expect(world.log().all("notice").at(-1)?.message).toContain("The teardown failed");
    expect(world.home.has("second")).toBe(true);
  });
});

suite("with a busy shell", WHY_NO_POSIX_SHELL, () => {
  test("a host that closes ends its shells and servers, and the run's state says why", async () => {
    const { world, host } = await atGate();
    await serveRun(world, host);
    await openBusyShell(host);

    await host.close();

    expect(world.processes()).toEqual([]);
    expect(await world.user.show()).toMatchObject({
      status: "waiting",
      services: [],
      dev: { state: "stopped", reason: "ended with the Vibe process that had it" },
    });
  });
});

test.each([0, 1])("the timeline names what an agent left running, in a host that keeps %d idle", async (most) => {
  const script = { turns: [[{ run: "echo a > a.txt; sh -c 'sleep 900; true' >/dev/null 2>&1 &" }, { run: "true" }]] };
  const world = createWorld({ script });

  await (await userOf(world, { most, ms: 60_000 })).run();

  expect(world.log().all("processes_stopped")).toMatchObject([{ commands: ["sleep 900"] }]);
  await until(
    () => world.processes().length === most,
    () => "only the agent",
  );
});
