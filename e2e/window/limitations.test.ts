import { test } from "vitest";
import { whyNoDesktop } from "../support/desktop.ts";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";
import { auditor } from "./auditor.ts";
import { button, expect, openWindow, showRun } from "./window.ts";

suite("which agent does what, in the window", whyNoDesktop(), () => {
  test("New task and Agents say what an agent can't do", async () => {
    const world = createWorld({ user: { agent: "pi" } });
    world.addAgent("pi", {});
    const desktop = await openWindow(world);
    const { page } = desktop;
    const { audit, problems } = auditor(desktop);
    const note = page.getByRole("note", { name: "Limitations of Pi" });

    await expect(note).toContainText("Pi never asks permission");
    await audit("task-limitations");

    await page.getByRole("link", { name: "Agents" }).click();
    await expect(page.getByRole("listitem", { name: "Pi", exact: true })).toContainText("Pi never asks permission");
    await audit("agents-limitations");
    expect(problems).toEqual([]);
  });

  test("an error names no command, and offers its remedy as a button", async () => {
    const world = createWorld({ user: { agent: "codex" } });
    await world.vibe("add", "Work");
    const desktop = await openWindow(world);
    const { page } = desktop;
    const { audit, problems } = auditor(desktop);
    await showRun(page, "1a");

    await button(page, "Start").click();

    await expect(page.getByLabel("Error")).toContainText("Codex is not installed");
    await expect(page.getByLabel("Error")).not.toContainText("vibe ");
    await audit("error-remedy");
    await button(page.getByLabel("Error"), "Install it").click();
    await expect(page.getByRole("listitem", { name: "Codex", exact: true })).toBeVisible();
    await expect(page.getByLabel("Error")).toBeHidden();
    expect(problems).toEqual([]);
  });

  test("a reviewer's request names the reviewer", async () => {
    const turns = [[{ say: "A spec." }], [{ say: "A plan." }], [{ write: "a.txt", text: "a" }]];
    const world = createWorld({ script: { turns } });
    world.addAgent("critic", { turns: [[{ run: "true", ask: true }]] }, { name: "Critic" });
    world.start("run", "Work", "--workflow", "full", "--gates", "merge", "--reviewer", "critic");
    const { page } = await openWindow(world);
    await world.log().permission();

    await showRun(page, "1a");

    await expect(page.getByText("wants to run a command")).toHaveText("Critic wants to run a command");
    expect((await world.vibe("show", "1a")).stdout).toContain("The reviewer wants to run");
  });
});
