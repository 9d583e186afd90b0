import { join } from "node:path";
import { test } from "vitest";
import { PACKAGE_ROOT } from "../support/desktop.ts";
import { createShop } from "./shop.ts";
import { button, expect, field, openWindow, region, resize, setTheme, showRun } from "./window.ts";

test("makes docs/images/run.png", async () => {
  const desktop = await openWindow(await createShop());
  const { page } = desktop;
  await resize(desktop, 1440, 900);
  await setTheme(desktop, "dark");
  await showRun(page, "6a");
  await expect(region(page, "Diff of the run")).toContainText("rateLimit(5)");
  await button(page, "Comment on line 5").first().click();
  await field(page, "Comment").fill("This map never shrinks. Drop accounts whose window has passed.");
  await button(page, "Done").click();
  await page.getByRole("heading", { level: 1 }).click();
  await expect(button(page, "Merge")).toBeEnabled();
  await page.screenshot({ path: join(PACKAGE_ROOT, "docs/images/run.png"), animations: "disabled" });
});
