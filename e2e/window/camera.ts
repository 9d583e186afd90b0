import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { PACKAGE_ROOT, type DesktopApp } from "../support/desktop.ts";
import type { World } from "../support/world.ts";
import { expect, resize, setTheme } from "./window.ts";

/** Sizes the window, and gives a function that writes `docs/images/NAME.webp`. */
export async function cameraOn(desktop: DesktopApp, world: World) {
  const { page, app } = desktop;
  await resize(desktop, 1280, 800);
  await setTheme(desktop, "dark");
  const window = await app.browserWindow(page);
  return async (name: string, width = 1280, height = 800): Promise<void> => {
    await resize(desktop, width, height);
    await page.waitForFunction((wanted) => innerHeight === wanted, height);
    await expect(page.locator('.loading, .button[aria-disabled="true"]')).toHaveCount(0);
    await page.mouse.move(0, 0);
    // The world's temporary folder is shown as a home folder, so that no picture has a path of this machine.
    await page.evaluate(async (root) => {
      const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
      while (texts.nextNode()) texts.currentNode.nodeValue = texts.currentNode.nodeValue!.replaceAll(root, "~");
      const ending = document.getAnimations().filter(({ effect }) => effect?.getTiming().iterations !== Infinity);
      await Promise.allSettled(ending.map(({ finished }) => finished));
      await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
    }, world.root.path);
    // Playwright's own screenshot would lay a preview out again, and can't write WebP.
    const png = await window.evaluate(async (native) => (await native.capturePage()).toPNG().toString("base64"));
    const webp = await page.evaluate(async (base64) => {
      const bitmap = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]));
      const canvas = Object.assign(document.createElement("canvas"), { width: bitmap.width, height: bitmap.height });
      canvas.getContext("2d")!.drawImage(bitmap, 0, 0);
      return canvas.toDataURL("image/webp", 0.9).split(",")[1]!;
    }, png);
    writeFileSync(join(PACKAGE_ROOT, "docs", "images", `${name}.webp`), webp, "base64");
    await resize(desktop, 1280, 800);
  };
}
