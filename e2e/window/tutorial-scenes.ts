// The pictures of docs/tutorial.md: its steps in the window, in real Electron.
import { test } from "vitest";
import { createWorld } from "../support/world.ts";
import { cameraOn } from "./camera.ts";
import { inPreview, tab } from "./preview.ts";
import { button, expect, field, openWindow, region } from "./window.ts";

test("the tutorial", async () => {
  const world = createWorld();
  const welcome = await openWindow(world, {});
  const opened = welcome.app.waitForEvent("window");
  await button(welcome.page, "Try the sample project").click();
  const page = await opened;
  const desktop = { ...welcome, page };
  const shoot = await cameraOn(desktop, world);
  const shown = () => inPreview(desktop, "document.body.innerText");

  await page.getByRole("radio", { name: "Add an e" }).check();
  await shoot("tutorial-question");
  await button(page, "Answer").click();

  await expect(button(page, "Allow once")).toBeEnabled();
  await shoot("tutorial-permission", 1280, 760);
  await button(page, "Allow once").click();

  await expect(page.getByText("The new tests fail without this change").last()).toBeVisible();
  await shoot("tutorial-gate");
  await button(page, "Open pull request").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("git remote add");
  await button(page, "Go back").click();

  await tab(page, "Preview").click();
  await button(page, "Start the dev server").click();
  await expect.poll(shown).toContain("/creme-brulee");
  await shoot("tutorial-preview");

  await field(page, "Follow-up").fill("Spell & as and");
  await page.keyboard.press("Enter");
  await expect.poll(shown).toContain("/salt-and-pepper-squid");
  await expect(page.getByText("and no old link is broken")).toBeVisible();
  await expect(button(page, "Merge")).toBeEnabled();
  await expect(page.getByRole("region", { name: /merge/i })).toContainText("The new tests fail without this change");
  await button(page, "Merge").click();
  await expect(region(page, "Merged into main")).toBeVisible();

  await page.getByRole("link", { name: "History" }).click();
  await tab(page, "Why is this line here?").click();
  await page.getByRole("combobox", { name: "File and line" }).fill("slugify.js:5");
  await button(page, "Look up").click();
  await expect(page.getByText("Spell & as and")).toBeVisible();
  await expect(region(page, "Origin")).toContainText("The new tests fail without this change");
  await shoot("tutorial-why", 1280, 640);

  await page.getByText("Open run 1a").click();
  await button(page, "Undo").click();
  await button(page, "Undo the merge").click();
  await expect(page.getByRole("navigation")).toContainText("Reverted");
});
