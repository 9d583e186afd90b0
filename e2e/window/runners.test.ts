import { test } from "vitest";
import { picture } from "../server/visit.ts";
import { whyNoDesktop, type DesktopApp } from "../support/desktop.ts";
import { sshRunner, startSshd } from "../support/runners/sshd.ts";
import { SITE } from "../support/services.ts";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";
import { violationsIn } from "./auditor.ts";
import { inPreview, screenOf, tab } from "./preview.ts";
import { button, choose, expect, field, openWindow, region, resize, setTheme, showRun } from "./window.ts";

async function pictures(desktop: DesktopApp, name: string): Promise<void> {
  if (!process.env.VIBE_SCREENSHOTS) return;
  for (const theme of ["light", "dark"] as const) {
    await setTheme(desktop, theme);
    await picture(desktop.page, `${name}-${theme}`);
  }
}

suite("runners in the window", whyNoDesktop() ?? sshRunner.whyNot, () => {
  test("an SSH runner is added, mended and chosen, and its run is tried there and merged", async () => {
    const world = createWorld({ ...SITE, user: { agent: "wren" } });
    const turns = [[{ shell: "echo on-the-box-$ON_THE_BOX > page.txt" }]];
    world.addAgent("wren", { turns }, { terminal: { command: "true" } });
    const box = await startSshd(world);
    const knownHosts = box.keys.read("known_hosts");
    const desktop = await openWindow(world);
    const { page } = desktop;
    const chosen = (name: string) => page.getByRole("combobox", { name, exact: true });
    const row = page.getByRole("listitem", { name: "box", exact: true });
    const config = () => JSON.parse(world.data.read("config.json"));

    await page.getByRole("link", { name: "Settings" }).click();
    await tab(page, "Runners").click();
    await button(page, "Add a runner").click();
    await choose(page, "Kind", "Kubernetes");
    await expect(field(page, "Namespace")).toBeVisible();
    await pictures(desktop, "runners-add");
    await choose(page, "Kind", "SSH");
    await field(page, "Name").fill("box");
    await field(page, "Host").fill("build-box");
    await button(page, "Add and test").click();
    await expect(row).toContainText("Agents: scripted, wren");
    await button(page, "Add a domain").click();
    await field(page, "domain 1").fill("example.com");
    await pictures(desktop, "runners-settings");
    expect(await violationsIn(page)).toEqual([]);
    await button(page, "Save").click();
    await expect.poll(config).toMatchObject({ ...box.config, sandbox: { domains: ["example.com"] } });

    await page.getByRole("link", { name: "New task" }).click();
    await choose(page, "Runner", "Sandbox");
    await expect(chosen("Permissions")).toHaveText("Allow everything");
    await choose(page, "Runner", "This machine, as you");
    await expect(chosen("Permissions")).toHaveText("Ask before commands");
    await choose(page, "Permissions", "Allow everything");
    await field(page, "Task").fill("Write the page");
    await pictures(desktop, "runners-offer");
    await button(page, "Use the sandbox").click();
    await expect(chosen("Runner")).toHaveText("Sandbox");
    await choose(page, "Runner", "build-box");
    box.keys.write({ known_hosts: "" });
    await button(page, "Start").click();

    await expect(region(page, "The runner can't be used")).toContainText('Run "ssh build-box" once');
    await pictures(desktop, "runners-failed");
    await button(page, "Test the runner").click();
    await expect(row).toContainText("Host key verification failed");
    await pictures(desktop, "runners-problem");
    await page.getByRole("link", { name: "Agents" }).click();
    await button(page, "Check everything").click();
    const finding = page.getByRole("list", { name: "Findings" }).getByText("Host key verification failed");
    await finding.scrollIntoViewIfNeeded();
    await pictures(desktop, "runners-doctor");
    box.keys.write({ known_hosts: knownHosts });
    await showRun(page, "1a");
    await button(page, "Resume").click();

    await expect(button(page, "Merge")).toBeVisible();
    await expect(page.getByRole("link", { name: "Runner: box, on build-box" })).toBeVisible();
    await expect(page.locator('nav a[href="#/runs/1a"]')).toContainText("on box");
    await button(page, "Open a shell").click();
    await expect(screenOf(page)).toContainText("/work");
    await page.keyboard.type("echo shell-$ON_THE_BOX\n");
    await expect(screenOf(page)).toContainText("shell-yes");
    await tab(page, "Preview").click();
    await button(page, "Start the dev server").click();
    await expect
      .poll(() => inPreview(desktop, "fetch('/page.txt').then((reply) => reply.text())"))
      .toBe("on-the-box-yes\n");
    await pictures(desktop, "runners-run");
    await button(page, "Launch agent in terminal").click({ force: true });
    await expect(page.getByText("Open its shell instead").first()).toBeVisible();
    await pictures(desktop, "runners-no-terminal");
    await button(page, "Merge").click();
    await expect(region(page, "Merged into main")).toBeVisible();
    expect(world.project.read("page.txt")).toBe("on-the-box-yes\n");

    await page.getByRole("link", { name: "New task" }).click();
    await expect(chosen("Runner")).toHaveText("box");
    await expect(chosen("Permissions")).toHaveText("Allow everything");
    await choose(page, "Agent", "Codex");
    await expect(page.getByText("not installed")).toHaveCount(0);

    await page.getByRole("link", { name: "Settings" }).click();
    await tab(page, "Runners").click();
    await button(row, "Make default").click();
    await expect(row).toContainText("Default");
    await expect(row).not.toContainText("Host key");
    await resize(desktop, 390, 800);
    await pictures(desktop, "runners-phone");
    expect(await page.evaluate(() => document.body.scrollWidth)).toBe(390);
    await resize(desktop, 1200, 800);
    await button(row, "Remove box").click();
    await button(page, "Remove").click();
    await expect.poll(() => Object.keys(config())).toEqual(["agent", "sandbox"]);
    await page.getByRole("link", { name: "New task" }).click();
    await expect(chosen("Runner")).toHaveText("This machine");
    await expect(chosen("Permissions")).toHaveText("Ask before commands");
  });
});
