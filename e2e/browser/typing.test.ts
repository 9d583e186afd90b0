import { readFileSync } from "node:fs";
import { test } from "vitest";
import { WHY_NO_CHROMIUM } from "../server/chromium.ts";
import { serve } from "../server/serve.ts";
import { holdAnswer, picture, slowDown, visit } from "../server/visit.ts";
import { PACKAGE_ROOT } from "../support/paths.ts";
import { suite } from "../support/suite.ts";
import { shellTurns } from "../support/user.ts";
import { createWorld } from "../support/world.ts";
import { button, expect, field, region, showRun } from "../window/window.ts";

const IMAGES = ["tray.png", "icon.png"].map((name) => ({
  name,
  mimeType: "image/png",
  buffer: readFileSync(`${PACKAGE_ROOT}/resources/icons/${name}`),
}));

suite("what is typed, with a slow CPU and a slow server", WHY_NO_CHROMIUM, () => {
  test("each tab has its own new task, and what is added during a save or a send stays", async () => {
    const world = createWorld({ files: { "src/cart.js": "", "src/sample.js": "" } });
    const server = await serve(world);
    const page = await visit(world, server.link, { permissions: ["clipboard-read", "clipboard-write"] });
    await field(page, "Task").fill("In the first tab");
    const other = await page.context().newPage();
    await other.goto(server.url);
    await field(other, "Task").fill("In the second tab");
    await page.reload();
    await expect(field(page, "Task")).toHaveValue("In the first tab");
    await other.close();
    await slowDown(page);
    const attach = (file: object) => page.locator("input[type=file]").setInputFiles(file);
    const images = page.locator(".attached img");

    await attach({ ...IMAGES[0], buffer: IMAGES[0].buffer.subarray(0, 20) });
    await expect(page.getByRole("dialog", { name: "Error" })).toContainText("tray.png is damaged");
    await field(page, "Tokens limit").fill("500k");
    await field(page, "Cost limit").fill("2,50");
    await field(page, "Minutes limit").fill("soon");
    await button(page, "Start").click();
    const error = page.getByRole("dialog", { name: "Error" });
    await expect(error).toHaveText(/^Minutes: Give a number above 0/);
    const [errorBox, screenBox] = await Promise.all([error.boundingBox(), page.getByRole("main").boundingBox()]);
    expect(errorBox.y + errorBox.height).toBeLessThanOrEqual(screenBox.y);
    await picture(page, "error");
    await field(page, "Minutes limit").fill("");

    const creating = await holdAnswer(page, /\/runs$/);
    await button(page, "Start").click();
    await creating.reached;
    await expect(error).toHaveCount(0);
    await field(page, "Task").press("End");
    await page.keyboard.type("Next");
    await attach(IMAGES[0]);
    await expect(images).toHaveCount(1);
    creating.release();
    await expect(button(page, "Merge")).toBeVisible();
    expect(world.log().state).toMatchObject({
      prompt: "In the first tab",
      images: [],
      settings: { budget: { tokens: 500_000, cost: 2.5 } },
    });

    // An image alone, and then a paste of text with an image while that is on its way.
    // Until the image is read the box is empty, and yet its Ctrl+Enter must not merge.
    await expect(button(page, "Merge")).toBeEnabled();
    const decoding = await page.evaluateHandle(() => {
      const { promise, resolve } = Promise.withResolvers<void>();
      const decode = createImageBitmap;
      Object.assign(window, { createImageBitmap: (file: Blob) => promise.then(() => decode(file)) });
      return { release: resolve };
    });
    await attach(IMAGES[0]);
    await field(page, "Follow-up").press("Control+Enter");
    await decoding.evaluate(({ release }) => release());
    const sending = await holdAnswer(page, /\/send$/);
    const request = page.waitForRequest(/\/send$/);
    await button(page, "Send follow-up").click();
    await sending.reached;
    expect((await request).postDataJSON()).not.toHaveProperty("comments");
    await page.evaluate(
      async (bytes) => {
        const parts = {
          "text/plain": new Blob(["pasted"], { type: "text/plain" }),
          "image/png": new Blob([new Uint8Array(bytes)], { type: "image/png" }),
        };
        await navigator.clipboard.write([new ClipboardItem(parts)]);
      },
      [...IMAGES[1].buffer],
    );
    await field(page, "Follow-up").press("Control+v");
    await expect(images).toHaveCount(2);
    sending.release();
    await expect(images).toHaveCount(1);
    await expect(field(page, "Follow-up")).toHaveValue("pasted");

    // Enter comes before the list for these letters does.
    await field(page, "Follow-up").fill("See @s");
    await expect(page.getByRole("option").first()).toHaveText(/sample/);
    const listing = await holdAnswer(page, /\/files\?.*query=cart/);
    await field(page, "Follow-up").fill("See @cart");
    await listing.reached;
    await page.keyboard.press("Enter");
    await expect(field(page, "Follow-up")).toHaveValue("See @src/cart.js ");
    listing.release();
    await field(page, "Follow-up").fill("thanks @sam");
    await page.keyboard.press("Enter");
    await world.log().event("message_queued", { text: "thanks @sam" });
    await expect(field(page, "Follow-up")).toHaveValue("");
    await expect(page.getByRole("option")).toHaveCount(0);

    await page.getByRole("link", { name: "New task" }).click();
    await expect(field(page, "Task")).toHaveValue("Next");
    await expect(images).toHaveCount(1);
    const third = await page.context().newPage();
    await third.goto(`${server.url}#/new`);
    await expect(field(third, "Task")).toHaveValue("In the second tab");
  });

  test("an old edit of a draft or of Settings is marked, never overwrites a newer one unasked, and outlasts a start", async () => {
    const world = createWorld({ user: { budget: { cost: 1 } }, config: { shell: "bash" } });
    const server = await serve(world);
    await server.client.call("create", { prompt: "As saved", draft: true });
    const page = await visit(world, server.link);
    await showRun(page, "1a");
    await slowDown(page);

    await field(page, "Task").fill("Mine");
    await expect(page.getByRole("navigation")).toContainText("unsaved edit");
    await server.client.call("edit", { run: "1a", prompt: "Theirs", permissions: "ask" });
    await expect(page.getByRole("alert")).toContainText("prompt: Theirs");
    await expect(button(page, "Start")).toBeDisabled();
    await picture(page, "draft-clash");
    await button(page, "Keep my edit").click();
    const saving = await holdAnswer(page, /\/edit$/);
    await button(page, "Save draft").click();
    await saving.reached;
    await field(page, "Task").fill("Mine, and more");
    saving.release();
    await expect(button(page, "Save draft")).toBeEnabled();
    expect(world.log().state).toMatchObject({ prompt: "Mine", settings: { permissions: "ask" } });
    await server.client.call("start", { run: "1a" });
    await expect(button(page, "Merge")).toBeEnabled();
    await picture(page, "draft-started");
    await button(page, "Use it as a follow-up").click();
    await expect(field(page, "Follow-up")).toHaveValue("Mine, and more");
    await server.client.call("approve", { run: "1a", approval: world.log().state.approvals[0].id });
    await expect(page.getByRole("alert")).toContainText("The run ended before you sent this.Mine, and more");

    await page.getByRole("link", { name: "Settings" }).click();
    await field(page, "Shell").fill("/bin/sh");
    await field(page, "Cost limit").fill("5");
    await expect(page.getByRole("tab", { name: "This project Unsaved" })).toBeVisible();
    world.project.write({ ".vibe/config.json": { shell: "dash", setup: ["true"] } });
    await button(page, "Save").click();
    await expect(page.getByRole("alert")).toContainText("shell: dash");
    await picture(page, "settings-clash");
    await button(page, "Use the newer version").click();
    await button(page, "Save").click();
    await expect(page.getByRole("dialog", { name: "Done" })).toContainText("part of it has no effect");
    await expect(page.getByRole("alert")).toContainText("can't raise your limit of 1");
    expect(JSON.parse(world.project.read(".vibe/config.json"))).toEqual({
      shell: "dash",
      setup: ["true"],
      budget: { cost: 5 },
    });
  });

  test("comments from two tabs all go with a follow-up from a paused run, and an emptied commit message merges nothing", async () => {
    const world = createWorld({ script: shellTurns("printf 'one\\ntwo\\n' > a.txt; echo x > keep.txt", "rm a.txt") });
    const server = await serve(world);
    await server.client.call("create", { prompt: "Write" });
    const page = await visit(world, server.link);
    await showRun(page, "1a");
    const other = await page.context().newPage();
    await other.goto(page.url());
    await slowDown(page);
    for (const [tab, line] of [
      [other, 1],
      [page, 2],
    ] as const) {
      await button(tab, `Comment on line ${line}`).first().click();
      await field(tab, "Comment").fill(`About line ${line}`);
      await button(tab, "Done").click();
    }
    await expect(button(other, "Delete comment")).toHaveCount(2);
    await other.close();

    await server.client.call("send", { run: "1a", text: "Remove it" });
    await expect(region(page, "Comments on other files")).toContainText(
      /a\.txt:1.*About line 1.*a\.txt:2.*About line 2/,
    );
    await server.client.call("reject", { run: "1a", approval: (await world.log().gate(2)).approval });
    await expect(region(page, "Waiting for your changes")).toBeVisible();
    await picture(page, "stray-comments");
    await button(page, "Send follow-up").click();
    await world.log().gate(3);
    expect(world.agent.prompts[2]).toBe("a.txt:1\n> one\nAbout line 1\n\na.txt:2\n> two\nAbout line 2");
    await expect(button(page, "Delete comment")).toHaveCount(0);

    // An edit that is made in an editor while Rewind is open.
    await button(page, "More actions").click();
    await page.getByRole("menuitem", { name: "Rewind" }).click();
    await page.getByRole("radio").last().check();
    world.worktree().write({ "mine.txt": "By hand\n" });
    await page.evaluate(() => dispatchEvent(new Event("focus")));
    await expect(page.getByRole("dialog")).toContainText("takes away your own edits to mine.txt");
    await button(page, "Leave as it is").click();
    world.worktree().git("clean", "--force");

    await button(page, "Commit message").click();
    await field(page, "Commit message").fill("Typed");
    await page.reload();
    await field(page, "Commit message").fill("");
    await expect(button(page, "Merge")).toBeEnabled();
    await page.keyboard.press("Control+Enter");
    await page.keyboard.type("Typed again");
    await button(page, "Merge").click();
    await world.log().status("done");
    expect(world.project.git("log", "-1", "--format=%s")).toBe("Typed again");
  });
});
