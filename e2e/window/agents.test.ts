import { readdirSync, readlinkSync, statSync } from "node:fs";
import type { Page } from "@playwright/test";
import { test } from "vitest";
import { whyNoDesktop } from "../support/desktop.ts";
import { servePackage } from "../support/package-registry.ts";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";
import { auditor } from "./auditor.ts";
import { button, choose, expect, field, openWindow, region, resize } from "./window.ts";

const item = (page: Page, name: string) => page.getByRole("listitem", { name, exact: true });

suite("agents and profiles in the window", whyNoDesktop(), () => {
  test("with no agent, New task leads to an install, which can be cancelled", { timeout: 300_000 }, async () => {
    const world = createWorld();
    const [program, folder] = world.agent.acp.args;
    const pinned = { name: "wren-acp", version: "1.2.3" };
    const files = { "main.js": `import(${JSON.stringify(program)});\n` };
    const registry = await servePackage(world, { ...pinned, bin: { wren: "main.js" } }, files);
    const entry = { id: "wren", name: "Wren", package: pinned, acp: { command: "wren", args: [folder] } };
    world.data.write({ "config.json": {}, "agents.json": { agents: [entry] } });
    const desktop = await openWindow(world);
    const { page } = desktop;
    const { audit, problems } = auditor(desktop);

    await field(page, "Task").fill("My first task");
    await audit("no-agent");
    await page.getByRole("link", { name: "Install an agent" }).click();
    const wren = item(page, "Wren");
    await button(wren, "Install").click();
    await expect.poll(() => registry.downloads).toBe(1);
    await button(wren, "Cancel").click();
    await expect(button(wren, "Install")).toBeVisible();
    expect(readdirSync(world.data.file("agents/wren"))).toEqual([]);
    await expect(page.getByRole("dialog", { name: "Error" })).toHaveCount(0);

    world.data.write({ "agents.json": { agents: [{ ...entry, package: { ...pinned, version: "9.9.9" } }] } });
    await button(wren, "Install").click();
    await expect(wren.getByRole("alert")).toContainText("No matching version");
    await page.reload();
    await expect(wren.getByRole("alert")).toContainText("No matching version");
    await audit("agents-install-failed");
    world.data.write({ "agents.json": { agents: [entry] } });

    await button(wren, "Install").dblclick();
    await expect.poll(() => registry.downloads).toBe(2);
    await page.reload();
    await expect(wren.getByRole("status")).toContainText(/npm|package/);
    await audit("agents-installing");
    registry.release();
    await expect(region(page, "Installed")).toContainText(`Installed by Vibe, at ${world.data.file("agents/wren")}`);

    await page.getByRole("link", { name: "New task" }).click();
    await expect(page.getByRole("link", { name: "Install an agent" })).toHaveCount(0);
    await button(page, "Start").click();
    await expect(button(page, "Merge")).toBeVisible();
    expect(world.log().state).toMatchObject({ agent: "wren", prompt: "My first task" });
    expect(problems).toEqual([]);
  });

  test("the switches add Vibe to an agent's config, and restore it", { timeout: 300_000 }, async () => {
    const world = createWorld({ user: { agent: "wren" } });
    const place = { global: ".wren/config.json", project: "wren.json", key: "servers" };
    const skills = { global: ".wren/skills", project: ".wren/skills" };
    const terminal = { command: "wren" };
    world.addAgent("wren", {}, { name: "Wren", mcp: place, skills, terminal, sign_in: { args: ["login"] } });
    world.addAgent("rook", { before: { initialize: [{ crash: 1, stderr: "No licence" }] } }, { name: "Rook" });
    const before = '{\n  // Mine\n  "theme": "dark"\n}\n';
    world.home.write({ [place.global]: before });
    const desktop = await openWindow(world);
    const { page } = desktop;
    const { audit, problems } = auditor(desktop);
    await page.getByRole("link", { name: "Agents" }).click();
    const everywhere = item(page, "Wren").getByRole("switch", { name: "All your projects" });
    const here = item(page, "Wren").getByRole("switch", { name: "This project" });

    await everywhere.click();
    await expect(everywhere).toBeChecked();
    expect(world.home.read(place.global)).toContain("--added-by-vibe");
    expect([world.home.has(".wren/skills/vibe/SKILL.md"), world.project.has(place.project)]).toEqual([true, false]);
    await here.click();
    await expect(here).toBeChecked();
    expect(world.project.read(place.project)).toContain("--added-by-vibe");
    await audit("agents");
    for (const toggle of [everywhere, here]) {
      await toggle.click();
      await expect(toggle).not.toBeChecked();
    }
    expect([world.home.read(place.global), world.project.git("status", "--porcelain")]).toEqual([before, ""]);

    world.home.write({ [place.global]: "{ broken" });
    world.project.write({ [place.project]: { servers: { vibe: { command: "mine" } } } });
    await page.reload();
    await expect(item(page, "Wren").getByRole("alert")).toContainText("config.json");
    await expect(everywhere).toBeDisabled();
    await expect(here).toBeDisabled();
    await resize(desktop, 390, 760);
    await audit("phone-agents");
    await resize(desktop, 1100, 760);

    await button(page, "Put on PATH").click();
    await expect(item(page, "The vibe command")).toContainText(`Add ${world.home.file(".local/bin")} to your PATH.`);
    expect(readlinkSync(world.home.file(".local/bin/vibe"))).toBe(world.data.file("bin/vibe"));
    await button(page, "Check everything").click();
    const findings = page.getByRole("list", { name: "Findings" });
    await expect(findings.getByRole("listitem").filter({ hasText: "Rook" }).first()).toContainText("No licence");
    await expect(item(page, "Doctor")).toContainText("Found 1 problem.");
    await findings.scrollIntoViewIfNeeded();
    await audit("doctor");
    expect(problems).toEqual([]);
  });

  test("profiles are added, edited and removed, and a stored key has one copy", { timeout: 300_000 }, async () => {
    const key = "dummy-key-0123456789";
    const world = createWorld();
    const desktop = await openWindow(world);
    const { page } = desktop;
    const { audit, problems } = auditor(desktop);
    const saved = () => JSON.parse(world.data.read("profiles.json")).profiles;
    const config = () => JSON.parse(world.data.read("config.json"));
    const refuses = async (words: string) => {
      await button(page, "Save profile").click();
      await expect(page.getByRole("dialog", { name: "Error" })).toContainText(words);
      await button(page.getByRole("dialog", { name: "Error" }), "Dismiss").click();
    };
    await page.getByRole("link", { name: "Settings" }).click();
    await page.getByRole("tab", { name: "Profiles" }).click();

    await button(page, "Add a profile").click();
    await field(page, "Name").fill("Work");
    await choose(page, "Key source", "Stored by Vibe");
    await page.getByLabel("Key", { exact: true }).fill(key);
    await field(page, "Base URL").fill("gateway");
    await refuses("Give the base URL in full");
    await field(page, "Base URL").fill("http://127.0.0.1:9/v1");
    await button(page, "Add a variable").click();
    await page.keyboard.type("REGION=a=b");
    await audit("profile-form");
    await button(page, "Save profile").click();
    await button(page, "Edit work").click();
    await expect(page.getByLabel("Key", { exact: true })).toHaveValue("");
    await field(page, "Model").fill("large");
    await button(page, "Save profile").click();
    await button(item(page, "work"), "Make default").click();
    await expect(item(page, "work").getByRole("heading")).toContainText("Default");
    const work = { name: "work", base_url: "http://127.0.0.1:9/v1", model: "large", env: { REGION: "a=b" } };
    expect([saved(), config().profile]).toEqual([[{ ...work, key: { source: "stored" } }], "work"]);
    expect(statSync(world.data.file("keys/work")).mode & 0o777).toBe(0o600);
    expect(await page.content()).not.toContain(key);
    const copies = await world.spawn("grep", ["-rl", key, world.data.path, world.home.path, world.project.path]).ended;
    expect(copies.stdout.trim()).toBe(world.data.file("keys/work"));

    await button(page, "Add a profile").click();
    await field(page, "Name").fill("work");
    await refuses("already a profile");
    await field(page, "Name").fill("home");
    await choose(page, "Agent", "Claude Code");
    await choose(page, "Key source", "From a variable");
    await field(page, "Key variable").fill("HOME_KEY");
    await button(page, "Save profile").click();
    await expect(item(page, "home")).toContainText("Claude Code · Key in $HOME_KEY");
    await audit("profiles");
    await button(page, "Edit home").click();
    await choose(page, "Key source", "From a command");
    await field(page, "Key command").fill("echo dummy");
    await button(page, "Save profile").click();

    await button(page, "Edit work").click();
    await choose(page, "Key source", "No key");
    await button(page, "Save profile").click();
    await expect(page.getByRole("alertdialog")).toContainText("Delete the stored key of work?");
    await button(page, "Go back").click();
    await button(page, "Cancel").click();
    expect(world.data.read("keys/work")).toBe(key);

    await button(page, "Remove work").click();
    await button(page, "Remove").click();
    await expect(item(page, "work")).toHaveCount(0);
    expect(saved()).toEqual([{ name: "home", agent: "claude", key: { source: "command", command: "echo dummy" } }]);
    expect(world.data.has("keys/work")).toBe(false);

    await page.getByRole("tab", { name: "All your projects" }).click();
    await field(page, "Terminal").fill("kitty");
    await button(page, "Save").click();
    await expect.poll(config).toEqual({ agent: "scripted", terminal: "kitty" });
    expect(problems).toEqual([]);
  });
});
