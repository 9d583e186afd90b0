import { appendFileSync, cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { displayForTest, ELECTRON, whyNoDesktop } from "../support/desktop.ts";
import { PACKAGE_ROOT } from "../support/paths.ts";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";

const SOURCES = ["cli", "electron", "engine", "renderer", "resources", "scripts"];
const CONFIGS = ["package.json", "tsconfig.base.json", "tsconfig.json", "vite.config.ts"];

suite("npm run dev", whyNoDesktop(), () => {
  test("reloads for the page, restarts for the engine, outlasts an error, and leaves no process", async () => {
    const display = await displayForTest();
    const world = createWorld();
    const checkout = world.folder("checkout");
    for (const name of [...SOURCES, ...CONFIGS]) {
      cpSync(join(PACKAGE_ROOT, name), checkout.file(name), { recursive: true });
    }
    symlinkSync(join(PACKAGE_ROOT, "node_modules"), checkout.file("node_modules"));
    const { ELECTRON_OVERRIDE_DIST_PATH } = process.env;
    Object.assign(world.env, display.env, ELECTRON_OVERRIDE_DIST_PATH && { ELECTRON_OVERRIDE_DIST_PATH });
    const apps = () =>
      world.processes().filter(({ command }) => command.includes(ELECTRON) && command.includes("--require"));
    // With this, what the page logs comes to stderr.
    const env = { ELECTRON_ENABLE_LOGGING: "1" };
    const dev = world.spawn("node", ["scripts/dev.js", world.project.path], { cwd: checkout.path, env });
    await dev.printed("Vibe is open");
    const first = apps();
    expect(first).toHaveLength(1);

    appendFileSync(checkout.file("renderer/main.tsx"), "console.log(`The new page of ${state.root}`);\n");
    await dev.printed(`The new page of ${world.project.path}`);
    expect(apps()).toEqual(first);

    const file = "engine/system/environment.ts";
    const source = checkout.read(file);
    checkout.write({ [file]: `${source}\nconst = 1;\n` });
    await dev.printed("environment.ts");
    expect(apps()).toEqual(first);

    const mark = `process.getBuiltinModule("node:fs").writeFileSync("${world.root.file("pid")}", "" + process.pid);`;
    checkout.write({ [file]: `${source}\n${mark}\n` });
    await expect.poll(() => dev.stdout.match(/Vibe is open/g), { timeout: 60_000 }).toHaveLength(2);
    expect(apps()).toMatchObject([{ pid: Number(world.root.read("pid")) }]);

    expect((await dev.stop("SIGINT")).exitCode).toBe(0);
    await expect.poll(() => world.processes()).toEqual([]);
  }, 300_000);
});
