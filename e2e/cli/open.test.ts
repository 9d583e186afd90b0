import { expect, onTestFinished, test } from "vitest";
import { signalProcess } from "../../engine/system/identity.ts";
import { displayForTest, ELECTRON, whyNoDesktop } from "../support/desktop.ts";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";

suite("vibe open", whyNoDesktop(), () => {
  test("returns while the app goes on, and a second time uses the same app", async () => {
    const display = await displayForTest();
    const world = createWorld({ files: { "src/file.txt": "x" } });
    const { ELECTRON_OVERRIDE_DIST_PATH } = process.env;
    Object.assign(world.env, display.env, ELECTRON_OVERRIDE_DIST_PATH && { ELECTRON_OVERRIDE_DIST_PATH });
    const apps = () =>
      world.processes().filter(({ command }) => command.includes(ELECTRON) && !/--type=/.test(command));
    onTestFinished(() => apps().forEach(({ pid }) => signalProcess(pid, "SIGTERM")));

    const first = await world.vibe("open", "-C", "src", "--json");
    expect(first).toMatchObject({ exitCode: 0, json: { root: world.project.path } });
    await expect.poll(() => world.data.read("desktop/projects.json")).toContain(world.project.path);
    const running = apps();
    expect(running).toHaveLength(1);

    expect((await world.vibe("open")).exitCode).toBe(0);
    expect(apps()).toEqual(running);
  });
});
