import { rmSync } from "node:fs";
import { test } from "vitest";
import {
  askBridge,
  askShell,
  displayForTest,
  ELECTRON,
  launchDesktop,
  PACKAGE_ROOT,
  SANDBOX_FLAGS,
  whyNoDesktop,
} from "../support/desktop.ts";
import { RunLog } from "../support/run-log.ts";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";
import { button, expect, field, region, startTask } from "../window/window.ts";
import { addProject, answerDialogs, clickMenu, closeWindows, focusedTitle, windowTitles } from "./shell.ts";

async function launchForSecondLaunches(world) {
  const display = await displayForTest();
  const desktop = await launchDesktop(world, { project: world.project.path, display });
  async function launchAgain(...folder: string[]) {
    const second = world.spawn(ELECTRON, [PACKAGE_ROOT, ...SANDBOX_FLAGS, ...folder], { env: display.env });
    expect((await second.ended).exitCode).toBe(0);
  }
  return { ...desktop, display, launchAgain };
}

suite("the app's windows", whyNoDesktop(), () => {
  test("two projects have a window each, which reaches its own project and no other", async () => {
    // The agent counts turns by a run's id, which is 1a in both.
    const turn = [{ write: "a.txt", text: "a\n" }];
    const world = createWorld({ script: { turns: [turn, turn] } });
    const shop = addProject(world, "shop");
    const { app, page, windowOf, launchAgain } = await launchForSecondLaunches(world);
    await startTask(page, "For the project");
    await launchAgain(shop.path);
    const shopPage = await windowOf(shop.path);
    expect(await windowTitles(app)).toEqual(["project – Vibe", "shop – Vibe"]);

    const { approval } = await world.log().gate();
    const refusal = async (name, input) => (await askBridge(shopPage, "call", name, input)).error?.code;
    expect(await refusal("approve", { run: "1a", approval })).toBe("not_found");
    expect(await refusal("list", { root: world.project.path })).toBe("invalid_input");
    expect(await refusal("constructor", {})).toBe("not_found");
    expect((await askShell(shopPage, "openRecent", { root: world.home.path })).error?.code).toBe("forbidden");

    await startTask(shopPage, "For the shop");
    await button(shopPage, "Merge").click();
    await expect(region(shopPage, "Merged into main")).toBeVisible();
    expect(new RunLog(shop.path, "1a").state).toMatchObject({ title: "For the shop", outcome: "merged" });
    expect(world.log().state).toMatchObject({ title: "For the project", status: "waiting" });
    await expect(page.getByRole("navigation")).toContainText("For the project");
    await expect(page.getByRole("navigation")).not.toContainText("For the shop");

    await clickMenu(app, "Settings…");
    await expect(shopPage.getByRole("tab", { name: "Allowed commands" })).toBeVisible();
    await clickMenu(app, "New Task");
    await expect(field(shopPage, "Task")).toBeVisible();
    await expect(button(page, "Merge")).toBeVisible();
  });

  test("a second launch focuses the project's window, opens one if none is left, and reports a bad folder", async () => {
    const world = createWorld({ files: { "src/file.txt": "x" } });
    const shop = addProject(world, "shop");
    const { app, windowOf, launchAgain } = await launchForSecondLaunches(world);
    await launchAgain(shop.path);
    await expect.poll(() => focusedTitle(app)).toBe("shop – Vibe");
    await launchAgain("src");
    await expect.poll(() => focusedTitle(app)).toBe("project – Vibe");
    expect(await windowTitles(app)).toEqual(["project – Vibe", "shop – Vibe"]);

    await closeWindows(app);
    const dialogs = await answerDialogs(app, "OK");
    await launchAgain(world.home.path);
    await expect.poll(() => dialogs.jsonValue()).toEqual([expect.stringContaining(world.home.path)]);
    const welcome = await windowOf(null);
    await expect(welcome.getByRole("listitem")).toContainText(["project", "shop"]);
    expect((await askBridge(welcome, "call", "list", {})).error?.code).toBe("forbidden");
  });

  test("those that were open come back where they were, unless their project is gone", async () => {
    const world = createWorld();
    const [closed, gone] = [addProject(world, "closed"), addProject(world, "gone")];
    const first = await launchForSecondLaunches(world);
    const bounds = { x: 120, y: 80, width: 1000, height: 700 };
    await (await first.app.browserWindow(first.page)).evaluate((window, to) => window.setBounds(to), bounds);
    for (const { path } of [closed, gone]) {
      await first.app.evaluate(({ dialog }, folder) => {
        dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [folder] });
      }, path);
      await clickMenu(first.app, "Open Folder…");
      await first.windowOf(path);
    }
    await (await first.app.browserWindow(await first.windowOf(closed.path))).evaluate((window) => window.close());
    await first.stop();
    rmSync(gone.path, { recursive: true });

    const { app, page } = await launchDesktop(world, { display: first.display });
    await expect(page.getByText("No runs yet")).toBeVisible();
    expect(await windowTitles(app)).toEqual(["project – Vibe"]);
    expect(await (await app.browserWindow(page)).evaluate((window) => window.getBounds())).toEqual(bounds);
  });

  test("the page has no Node, no network, no inline script and no way off the app", async () => {
    const world = createWorld();
    const { app, page } = await launchDesktop(world, { project: world.project.path });
    await expect(page.getByRole("main")).toBeVisible();
    const native = await app.browserWindow(page);
    const preferences = await native.evaluate(({ webContents }) => webContents.getLastWebPreferences());
    expect(preferences).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false });
    expect(await page.evaluate("[typeof require, typeof process]")).toEqual(["undefined", "undefined"]);
    expect(await page.evaluate("Notification.requestPermission()")).toBe("denied");

    const { link } = (await askShell(page, "pairingCode")).value;
    const refused = await page.evaluateHandle((ownServer) => {
      const directives: string[] = [];
      addEventListener("securitypolicyviolation", (event) => directives.push(event.effectiveDirective));
      document.head.append(Object.assign(document.createElement("script"), { text: "document.title = 'ran'" }));
      void fetch(ownServer).catch(() => {});
      return directives;
    }, new URL(link).origin);
    await expect.poll(async () => (await refused.jsonValue()).sort()).toEqual(["connect-src", "script-src-elem"]);

    const opened = await app.evaluateHandle(({ shell }) => {
      const urls: string[] = [];
      shell.openExternal = async (url) => void urls.push(url);
      return urls;
    });
    const file = `file://${world.project.file("README.md")}`;
    expect((await askShell(page, "openLink", { url: file })).error?.code).toBe("invalid_input");
    await page.evaluate((urls) => urls.forEach((url) => window.open(url)), [file, link]);
    await page.evaluate((url) => location.assign(url), link);
    await expect.poll(() => opened.jsonValue()).toEqual([link, link]);
    expect(await native.evaluate(({ webContents }) => webContents.getURL())).toMatch(/^vibe:\/\/app\//);
    expect(await windowTitles(app)).toHaveLength(1);
  });

  test("a worktree opens in the user's editor, and a missing editor is named", async () => {
    const world = createWorld({ user: { editor: "my-editor 'two words' $HOME" } });
    await world.vibe("run", "Write a file", "--no-wait");
    const { page } = await launchDesktop(world, { project: world.project.path });
    const open = () => askShell(page, "openInEditor", { run: "1a" });
    expect((await open()).error?.message).toContain('"my-editor" was not found');

    world.bin.write({ "my-editor": `#!/bin/sh\nprintf '%s\\n' "$@" > "$HOME/opened"` });
    expect((await open()).error).toBeUndefined();
    const opened = () => world.home.has("opened") && world.home.read("opened");
    await expect.poll(opened).toBe(`two words\n$HOME\n${world.worktree().path}\n`);
  });
});
