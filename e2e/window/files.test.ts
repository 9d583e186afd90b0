import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "vitest";
import { whyNoDesktop } from "../support/desktop.ts";
import { suite } from "../support/suite.ts";
import { createWorld, type World } from "../support/world.ts";
import { auditor } from "./auditor.ts";
import { button, expect, openWindow, region, resize, showRun } from "./window.ts";

const ICON = join(import.meta.dirname, "../../resources/icons/icon.png");
const RATES = Array.from({ length: 200 }, (_line, index) => `export const rate${index + 1} = ${index + 1};\n`).join("");
const FIRST = RATES.replace("rate30 = 30", "rate30 = 'free'");
const BOTH = FIRST.replace("rate150 = 150", "rate150 = 'express'");

function svg(colour: string): string {
  const shape = `<circle cx="48" cy="32" r="28" fill="${colour}"/><script>document.title = "ran"</script>`;
  return `<svg xmlns="http://www.w3.org/2000/svg" width="96" height="64">${shape}</svg>\n`;
}

/** A run at its gate, and an editor that writes down what it was asked to open. */
async function shop(): Promise<World> {
  const world = createWorld({
    files: { ".gitignore": ".env\n", "src/cart/rates.ts": RATES, "src/index.ts": "", "static/dot.svg": svg("teal") },
    user: { editor: "code" },
    script: {
      turns: [
        [
          { write: "src/cart/rates.ts", text: BOTH },
          { write: "static/dot.svg", text: svg("tomato") },
          { shell: 'cp "$HOME/icon.png" static/icon.png; echo KEY=dummy > .env; ln -s "$HOME" home' },
        ],
        [
          { write: "src/cart/rates.ts", text: BOTH.replace("'express'", "'overnight'") },
          { write: "src/tax.ts", text: "" },
          { wait: "seen" },
        ],
      ],
    },
  });
  writeFileSync(world.home.file("icon.png"), readFileSync(ICON));
  world.bin.write({ code: `#!/bin/sh\necho "$@" > "$HOME/opened"` });
  await world.user.run({ prompt: "Add delivery rates" });
  return world;
}

function opened(world: World): string {
  return world.home.has("opened") ? world.home.read("opened").replaceAll(world.worktree().path, "W").trim() : "";
}

suite("a run's files in the window", whyNoDesktop(), () => {
  test("a diff shows more lines and images, and a hunk is taken back and put back", async () => {
    const world = await shop();
    const desktop = await openWindow(world);
    const { page } = desktop;
    const { audit, problems } = auditor(desktop);
    await showRun(page, "1a");
    const diff = region(page, "Diff of the run");

    await button(page, "Take back the change to src/cart/rates.ts at line 150").click();
    await world.log().gate(2);
    expect(world.worktree().read("src/cart/rates.ts")).toBe(FIRST);
    await expect(diff).not.toContainText("express");
    await expect(region(page, "Timeline")).toContainText("You took back the change to src/cart/rates.ts at line 150");
    for (const name of ["Before: static/dot.svg", "After: static/dot.svg"])
      await expect(diff.getByRole("img", { name })).toHaveJSProperty("naturalWidth", 96);
    await audit("take-back");

    await button(page, "Undo taking back the change to src/cart/rates.ts at line 150").click();
    await expect(diff).toContainText("express");
    await button(page, "Show more lines below").first().click();
    await expect(diff).toContainText("rate53 = 53");
    await expect(button(page, "Show 93 unchanged lines")).toBeAttached();
    await button(page, "Show more lines above").first().click();
    await expect(diff).toContainText("rate7 = 7");
    await button(page, "Open src/cart/rates.ts in editor at line 30").click();
    await expect.poll(() => opened(world)).toBe("W --goto W/src/cart/rates.ts:30");
    expect(world.agent.prompts).toHaveLength(1);
    expect(problems).toEqual([]);
  });

  test("the tree is walked by keyboard and searched, keeps its place, and follows the agent", async () => {
    const world = await shop();
    const desktop = await openWindow(world);
    const { page } = desktop;
    const { audit, problems } = auditor(desktop);
    await showRun(page, "1a");
    const show = (name: string) => page.getByRole("tab", { name }).click();
    const item = (name: string | RegExp) => page.getByRole("treeitem", { name });
    const search = page.getByRole("searchbox", { name: "Search the files" });
    const rates = region(page, "src/cart/rates.ts");
    await show("Files");

    await expect(item(".env ignored")).toBeVisible();
    await search.press("ArrowDown");
    await page.keyboard.press("ArrowRight");
    await expect(item("cart Holds changes")).toBeVisible();
    for (const key of ["ArrowRight", "Enter"]) await page.keyboard.press(key);
    await expect(item("rates.ts Changed")).toBeVisible();
    for (const key of ["ArrowDown", "Enter"]) await page.keyboard.press(key);
    await expect(rates.locator(".hljs-keyword").first()).toHaveText("export");
    await page.keyboard.press("Escape");
    await expect(page.getByRole("tree")).toBeFocused();
    await item("home").click();
    await expect(page.getByRole("tabpanel")).toContainText(`A link to ${world.home.path}`);
    await button(page, "Back to the files").click();

    await search.fill("express");
    await item(/^150/).click();
    await expect(rates.locator("[aria-current]")).toBeInViewport();
    await button(page, "Open in editor at line 151").click();
    await expect.poll(() => opened(world)).toBe("W --goto W/src/cart/rates.ts:151");
    await rates.hover();
    await page.mouse.wheel(0, -1000);
    await expect(button(page, "Open in editor at line 100")).toBeInViewport();
    await show("Changes");
    await show("Files");
    await expect(button(page, "Open in editor at line 100")).toBeInViewport();
    await resize(desktop, 2000, 900);
    await search.fill("rate1");
    await expect(item("111 lines with this text")).toBeVisible();
    await audit("files");

    await search.fill("");
    await rates.press("End");
    await page.mouse.move(1800, 500);
    await page.mouse.wheel(0, -600);
    await page.evaluate(() => window.vibe!.call("send", { run: "1a", text: "Faster" }));
    await expect(item("tax.ts New")).toBeVisible();
    await expect(rates).toContainText("overnight");
    world.agent.signal("seen");
    await world.log().gate(2);

    await item("static").click();
    await item("icon.png").click();
    await expect(page.getByRole("img", { name: "static/icon.png" })).toBeVisible();
    for (const path of ["home/icon.png", "../outside", ".git"])
      expect(
        await page.evaluate((wanted) => window.vibe!.shell("openInEditor", { run: "1a", path: wanted }), path),
      ).toHaveProperty("error");
    expect(problems).toEqual([]);
  });
});
