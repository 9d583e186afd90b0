import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "vitest";
import { PACKAGE_ROOT, whyNoDesktop } from "../support/desktop.ts";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";
import { button, choose, expect, field, openWindow, showRun, startTask } from "./window.ts";

const PICTURE = readFileSync(join(PACKAGE_ROOT, "resources/icons/tray.png")).toString("base64");

suite("the window's forms", whyNoDesktop(), () => {
  test("a half-typed task survives a restart, is saved as a draft, edited and started", async () => {
    const world = createWorld({ files: { "src/cart.js": "" }, config: { tests: ["test"], teardown: ["true"] } });
    world.project.git("branch", "release");
    const first = await openWindow(world);
    await field(first.page, "Task").pressSequentially("Fix @cart");
    await expect(first.page.getByRole("option", { selected: true })).toHaveText(["src/cart.js"]);
    await first.page.keyboard.press("Enter");
    await first.app.evaluate(
      ({ clipboard, nativeImage }, base64) =>
        clipboard.writeImage(nativeImage.createFromDataURL(`data:image/png;base64,${base64}`)),
      PICTURE,
    );
    await first.page.keyboard.press("ControlOrMeta+v");
    await expect(first.page.getByRole("img", { name: "Image 1" })).toBeVisible();
    await choose(first.page, "Base branch", "release");
    await first.stop();

    const { page } = await openWindow(world);
    await expect(field(page, "Task")).toHaveValue("Fix @src/cart.js ");
    await button(page, "Add a check").click();
    await page.keyboard.type("true");
    await button(page, "Save as draft").click();
    await expect(page.getByRole("heading", { name: "Drafts 1" })).toBeVisible();
    await page.getByRole("link", { name: "New task" }).click();
    await expect(field(page, "Task")).toHaveValue("");

    await showRun(page, "1a");
    await expect(page.getByRole("heading", { name: "Draft 1a" })).toBeVisible();
    await field(page, "Task").fill("Fix the cart's total");
    await choose(page, "Permissions", "Allow everything");
    await button(page, "Start").click();
    await expect(page.getByRole("heading", { name: "Merge into release?" })).toBeVisible();
    await expect(page.getByRole("img", { name: "Image 1" })).toBeVisible();
    expect(world.log().state).toMatchObject({
      prompt: "Fix the cart's total",
      images: [{ mime: "image/png" }],
      settings: { base: "release", permissions: "all", checks: ["true"] },
    });

    const search = page.getByRole("searchbox", { name: "Search runs" });
    await search.fill("nothing like it");
    await expect(page.getByText("No run matches")).toBeVisible();
    await search.fill("total CART");
    await expect(page.getByRole("link", { name: "Fix the cart's total" })).toBeVisible();
  });

  test("New task says what a run would lack, and takes a folder, a remote's branch and a shell", async () => {
    const world = createWorld({ files: { "packages/app/index.js": "" } });
    const remote = world.folder("remote");
    remote.git("clone", world.project.path, ".");
    remote.commit({ "theirs.txt": "" });
    remote.git("branch", "release");
    world.project.git("remote", "add", "-f", "origin", remote.path);
    world.project.git("branch", "--set-upstream-to", "origin/main");
    world.project.write({ "README.md": "edited" });
    const { page } = await openWindow(world);
    await page.getByRole("link", { name: "Settings" }).click();
    await field(page, "Shell").fill("/bin/sh");
    await button(page, "Save").click();
    await expect(button(page, "Save")).toBeDisabled();

    await page.getByRole("link", { name: "New task" }).click();
    await expect(page.getByRole("alert")).toHaveText([/uncommitted changes to README.md/, /behind origin\/main/]);
    await choose(page, "Base branch", "origin/release");
    await expect(page.getByRole("alert")).toHaveText([/uncommitted changes/]);
    await field(page, "Task").fill("Fix index.js");
    await field(page, "Folder").fill("packages/app");
    await button(page, "Save as draft").click();
    await showRun(page, "1a");
    await expect(page.getByRole("heading", { name: "Draft 1a" })).toBeVisible();
    await expect(field(page, "Folder")).toHaveValue("packages/app");
    await button(page, "Start").click();

    await expect(page.getByRole("heading", { name: "Merge into release?" })).toBeVisible();
    expect(world.log().state.settings).toMatchObject({ folder: "packages/app", shell: "/bin/sh" });
  });

  test("a task that is refused says why, and keeps its text", async () => {
    const world = createWorld({ user: { agent: "nobody" } });
    const { page } = await openWindow(world);
    await startTask(page, "A long and careful description");
    await expect(page.getByRole("dialog", { name: "Error" })).toContainText("nobody");
    await expect(field(page, "Task")).toHaveValue("A long and careful description");

    await page
      .locator("input[type=file]")
      .setInputFiles({ name: "notes.pdf", mimeType: "application/pdf", buffer: Buffer.from("x") });
    await expect(page.getByText("notes.pdf is not a PNG, JPEG, GIF or WebP image.")).toBeVisible();
  });

  test("settings are written to the right file, keep its comments, and apply to the next task", async () => {
    const world = createWorld({ files: { ".vibe/config.json": '{\n  // Ours\n  "setup": ["true"]\n}\n' } });
    const { page } = await openWindow(world);
    await page.getByRole("link", { name: "Settings" }).click();
    await button(page, "Add a check").click();
    await page.keyboard.type("npm run lint");
    await button(page, "Save").click();
    await expect(button(page, "Save")).toBeDisabled();
    await page.getByRole("tab", { name: "All your projects" }).click();
    await field(page, "Editor").fill("my-editor --wait");
    await field(page, "Notify").fill("tell-me");
    await button(page, "Save").click();
    await expect(button(page, "Save")).toBeDisabled();

    const projectConfig = readFileSync(world.project.file(".vibe/config.json"), "utf8");
    expect(projectConfig).toContain('// Ours\n  "setup": ["true"]');
    expect(projectConfig).toMatch(/"checks": \[\s*"npm run lint"\s*\]/);
    expect(JSON.parse(readFileSync(world.data.file("config.json"), "utf8"))).toEqual({
      agent: "scripted",
      editor: "my-editor --wait",
      notify: "tell-me",
    });
    await page.getByRole("link", { name: "New task" }).click();
    await expect(field(page, "check 1")).toHaveValue("npm run lint");

    world.project.write({ ".vibe/config.json": '{ "cheks": [] }' });
    await page.getByRole("link", { name: "Settings" }).click();
    await expect(page.getByRole("alert")).toContainText("cheks");
  });
});
