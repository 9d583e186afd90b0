import { test } from "vitest";
import { WHY_NO_CHROMIUM } from "../server/chromium.ts";
import { serve } from "../server/serve.ts";
import { holdAnswer, picture, visit } from "../server/visit.ts";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";
import { button, expect, region, showRun } from "../window/window.ts";

suite("long lists", WHY_NO_CHROMIUM, () => {
  test("the diff opens at its first file, jumps to any, folds a lockfile and loads a failed file again", async () => {
    const many = "for n in $(seq 10 39); do seq $n > file$n.txt; done; seq 500 > package-lock.json; seq 300000";
    const turn = [
      { shell: "seq 200 > middle.txt; echo z > z1.txt; echo z > z2.txt" },
      { say: "Half." },
      { wait: "more" },
      { run: many },
    ];
    const world = createWorld({ script: { turns: [turn] } });
    const server = await serve(world);
    await server.client.call("create", { prompt: "Edit src/__init__.py" });
    await world.agent.reached("more");
    const page = await visit(world, server.link, { permissions: ["clipboard-read", "clipboard-write"] });
    await page.route(/file-diff.*file10/, (route) => route.abort(), { times: 1 });
    await showRun(page, "1a");
    const diff = region(page, "Diff of the run");
    const top = diff.locator(".stuck");
    await expect(top).toContainText("middle.txt");
    await expect(region(page, "Timeline")).toContainText("Edit src/__init__.py");

    world.agent.signal("more");
    await expect(top).toContainText("file10.txt");
    await button(diff, "Try again").click();
    await expect(diff.locator(".diff-line").first()).toHaveText("1+1");

    for (const name of ["z1.txt", "file38.txt", "z2.txt"]) {
      await button(page, "Jump to a file").click();
      await page.getByRole("combobox", { name: "Jump to a file" }).fill(name);
      await page.keyboard.press("Enter");
      await expect(top).toContainText(name);
      await expect(diff.locator(".loading")).toHaveCount(0);
      await expect(top).toContainText(name);
    }
    await diff.hover();
    await page.mouse.wheel(0, -250);
    await expect(diff.getByRole("button", { name: /package-lock.json.*Generated/ })).toHaveAttribute(
      "aria-expanded",
      "false",
    );

    await region(page, "Timeline")
      .getByRole("button", { name: /^for n in/ })
      .click();
    await expect(page.getByRole("button", { name: /^Load more/ })).toBeVisible();
    await picture(page, "long-diff");
    await button(page, "Copy output").click();
    await expect(page.getByRole("dialog", { name: "Done" })).toBeVisible();
    expect(await page.evaluate("navigator.clipboard.readText().then((text) => text.trim().split('\\n').length)")).toBe(
      300_000,
    );
  });

  test("search finds the end of a long prompt and opens it, and the list stays where it is scrolled to", async () => {
    const world = createWorld();
    const server = await serve(world);
    const draft = (prompt: string) => server.client.call("create", { prompt, draft: true });
    await draft(`Café\n${"filler ".repeat(12_000)}kestrel`);
    for (let number = 2; number <= 11; number += 1) await draft(`Draft ${number}`);
    const page = await visit(world, server.link, { viewport: { width: 1200, height: 480 } });

    await page.getByRole("searchbox", { name: "Search runs" }).fill("cafe kestrel");
    await expect(page.getByRole("heading", { name: "Drafts 1", exact: true })).toBeVisible();
    await page.keyboard.press("Enter");
    await expect(page.getByRole("heading", { name: "Draft 1a" })).toBeVisible();
    await page.getByRole("searchbox", { name: "Search runs" }).press("Escape");
    await page.keyboard.press("Control+k");
    await page.getByRole("combobox", { name: "Command palette" }).fill("1a");
    await expect(page.getByRole("option")).toHaveText([/^1a/, /^11a/]);
    await page.keyboard.press("Escape");

    await region(page, "Runs").press("Home");
    await draft("One more");
    await expect(page.getByRole("link", { name: "One more" })).toBeInViewport();
    expect(await region(page, "Runs").evaluate((list) => list.scrollTop)).toBe(0);
  });

  test("a form that loads late leaves the focus in a search that was begun meanwhile", async () => {
    const world = createWorld();
    const page = await visit(world, (await serve(world)).link);
    const prompt = page.getByRole("main").getByRole("textbox").first();
    await expect(prompt).toBeFocused();
    const project = await holdAnswer(page, /\/project$/);
    // The page's first such call is to connect, and the second is the form's.
    await page.route(/\/project$/, (route) => route.continue(), { times: 1 });
    await page.reload();
    const search = page.getByRole("searchbox", { name: "Search runs" });

    await search.fill("kes");
    project.release();

    await expect(prompt).toBeVisible();
    await expect(search).toBeFocused();
  });
});
