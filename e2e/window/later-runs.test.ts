import { test } from "vitest";
import { whyNoDesktop } from "../support/desktop.ts";
import { LATER_RUNS, storeLaterRuns } from "../support/later-runs.ts";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";
import { expect, openWindow, region, showRun } from "./window.ts";

suite("a later Vibe's runs in the window", whyNoDesktop(), () => {
  test("are each shown, and one that needs a newer Vibe says so in place of its buttons", async () => {
    const world = createWorld();
    storeLaterRuns(world);
    const { page } = await openWindow(world);

    for (const [id, { state }] of Object.entries(LATER_RUNS)) {
      await showRun(page, id);
      const card = region(page, state);
      await expect(card).toBeVisible();
      await expect(page.getByText("Saved changes: a.txt")).toBeVisible();
      await expect(page.locator("body")).not.toContainText("undefined");
      if (!["2a", "4a", "6a", "7a"].includes(id)) continue;
      await expect(card).toContainText("Update Vibe");
      await expect(card.getByRole("button")).toHaveCount(0);
    }
  });
});
