import { test } from "vitest";
import { ScheduleFolder } from "../../engine/store/schedules.ts";
import { whyNoDesktop } from "../support/desktop.ts";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";
import { auditor } from "./auditor.ts";
import { button, choose, expect, field, openWindow, region } from "./window.ts";

suite("schedules in the window", whyNoDesktop(), () => {
  test("a new task is repeated, the app starts its run, and it is removed", async () => {
    const world = createWorld({ script: { turns: [[{ say: "All is up to date." }]] } });
    const desktop = await openWindow(world);
    const { page } = desktop;
    const { audit, problems } = auditor(desktop);
    const [dialog, sidebar] = [page.getByRole("dialog"), page.getByRole("navigation")];

    await field(page, "Task").fill("Update dependencies");
    await button(page, "Repeat…").click();
    await dialog.getByRole("textbox").fill("0 25 * * *");
    await expect(dialog).toContainText("is not a cron expression");
    await expect(button(dialog, "Add schedule")).toBeDisabled();
    await button(dialog, "Mondays").click();
    await expect(dialog).toContainText("Mondays at 06:00. Next:");
    await audit("schedule-dialog");
    await button(dialog, "Add schedule").click();
    await expect(sidebar).toContainText(/Scheduled 1\s*Update dependencies\s*Mondays at 06:00/);
    const [added] = await world.user.call("schedules", {});
    const folder = new ScheduleFolder({ dataDir: world.data.path, root: world.project.path }, added!.id);
    folder.record({ next_at: "2020-01-06T06:00:00.000Z", last: null });

    await expect(region(page, "Latest runs")).toContainText("1a · Nothing to change");
    await expect(page.getByRole("main")).toContainText("Started 1a");
    await expect(sidebar).not.toContainText("Needs you");
    await audit("schedule");
    await button(page, "Remove schedule").click();
    await button(page.getByRole("alertdialog"), "Remove").click();
    await expect(sidebar).not.toContainText("Scheduled");
    await expect(field(page, "Task")).toHaveValue("");
    expect(problems).toEqual([]);
  });

  test("its page has each setting that was chosen, beside its name", async () => {
    const world = createWorld();
    const { page } = await openWindow(world);
    await field(page, "Task").fill("Update dependencies");
    await choose(page, "Permissions", "Allow everything");
    await page.getByRole("checkbox", { name: "the merge" }).uncheck();
    await choose(page, "Workflow", "Plan first");
    await expect(page.getByRole("checkbox", { name: "the plan" })).toBeChecked();
    await field(page, "Cost limit").fill("2");
    await button(page, "Add a check").click();
    await field(page, "check 1").fill("npm test");
    await button(page, "Repeat…").click();
    await button(page, "Add schedule").click();

    const facts = {
      Workflow: "Plan first",
      Permissions: "Allow everything",
      Merging: "Without asking you",
      Checks: "npm test",
      Budget: "Cost: 2",
    };
    for (const [name, value] of Object.entries(facts)) {
      const term = page.getByRole("term").filter({ hasText: name });
      await expect(term.locator("+ dd")).toHaveText(value);
      expect(await term.evaluate((label) => label.scrollWidth - label.clientWidth), name).toBe(0);
    }
  });
});
