import { renameSync } from "node:fs";
import { test } from "vitest";
import { VibeClient } from "../../engine/client/client.ts";
import { findServer } from "../../engine/client/local.ts";
import { unattended } from "../../engine/workspace/environment.ts";
import { displayForTest, ELECTRON, launchDesktop, SANDBOX_FLAGS, whyNoDesktop } from "../support/desktop.ts";
import { suite } from "../support/suite.ts";
import { until } from "../support/until.ts";
import { createWorld } from "../support/world.ts";
import { button, expect, field, startTask } from "../window/window.ts";

const WRITE = { write: "a.txt", text: "a\n" };
const ADD_TOOLS = 'PATH="$HOME/tools:$PATH"';
const WHY_NOT = process.platform === "win32" ? "it needs a login shell" : whyNoDesktop();

/** A world whose agent is in `~/tools`, which only the login shell can put on the PATH. */
function worldWithProfile(profile: string) {
  const world = createWorld({ user: { agent: "mine" } });
  world.addAgent("mine", { turns: [[WRITE]] }, { name: "Mine", acp: { command: "my-agent" } });
  world.home.write({ ".profile": profile, "tools/my-agent": `#!/bin/sh\nexec '${process.execPath}' "$@"` });
  world.env.SHELL = "/bin/sh";
  return world;
}

suite("the app started from a dock", WHY_NOT, () => {
  test("finds git and an agent that only a noisy login shell knows", async () => {
    const world = worldWithProfile(`echo Welcome; read name; /bin/sleep 1; ${ADD_TOOLS}`);
    renameSync(world.bin.file("git"), world.home.file("tools/git"));
    const { page } = await launchDesktop(world, { project: world.project.path, env: { PATH: world.bin.path } });
    await startTask(page, "Write a file");
    await expect(button(page, "Merge")).toBeVisible();
  });

  test("gives the agent, checks and hooks the variables that the login shell exports", async () => {
    const probe = (name: string) => `echo "$MY_KEY $EDITOR" > "$HOME/${name}"`;
    const world = createWorld({
      config: { checks: [probe("check")] },
      user: { gates: [] },
      script: { turns: [[{ shell: probe("agent") }, WRITE]] },
    });
    world.project.write({ ".git/hooks/post-merge": `#!/bin/sh\n${probe("hook")}\n` });
    world.home.write({ ".profile": "export MY_KEY=dummy EDITOR=vi" });
    world.env.SHELL = "/bin/sh";
    const { page } = await launchDesktop(world, { project: world.project.path });
    await startTask(page, "Write a file");
    await world.log().status("done");
    for (const name of ["agent", "check", "hook"]) expect(world.home.read(name)).toBe("dummy true\n");
  });

  test("holds a request to its server until the shell has answered", async () => {
    const world = worldWithProfile(`sleep 2; ${ADD_TOOLS}`);
    const launched = launchDesktop(world, { project: world.project.path });
    const endpoint = await until(
      () => findServer(world.project.path, world.env),
      () => "the app's server",
    );
    const agents = await new VibeClient({ endpoint }).call("agents", {});
    await launched;
    expect(agents.find(({ id }) => id === "mine")).toMatchObject({ path: world.home.file("tools/my-agent") });
  });

  test("says that the shell is slow, and recovers by itself when it answers", async () => {
    const world = worldWithProfile(`until [ -e "$HOME/go" ]; do sleep 0.1; done; ${ADD_TOOLS}`);
    const { page } = await launchDesktop(world, { project: world.project.path });
    await expect(page.getByText("/bin/sh did not answer in 5 seconds")).toBeVisible();
    await expect(page.getByText("Mine is not installed")).toBeVisible();

    world.home.write({ go: "" });
    await expect(page.getByText("could not read your PATH")).toBeHidden();
    await expect(page.getByText("Mine is not installed")).toBeHidden();
    await startTask(page, "Write a file");
    await expect(button(page, "Merge")).toBeVisible();
  });

  test("says that the shell failed, and asks it again on Retry", async () => {
    const world = worldWithProfile('echo >> "$HOME/attempts"; exit 3');
    const { page } = await launchDesktop(world, { project: world.project.path });
    await expect(page.getByText("/bin/sh ended with status 3")).toBeVisible();
    await expect.poll(() => world.home.read("attempts")).toBe("\n\n");

    world.home.write({ ".profile": ADD_TOOLS });
    await field(page, "Task").fill("Write a file");
    await button(page, "Retry").click();
    await expect(page.getByText("could not read your PATH")).toBeHidden();
    await button(page, "Start").click();
    await expect(button(page, "Merge")).toBeVisible();
  });
});

suite("what the app's tasks inherit", WHY_NOT, () => {
  test("setup, checks and an agent on the app's binary can start Electron, and see nothing of the launch", async () => {
    // As Node, Electron would print Node's version here, or refuse the flag.
    const probe = (name: string) =>
      `'${ELECTRON}' ${SANDBOX_FLAGS.join(" ")} --version > "$HOME/${name}" && env > "$HOME/${name}.env"`;
    const world = createWorld({
      user: { agent: "own" },
      config: { setup: [probe("setup")], checks: [probe("check")] },
    });
    world.addAgent("own", { turns: [[{ run: probe("agent") }, WRITE]] }, { acp: { command: "${node}" } });
    const display = await displayForTest();
    const mount = world.folder("mount").path;
    const env = {
      ELECTRON_ENABLE_STACK_DUMPING: "1",
      APPIMAGE: world.root.file("Vibe.AppImage"),
      APPDIR: mount,
      ARGV0: "Vibe.AppImage",
      OWD: world.home.path,
      PATH: `${mount}:${world.env.PATH}`,
      LD_LIBRARY_PATH: `${mount}/usr/lib:`,
    };
    const { app, page } = await launchDesktop(world, { project: world.project.path, display, env });
    await startTask(page, "Start Electron");
    await expect(button(page, "Merge")).toBeVisible();

    const version = await app.evaluate(() => process.versions.electron);
    const users = unattended({ ...world.env, ...display.env });
    for (const name of ["setup", "agent", "check"]) {
      expect(world.home.read(name).trim()).toBe(`v${version}`);
      const listing = world.home.read(`${name}.env`);
      const added = listing.match(/^\w+(?==)/gm)!.filter((variable) => !(variable in users));
      expect(added.filter((variable) => !/^(VIBE_\w+|(OLD)?PWD|SHLVL|_)$/.test(variable))).toEqual([]);
      expect(listing).not.toContain(mount);
    }
  });
});
