import { test } from "vitest";
import { whyNoDesktop, type DesktopApp } from "../support/desktop.ts";
import { builds, LIMIT, proposes } from "../support/plans.ts";
import { STACK_SCRIPT } from "../support/stacks.ts";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";
import { auditor } from "./auditor.ts";
import { button, choose, expect, field, openWindow, region, resize, showRun, startTask } from "./window.ts";

/** Electron numbers its blockers from 0, and can't list them. */
function isKeptAwake({ app }: DesktopApp): Promise<boolean> {
  return app.evaluate(({ powerSaveBlocker }) =>
    Array.from({ length: 100 }, (_, id) => powerSaveBlocker.isStarted(id)).includes(true),
  );
}

suite("subtasks and waiting in the window", whyNoDesktop(), () => {
  test("a task is stacked on an open run, and its yes waits for that", async () => {
    const world = createWorld({ script: STACK_SCRIPT });
    await world.user.run({ prompt: "Do it first" });
    const desktop = await openWindow(world);
    const { page } = desktop;

    await page.getByRole("link", { name: "New task" }).click();
    await field(page, "Task").fill("Do it next");
    await choose(page, "Base branch", "On top of 1a");
    await button(page, "Start").click();
    await expect(page.getByRole("link", { name: "On top of 1a: Do it first" })).toBeVisible();
    await button(page, "Merge after 1a").click();
    await expect(region(page, "Lands after 1a")).toBeVisible();
    const { audit, problems } = auditor(desktop);
    await audit("stacked");
    expect(problems).toEqual([]);
    await world.user.approve("1a");

    await world.log("2a").event("run_finished", { outcome: "merged" });
  });

  test("a plan is edited as a list, and its subtasks are seen through to one merge", { timeout: 300_000 }, async () => {
    const parts = [
      { id: "schema" },
      ...["issue", "redeem", "email"].map((id) => ({ id, after: ["schema"] })),
      { id: "refund", after: ["issue", "redeem"] },
    ];
    const replies = [
      proposes(parts),
      builds("redeem", [{ write: "redeem.txt", text: "x\n" }, { wait: "go" }]),
      ...["issue", "email"].map((id) => builds(id, [{ crash: 1 }])),
      ...["schema", "docs"].map((id) => builds(id)),
    ];
    const world = createWorld({ script: { replies }, user: { agent: "scripted" } });
    world.addAgent("other", { replies: [builds("issue")] }, { name: "Other" });
    const desktop = await openWindow(world);
    const { page } = desktop;
    const { audit, problems } = auditor(desktop);
    const item = (name: string) => page.getByRole("listitem", { name, exact: true });
    const toggleWait = async (subtask: string, other: string) => {
      await choose(item(subtask), "Waits for", other);
      await page.keyboard.press("Escape");
      await expect(page.getByRole("option")).toHaveCount(0);
    };
    await choose(page, "Workflow", "Split into subtasks");
    await startTask(page, "Gift cards");

    await expect(item("Subtask 5")).toContainText("Part refundAfter 2, 3[refund]");
    await page.getByRole("tab", { name: "Timeline" }).click();
    await expect(button(page, "Proposed 5 subtasks")).toBeVisible();
    await expect(page.getByRole("main")).not.toContainText('"prompt"');
    await button(page, "Edit the plan").click();
    await button(page, "Add a subtask").click();
    await page.keyboard.type("API docs");
    await expect(page.getByRole("alert")).toHaveText("Subtask 6 needs a prompt.");
    await item("Subtask 6").getByLabel("Prompt").fill("[docs]");
    await toggleWait("Subtask 6", "Part refund");
    await toggleWait("Subtask 6", "Part email");
    await button(item("Subtask 1"), "Edit").click();
    await toggleWait("Subtask 1", "API docs");
    await expect(page.getByRole("alert")).toContainText("in a cycle: schema → part-6 →");
    await expect(button(page, "Approve my version")).toBeDisabled();
    await toggleWait("Subtask 1", "API docs");
    await audit("split-plan-editing");
    await button(item("Subtask 5"), "Edit").click();
    await button(item("Subtask 5"), "Remove this subtask").click();
    await button(page, "Approve my version").click();

    const graph = region(page, "The order of the subtasks");
    await expect(graph.getByRole("link")).toHaveText([
      /2a · Merged into 1a/,
      /3a · Failed/,
      /4a · Build/,
      /5a · Failed/,
      /API docs6a · After 3a, 4a, 5a/,
    ]);
    await expect(page.locator(".run-link")).toHaveText([
      /5a, part of 1a/,
      /3a, part of 1a/,
      /1a · 1 of 5 subtasks merged/,
      /4a · Build/,
    ]);
    await expect(region(page, "News")).toContainText("failed");
    await expect(button(page, "Stop all")).toBeVisible();
    await audit("subtasks");
    await resize(desktop, 390, 760);
    await expect(page.getByRole("list", { name: "Subtasks", exact: true }).getByRole("link")).toHaveCount(5);
    await audit("phone-subtasks");
    await resize(desktop, 1440, 900);

    await button(item("3a"), "Switch agent").click();
    await page.getByRole("menuitem", { name: "Other" }).click();
    await button(item("5a"), "Drop…").click();
    await button(page, "Drop it").click();
    await graph.getByRole("link", { name: "Part schema" }).click();
    await expect(region(page, "Merged into 1a").locator("[data-action]")).toHaveCount(0);
    await page.getByRole("link", { name: "Part of 1a: Gift cards" }).click();
    world.agent.signal("go");
    await world.log().gate();
    await button(page, "Merge").click();
    await expect(region(page, "Merged into main")).toBeVisible();
    await expect(page.locator(".run-link")).toHaveCount(1);
    expect(world.project.git("show", "--name-only", "--format=", "main")).toBe(
      "docs.txt\nissue.txt\nredeem.txt\nschema.txt",
    );
    await page.getByRole("link", { name: "History" }).click();
    await page.getByRole("tab", { name: "Why" }).click();
    await page.getByRole("combobox", { name: "File and line" }).fill("docs.txt:1");
    await page.keyboard.press("Enter");
    await expect(region(page, "Origin").getByRole("link", { name: "6a: API docs" })).toBeVisible();
    expect(problems).toEqual([]);
  });

  test(
    "a task waits for its time and for a usage limit, and the machine stays awake",
    { timeout: 300_000 },
    async () => {
      const world = createWorld({
        script: {
          replies: [
            { to: "Limited", steps: [LIMIT] },
            { to: "", steps: [{ wait: "go" }] },
          ],
        },
      });
      const first = await openWindow(world);
      expect(await isKeptAwake(first)).toBe(false);
      await startTask(first.page, "Slow");
      await world.agent.reached("go");
      await expect.poll(() => isKeptAwake(first)).toBe(true);
      await first.stop();

      const desktop = await openWindow(world);
      const { page } = desktop;
      const { audit, problems } = auditor(desktop);
      await page.getByRole("link", { name: "New task" }).click();
      await field(page, "Task").fill("Limited");
      await button(page, "Starts now, and waits at a usage limit").click();
      await field(page, "Start at").fill("in 3 hours");
      await choose(page, "Start after", "1a Slow");
      await page.keyboard.press("Escape");
      await button(page, "Save as draft").click();
      await expect(page.getByRole("heading", { name: "Draft 2a" })).toBeVisible();
      await expect(page.getByRole("combobox", { name: "Start after" })).toHaveText("After 1a Slow");
      await audit("task-timing");
      expect(await isKeptAwake(desktop)).toBe(false);
      await button(page, "Start").click();
      await expect(region(page, "After 1a")).toContainText(/It begins .+ at the earliest, once 1a has landed\./);
      expect(world.log("2a").state.settings).toMatchObject({ after: ["1a"], at: expect.any(String), at_limit: "wait" });

      await button(page, "Start now").click();
      await expect(page.getByRole("region", { name: "Usage limit, resumes at" })).toContainText("Try now");
      await expect.poll(() => isKeptAwake(desktop)).toBe(true);
      await audit("usage-limit");
      await button(page, "Cancel run").click();
      await expect.poll(() => isKeptAwake(desktop)).toBe(false);

      await showRun(page, "1a");
      await button(page, "Resume all").click();
      await world.log().status("running");
      await expect(button(page, "Resume all")).toBeHidden();
      expect(problems).toEqual([]);
    },
  );
});
