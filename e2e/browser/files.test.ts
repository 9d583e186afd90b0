import { test } from "vitest";
import { WHY_NO_CHROMIUM } from "../server/chromium.ts";
import { serve } from "../server/serve.ts";
import { PHONE, picture, visit } from "../server/visit.ts";
import { suite } from "../support/suite.ts";
import { shellTurns } from "../support/user.ts";
import { createWorld } from "../support/world.ts";
import { button, expect, region } from "../window/window.ts";

suite("a run's files on a phone", WHY_NO_CHROMIUM, () => {
  test("a stale file is refused, everything is taken back, an earlier take-back is undone, and no editor is offered", async () => {
    const world = createWorld({ script: shellTurns("echo one > a.txt; echo two > b.txt") });
    await world.user.run();
    const page = await visit(world, (await serve(world)).link, PHONE);
    await expect(page.getByRole("main")).toBeVisible();
    await page.evaluate(() => (location.hash = "#/runs/1a"));
    await page.getByRole("tab", { name: "Changes" }).click();
    const diff = region(page, "Diff of the run");
    await expect(diff).toContainText("one");

    world.worktree().write({ "a.txt": "mine\n" });
    await button(page, "Take back the change to a.txt").click();
    await expect(page.getByText("a.txt has changed since you saw it")).toBeVisible();
    await expect(diff).toContainText("mine");
    await button(page, "Take back the change to a.txt").click();
    await expect(button(page, "Undo taking back the change to a.txt")).toBeVisible();
    await expect(diff).not.toContainText("mine");
    await expect(page.locator('[aria-busy="true"]')).toHaveCount(0);
    await picture(page, "take-back-phone");
    await button(page, "Take back the change to b.txt").click();
    await expect(region(page, "Everything was taken back")).toBeVisible();
    await button(page, "1 earlier").click();
    await button(page, "Undo taking back the change to a.txt").click();
    await expect(button(page, "Merge")).toBeVisible();

    await page.getByRole("tab", { name: "Files" }).click();
    await expect(page.getByRole("treeitem")).toHaveText([/^a\.txt/, /^README\.md/]);
    await picture(page, "files-phone");
    await page.getByRole("treeitem", { name: "a.txt New" }).click();
    await expect(region(page, "a.txt")).toContainText("mine");
    await expect(page.getByRole("button", { name: "in editor" })).toHaveCount(0);
  });
});
