import type { BrowserContextOptions, Page } from "@playwright/test";
import { onTestFinished } from "vitest";
import type { World } from "../support/world.ts";
import { expect } from "../window/window.ts";
import { openBrowser } from "./chromium.ts";

export const PHONE = { viewport: { width: 375, height: 720 }, isMobile: true, hasTouch: true };

/** The test fails if the page throws, or breaks its content security policy. */
export async function visit(world: World, url: string, options?: BrowserContextOptions): Promise<Page> {
  const page = await openBrowser(world, options);
  const errors: string[] = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.text().includes("Content Security Policy") && errors.push(message.text()));
  onTestFinished(() => expect(errors).toEqual([]));
  await page.goto(url);
  return page;
}

/** Makes the page's CPU, and each of its calls to the server, slow from now on. */
export async function slowDown(page: Page): Promise<void> {
  const session = await page.context().newCDPSession(page);
  await session.send("Emulation.setCPUThrottlingRate", { rate: 4 });
  await session.send("Network.enable");
  await session.send("Network.emulateNetworkConditions", {
    offline: false,
    latency: 200,
    downloadThroughput: -1,
    uploadThroughput: -1,
  });
}

/** Keeps the answer to the page's next call of an operation back, once the server has given it. */
export async function holdAnswer(page: Page, operation: RegExp) {
  let release: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  let note: () => void;
  const reached = new Promise<void>((resolve) => (note = resolve));
  await page.route(
    operation,
    async (route) => {
      const response = await route.fetch();
      note();
      await released;
      await route.fulfill({ response });
    },
    { times: 1 },
  );
  return { reached, release: () => release() };
}

/** With VIBE_SCREENSHOTS=FOLDER, keeps a picture. In the app, taking it lays a preview out at the window's width. */
export async function picture(page: Page, name: string): Promise<void> {
  if (process.env.VIBE_SCREENSHOTS) await page.screenshot({ path: `${process.env.VIBE_SCREENSHOTS}/${name}.png` });
}
