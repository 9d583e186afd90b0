import { setTimeout as sleep } from "node:timers/promises";
import { test } from "vitest";
import { VibeClient } from "../../engine/client/client.ts";
import { findServer } from "../../engine/client/local.ts";
import { whyNoDesktop } from "../support/desktop.ts";
import { suite } from "../support/suite.ts";
import { screenOf } from "../window/preview.ts";
import { button, expect, openWindow, showRun } from "../window/window.ts";
import { benchWorld, percentile, promptFor, reportLimit, reportRatio, residentMebibytes } from "./measure.ts";

const KEYS = 200;

/** Gives the time from the next key's press until the terminal has drawn something new. */
const ECHO = `window.echo = new Promise((resolve) => {
  const rows = document.querySelector(".xterm-rows");
  const before = rows.textContent;
  addEventListener("keydown", ({ timeStamp }) => {
    const observer = new MutationObserver(() => {
      if (rows.textContent === before) return;
      observer.disconnect();
      resolve(performance.now() - timeStamp);
    });
    observer.observe(rows, { childList: true, subtree: true });
  }, { once: true, capture: true });
}), null`;

suite("a shell", whyNoDesktop(), () => {
  test("typing, and a flood", async () => {
    const world = benchWorld();
    await world.vibe("run", promptFor({ chunks: 1 }), "--no-wait");
    const { page, app } = await openWindow(world);
    await showRun(page, "1a");
    await button(page, "Open a shell").click();
    await expect(screenOf(page)).toContainText("1a-");

    const echoes = [];
    for (let key = 0; key < KEYS; key++) {
      await page.evaluate(ECHO);
      await page.keyboard.press("x");
      echoes.push(await page.evaluate<number>("echo"));
      // So that the keys fall all over a frame.
      await sleep(20 + (key % 17));
    }
    reportLimit("A keystroke in a shell, until its echo is drawn, p95", percentile(echoes, 95), 30);
    await page.keyboard.press("Control+u");

    const client = new VibeClient({ endpoint: findServer(world.project.path, world.env)! });
    const own = await app.evaluate((electron) => electron.app.getAppMetrics().map(({ pid }) => pid));
    const keeper = world.processes().find(({ command }) => command.includes("shell-keeper"))!;
    const calls: number[] = [];
    async function flood(megabytes: number) {
      const start = performance.now();
      await page.keyboard.type(`seq -f '%099.0f' ${megabytes * 10_000}; echo "over-$((${megabytes}))"\n`);
      let mebibytes = 0;
      while (!(await screenOf(page).innerText()).includes(`over-${megabytes}`)) {
        mebibytes = Math.max(mebibytes, residentMebibytes([...own, keeper.pid]));
        const asked = performance.now();
        await client.call("list", {});
        calls.push(performance.now() - asked);
        await sleep(50);
      }
      return { seconds: (performance.now() - start) / 1000, mebibytes };
    }
    const [small, large] = [await flood(10), await flood(100)];
    reportRatio("100 MB of output in a shell, against 10 MB: peak memory", "mebibytes", large, small, 1.1);
    reportLimit("Listing the runs during that flood, p95", percentile(calls, 95), 50);
  });
});
