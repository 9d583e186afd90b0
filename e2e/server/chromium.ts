import { chromium, type BrowserContextOptions } from "@playwright/test";
import { onTestFinished } from "vitest";
import which from "which";
import { missingPrograms } from "../support/display.ts";
import type { World } from "../support/world.ts";

export const WHY_NO_CHROMIUM = missingPrograms("chromium");

/** A page in the system's Chromium, which can look up no name but loopback's. It lasts until the end of the test. */
export async function openBrowser(world: World, options: BrowserContextOptions = {}) {
  const browser = await chromium.launch({
    executablePath: which.sync("chromium"),
    env: { PATH: world.env.PATH!, HOME: world.folder("browser").path },
    args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost, EXCLUDE *.localhost"],
  });
  onTestFinished(() => browser.close());
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, ...options });
  context.setDefaultTimeout(60_000);
  return context.newPage();
}
