import { test } from "vitest";
import { openBrowser, WHY_NO_CHROMIUM } from "../server/chromium.ts";
import { serve } from "../server/serve.ts";
import { servePackage } from "../support/package-registry.ts";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";
import { button, expect, region } from "./window.ts";

suite("in a phone's browser", WHY_NO_CHROMIUM, () => {
  test("an install reports its progress, and the history is read", async () => {
    const world = createWorld();
    const pinned = { name: "wren-acp", version: "1.2.3" };
    const registry = await servePackage(world, { ...pinned, bin: { wren: "main.js" } }, { "main.js": "" });
    world.addAgent("wren", {}, { name: "Wren", package: pinned, acp: { command: "wren" } });
    await world.vibe("run", "Write a file", "--gates", "none");
    const server = await serve(world);
    const page = await openBrowser(world, { viewport: { width: 375, height: 720 }, isMobile: true, hasTouch: true });
    await page.goto(server.link);
    const show = async (name: string) => {
      await page.getByRole("button", { name: /^Runs/ }).tap();
      await page.getByRole("link", { name }).tap();
    };

    await show("Agents");
    const wren = page.getByRole("listitem", { name: "Wren" });
    await button(wren, "Install").tap();
    await expect(wren.getByRole("status")).toContainText(/npm|package/);
    registry.release();
    await expect(region(page, "Installed")).toContainText("Installed by Vibe");

    await show("History");
    await expect(page.getByRole("list", { name: "Results" })).toHaveText("Merged 1");
    await expect(region(page, "Tokens").getByRole("paragraph")).toHaveText("Unknown");
  });
});
