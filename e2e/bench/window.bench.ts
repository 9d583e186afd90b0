import { _electron, type ElectronApplication, type Page } from "@playwright/test";
import { test } from "vitest";
import { displayForTest, ELECTRON, IS_ROOT, PACKAGE_ROOT, whyNoDesktop } from "../support/desktop.ts";
import { suite } from "../support/suite.ts";
import { button, expect, openWindow, region } from "../window/window.ts";
import {
  benchWorld,
  mediansOf,
  multiplyRuns,
  promptFor,
  reportLimit,
  reportLongestTask,
  reportRatio,
  residentMebibytes,
  type Cost,
} from "./measure.ts";

const BLANK_APP = `
  const { app, BrowserWindow } = require("electron");
  app.whenReady().then(() => new BrowserWindow({ width: 1360, height: 860 }).loadURL("data:text/html,<p>Ready</p>"));
`;

/** Resident memory, summed over the app's processes. */
async function memoryOf(app: ElectronApplication): Promise<number> {
  return residentMebibytes(await app.evaluate((electron) => electron.app.getAppMetrics().map(({ pid }) => pid)));
}

/** Resolves on the first frame that shows the text. Playwright's own waiting backs off, and would add to the time. */
function shows(page: Page, text: string): Promise<unknown> {
  return page.waitForFunction((wanted) => document.body?.textContent?.includes(wanted), text, {
    polling: "raf",
    timeout: 60_000,
  });
}

suite("the window", whyNoDesktop(), () => {
  test("starting", async () => {
    const world = benchWorld();
    await world.vibe("run", promptFor({ chunks: 1 }), "--gates", "none");
    multiplyRuns(world, 1000);
    world.root.write({ "blank/main.cjs": BLANK_APP });
    const env = { ...world.env, ...(await displayForTest()).env };
    const starting = (args: string[], text: string) => async (): Promise<Cost> => {
      const start = performance.now();
      const app = await _electron.launch({ executablePath: ELECTRON, args, env, chromiumSandbox: !IS_ROOT });
      await shows(await app.firstWindow(), text);
      const cost = { seconds: (performance.now() - start) / 1000, mebibytes: await memoryOf(app) };
      await app.close();
      return cost;
    };
    const [own, blank] = await mediansOf(
      starting([PACKAGE_ROOT, world.project.path], "1000a"),
      starting([world.root.file("blank/main.cjs")], "Ready"),
    );
    reportRatio("App start with 1,000 runs, against a blank Electron app: time", "seconds", own, blank, 1.5);
    reportRatio("App start: memory", "mebibytes", own, blank, 1.3);
  });

  test("a long run", async () => {
    const world = benchWorld();
    await world.vibe("run", promptFor({ chunks: 33_334, calls: 33_334 }), "--gates", "none", "--json");
    expect(world.log().state.seq).toBeGreaterThan(100_000);
    await world.vibe("run", promptFor({}), "--no-wait");
    const { page } = await openWindow(world);
    await shows(page, "2a");
    await page.evaluate(`
      window.longest = 0;
      new PerformanceObserver((tasks) => tasks.getEntries().forEach(({ duration }) => (longest = Math.max(longest, duration)))).observe({ type: "longtask" });
    `);

    const start = performance.now();
    await page.getByText('{"chunks":33334').click();
    await shows(page, "word33334");
    reportLimit("Opening a run of 100,000 events: first paint, at its end", performance.now() - start, 1000);

    const timeline = region(page, "Timeline");
    await timeline.hover();
    for (let turn = 0; turn < 100; turn++) await page.mouse.wheel(0, -2000);
    await expect(async () => {
      await timeline.press("Home");
      await expect(button(timeline, "Read 1")).toBeInViewport({ timeout: 1000 });
    }).toPass();
    for (let turn = 0; turn < 100; turn++) await page.mouse.wheel(0, 2000);
    reportLongestTask("Opening and scrolling it: the longest task", await page.evaluate<number>("longest"));
  });
});
