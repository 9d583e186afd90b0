import { rmSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { APP_READY_LINE } from "../../engine/contract/desktop.ts";
import { shellWord } from "../../engine/system/shell-word.ts";
import { displayForTest, SANDBOX_FLAGS } from "../support/desktop.ts";
import { packagedApp, PACKAGING_MS, whyNoPackage } from "../support/packaged-app.ts";
import { worldOn } from "../support/runners/index.ts";
import { sandboxRunner } from "../support/runners/sandbox.ts";
import { suite } from "../support/suite.ts";
import { createWorld, type World } from "../support/world.ts";
import { connect } from "../mcp/client.ts";

/** What an AppImage does: it shows its files at a new path until the program ends, and may put --no-sandbox first. */
function standInForAppImage(world: World, app: string): string {
  world.root.write({
    "Vibe.AppImage": `#!/bin/bash
      export APPIMAGE=$0 APPDIR=$(mktemp -d -p '${world.root.path}')
      cp -al '${app}/.' "$APPDIR"
      (while kill -0 $$; do sleep 0.1; done; rm -rf "$APPDIR") <&- &>/dev/null &
      [[ " $* " == *" --no-sandbox "* ]] || set -- --no-sandbox "$@"
      exec "$APPDIR/vibe-desktop" "$@"`,
  });
  return world.root.file("Vibe.AppImage");
}

suite("the packaged app's vibe command", whyNoPackage() ?? sandboxRunner.whyNot, () => {
  let folder: string;
  beforeAll(async () => void (folder = await packagedApp()), PACKAGING_MS);

  test.each(["a folder", "an AppImage"])("from %s, it serves MCP, detaches a run and opens the app", async (form) => {
    const world = createWorld({ script: { turns: [[{ wait: "go" }, { write: "a.txt", text: "a" }]] } });
    const program = form === "a folder" ? join(folder, "vibe-desktop") : standInForAppImage(world, folder);
    rmSync(world.bin.file("node"));
    Object.assign(world.env, (await displayForTest()).env);
    const app = world.spawn(program, SANDBOX_FLAGS);
    await app.printed(APP_READY_LINE);
    await app.stop();

    const command = world.data.file("bin/vibe");
    const vibe = (...args: string[]) => world.spawn(command, args).ended;
    expect(world.data.read("bin/vibe")).toContain(`exec ${shellWord(program)} `);
    await vibe("integrate", "add", "claude");
    const entry = JSON.parse(world.home.read(".claude.json")).mcpServers.vibe;
    const { call, close } = await connect({ ...entry, cwd: world.project.path, env: world.env });
    expect((await call("add_draft", { prompt: "Task" })).text).toContain("Saved draft 1a");
    expect(await close()).toBe(0);

    expect(await vibe("start", "1a", "--detach")).toMatchObject({ exitCode: 0, stderr: "" });
    await world.agent.reached("go");
    expect(world.agent.received("start")[0].env).not.toHaveProperty("ELECTRON_RUN_AS_NODE");
    world.agent.signal("go");
    await expect.poll(async () => (await vibe("show", "1a", "--json")).json.status).toBe("waiting");
    await expect.poll(() => world.processes()).toEqual([]);

    expect((await vibe("open")).stdout).toContain(`Opened ${world.project.path}`);
    const [{ pid }] = world.processes().filter((running) => running.command.endsWith(world.project.path));
    process.kill(pid, "SIGTERM");
  });

  test("it runs an agent and a check in the sandbox, with no Node but its own", async () => {
    const { world } = await worldOn(sandboxRunner, { config: { checks: ['[ "$SANDBOX_RUNTIME" ]'] } });
    world.addAgent("own", { turns: [[{ write: "a.txt", text: "a" }]] }, { acp: { command: "${node}" } });
    rmSync(world.bin.file("node"));
    const words = [
      join(folder, "resources/app.asar/dist/vibe.js"),
      "run",
      "Greet",
      "--agent",
      "own",
      "--gates",
      "none",
    ];

    const run = await world.spawn(join(folder, "vibe-desktop"), words, { env: { ELECTRON_RUN_AS_NODE: "1" } }).ended;

    expect(run.exitCode, run.stdout + run.stderr).toBe(0);
    expect(world.log().state).toMatchObject({ outcome: "merged", checks: [{ passed: true }] });
  });
});
