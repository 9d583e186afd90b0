import { FuseV1Options, getCurrentFuseWire } from "@electron/fuses";
import { chromium } from "@playwright/test";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, test } from "vitest";
import { APP_READY_LINE } from "../../engine/contract/desktop.ts";
import { displayForTest, SANDBOX_FLAGS } from "../support/desktop.ts";
import { packagedApp, PACKAGING_MS, whyNoPackage } from "../support/packaged-app.ts";
import { RunLog } from "../support/run-log.ts";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";
import { screenOf } from "../window/preview.ts";
import { button, expect, region } from "../window/window.ts";

suite("the packaged app", whyNoPackage(), () => {
  let program: string;
  beforeAll(async () => void (program = join(await packagedApp(), "vibe-desktop")), PACKAGING_MS);

  test("takes the sample project to a merge, by way of a shell, with git alone on its PATH", async () => {
    const world = createWorld();
    for (const name of ["node", "npm"]) rmSync(world.bin.file(name));
    world.home.write({ ".profile": `PATH='${world.bin.path}'` });
    const env = { ...(await displayForTest()).env, PATH: world.bin.path, SHELL: "/bin/sh" };
    // Playwright's Electron driver needs --inspect, which a fuse turns off.
    const flags = [...SANDBOX_FLAGS, "--remote-debugging-port=0", "--inspect=0"];
    const app = world.spawn(program, flags, { cwd: world.home.path, env });
    await app.printed(APP_READY_LINE);
    expect(app.stderr).not.toContain("Debugger listening");
    const browser = await chromium.connectOverCDP(/DevTools listening on (\S+)/.exec(app.stderr)![1]);
    const [context] = browser.contexts();

    const opened = context.waitForEvent("page");
    await button(context.pages()[0], "Try the sample project").click();
    const page = await opened;
    await page.getByRole("radio", { name: "Add an e" }).check();
    await button(page, "Answer").click();
    await button(page, "Allow once").click();
    await button(page, "Open a shell").click();
    await expect(screenOf(page)).toContainText(/[#$]/);
    await page.keyboard.type("echo shell-of-$VIBE_RUN\n");
    await expect(screenOf(page)).toContainText("shell-of-1a");
    await button(page, "Merge").click();
    await expect(region(page, "Merged into main")).toBeVisible();

    const sample = world.folder("data/samples/sample");
    const { checks, merged_commit } = new RunLog(sample.path, "1a").state;
    expect(checks).toMatchObject([{ passed: true, command: expect.stringContaining(program) }]);
    expect(sample.git("rev-parse", "main")).toBe(merged_commit);
    expect((await app.stop()).exitCode).toBe(0);
  });

  test("has its fuses set", async () => {
    const wire = await getCurrentFuseWire(program);
    const isOn = (fuse: FuseV1Options) => String.fromCharCode(wire[fuse]) === "1";
    const names = Object.keys(FuseV1Options).filter((name) => Number.isNaN(Number(name)));
    expect(names.filter((name) => isOn(FuseV1Options[name]))).toEqual([
      "RunAsNode",
      "EnableNodeOptionsEnvironmentVariable",
      "EnableEmbeddedAsarIntegrityValidation",
      "OnlyLoadAppFromAsar",
    ]);
  });
});
