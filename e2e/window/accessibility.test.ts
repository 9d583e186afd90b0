import { test } from "vitest";
import { askShell, whyNoDesktop } from "../support/desktop.ts";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";
import { auditor } from "./auditor.ts";
import { createShop } from "./shop.ts";
import { button, expect, field, openWindow, region, resize, showRun, startTask } from "./window.ts";

suite("axe finds nothing serious in either theme", whyNoDesktop(), () => {
  test("in the welcome window, and an empty project", async () => {
    const world = createWorld();
    const desktop = await openWindow(world, {});
    const welcome = auditor(desktop);
    await welcome.audit("welcome");
    await desktop.app.evaluate(({ dialog }, folder) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [folder] });
    }, world.project.path);
    await button(desktop.page, "Open folder").click();

    const page = await desktop.windowOf(world.project.path);
    const project = auditor({ ...desktop, page });
    await expect(page.getByText("No runs yet")).toBeVisible();
    await project.audit("empty-project");

    await desktop.app.evaluate(({ Menu }) => {
      const items = Menu.getApplicationMenu()!.items.flatMap((menu) => menu.submenu?.items ?? []);
      items.find((item) => item.label === "Welcome Window")!.click();
    });
    const again = await desktop.windowOf(null);
    const recent = auditor({ ...desktop, page: again });
    await expect(again.getByRole("heading", { name: "Recent projects" })).toBeVisible();
    await recent.audit("recent");
    await button(again, "Remove project from this list").click();
    await expect(again.getByRole("list", { name: "How it works" })).toBeVisible();
    expect(await askShell(again, "recentProjects")).toEqual({ value: [] });
    expect([...welcome.problems, ...project.problems, ...recent.problems]).toEqual([]);
  });

  test("in a run, wide, at 900 pixels and as narrow as a phone", { timeout: 300_000 }, async () => {
    const desktop = await openWindow(await createShop());
    const { page } = desktop;
    const { audit, problems } = auditor(desktop);
    const tab = (name: string) => page.getByRole("tab", { name }).click();

    await showRun(page, "6a");
    await expect(region(page, "Diff of the run")).toContainText("rateLimit(5)");
    await audit("gate");
    await button(page, "Comment on line 5").first().click();
    await field(page, "Comment").fill("This map never shrinks.");
    await button(page, "Show a split diff").click();
    await button(page, "Request changes").click();
    await region(page, "Timeline").getByRole("button", { name: "src/routes/login.js" }).last().click();
    await audit("request-changes");
    await button(page, "Back").click();
    await tab("Checks");
    await page.getByRole("button", { name: "To-do list" }).click();
    await expect(region(page, "Output").last()).toBeVisible();
    await audit("checks");

    await resize(desktop, 900, 640);
    await audit("narrow-gate");
    await tab("Changes");
    await audit("narrow-changes");
    await tab("Trace");
    await audit("narrow-trace");
    await showRun(page, "4a");
    await audit("narrow-permission");
    await showRun(page, "2a");
    await audit("narrow-failed");
    await showRun(page, "1a");
    await audit("narrow-merged");
    await showRun(page, "3a");
    await field(page, "Follow-up").fill("Use fake timers.");
    await page.keyboard.press("Enter");
    await expect(page.getByRole("list", { name: "Queued messages" })).toBeVisible();
    await button(page, "More actions").click();
    await audit("narrow-working");
    await page.getByRole("menuitem", { name: "Discard" }).click();
    await audit("narrow-confirm");
    await button(page, "Go back").click();

    await showRun(page, "6a");
    await resize(desktop, 390, 760);
    await audit("phone-gate");
    await page.getByRole("button", { name: /^Runs/ }).click();
    await audit("phone-runs");
    expect(problems).toEqual([]);
  });

  test("at a plan gate and an edit's permission, in the smallest window", async () => {
    const say = "# Plan\n\n- [x] Read\n- [ ] Write\n\n| File | Change |\n|---|---|\n| a.js | New |";
    const turns = [[{ say }], [{ write: "a.js", text: "const a = 1;\n".repeat(150), ask: true }]];
    const desktop = await openWindow(
      createWorld({ user: { workflow: "plan", permissions: "ask" }, script: { turns } }),
    );
    const { page } = desktop;
    const { audit, problems } = auditor(desktop);
    await resize(desktop, 900, 530);

    await startTask(page, "Plan it");
    await expect(button(page, "Approve")).toBeVisible();
    await audit("plan-gate");
    await button(page, "Approve").click();
    await expect(region(page, "Diff")).toContainText("const a = 1;");
    await audit("edit-permission");
    await expect(region(page, "Timeline").getByText("waiting for you")).toBeInViewport();
    await expect(field(page, "Follow-up")).toBeInViewport({ ratio: 1 });
    expect(problems).toEqual([]);
  });

  test("in the forms and the palette, at 900 pixels", { timeout: 300_000 }, async () => {
    const world = createWorld({ config: { checks: ["npm test"], setup: ["npm ci"] }, files: { "src/cart.js": "" } });
    const desktop = await openWindow(world);
    const { page } = desktop;
    const { audit, problems } = auditor(desktop);
    await resize(desktop, 900, 640);

    await field(page, "Task").fill("Round the total in @");
    await expect(page.getByRole("listbox", { name: "Files" })).toBeVisible();
    await audit("new-task");
    await page.keyboard.press("Enter");
    await button(page, "Save as draft").click();
    await expect(page.getByRole("heading", { name: "Draft 1a" })).toBeVisible();
    await page.getByRole("combobox", { name: "Permissions" }).click();
    await audit("draft");
    await page.keyboard.press("Escape");
    await page.getByRole("link", { name: "Settings" }).click();
    await audit("settings-project");
    const bar = (await page.locator(".save-bar").boundingBox())!;
    expect(bar.y + bar.height, "nothing shows under the bar").toBeCloseTo(await page.evaluate(() => innerHeight), 0);
    await page.getByRole("tab", { name: "All your projects" }).click();
    await page.getByRole("textbox", { name: "Runs at once" }).fill("0");
    await button(page, "Save").click();
    await expect(page.getByRole("dialog", { name: "Error" })).toContainText("Runs at once: Give a whole number");
    await audit("settings-user");
    await button(page.getByRole("dialog", { name: "Error" }), "Dismiss").click();
    await page.getByRole("tab", { name: "Allowed commands" }).click();
    await audit("settings-allowed");
    await page.keyboard.press("ControlOrMeta+k");
    await expect(page.getByRole("option", { name: "New task" })).toBeVisible();
    await audit("palette");
    expect(problems).toEqual([]);
  });
});
