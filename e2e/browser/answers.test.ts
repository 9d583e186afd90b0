import { test } from "vitest";
import { WHY_NO_CHROMIUM } from "../server/chromium.ts";
import { serve } from "../server/serve.ts";
import { holdAnswer, picture, slowDown, visit } from "../server/visit.ts";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";
import { button, expect, field, region, showRun } from "../window/window.ts";

const ask = (run: string) => ({ run, ask: true });

suite("answers, with a slow CPU and a slow server", WHY_NO_CHROMIUM, () => {
  test("no key or click answers what wasn't read, and each key does its own job", async () => {
    const long = `echo ${"padding ".repeat(175)}&& echo the-tail`;
    const world = createWorld({ script: { turns: [["ls", "echo second", "echo third", long, "echo last"].map(ask)] } });
    const server = await serve(world);
    await server.client.call("create", { prompt: "Ask a lot" });
    const page = await visit(world, server.link);
    await showRun(page, "1a");
    await slowDown(page);
    const allow = button(page, "Allow once");
    const answers = () =>
      world
        .log()
        .all("approval_resolved")
        .map(({ approved }) => approved);
    async function readable(command: string | RegExp) {
      await expect(region(page, "Command")).toHaveText(command);
      await expect(allow).toBeEnabled();
    }

    // A key and a click that come the instant that the next card appears.
    await readable("ls");
    await page.evaluate(() => {
      const observer = new MutationObserver(() => {
        if (!document.querySelector(".card")?.textContent?.includes("echo second")) return;
        observer.disconnect();
        requestAnimationFrame(() => {
          document.querySelector<HTMLElement>('[data-action="approve"]')!.click();
          document.body.dispatchEvent(
            new KeyboardEvent("keydown", { key: "Enter", code: "Enter", ctrlKey: true, bubbles: true }),
          );
        });
      });
      observer.observe(document.body, { childList: true, subtree: true });
    });
    await page.keyboard.press("Control+Enter");
    await readable("echo second");
    expect(answers()).toEqual([true]);

    // The second press of a follow-up's key, the instant that its box is empty.
    await field(page, "Follow-up").fill("really, do not");
    await field(page, "Follow-up").evaluate((box: HTMLTextAreaElement) => {
      const press = () =>
        box.dispatchEvent(
          new KeyboardEvent("keydown", { key: "Enter", code: "Enter", ctrlKey: true, bubbles: true, cancelable: true }),
        );
      const look = () => (box.value === "" ? press() : requestAnimationFrame(look));
      look();
    });
    await page.keyboard.press("Control+Enter");
    await page.keyboard.press("Control+Enter");
    await expect(field(page, "Follow-up")).toHaveValue("");
    await readable("echo second");
    expect([answers(), world.log().all("message_queued").length]).toEqual([[true], 1]);

    await field(page, "Follow-up").fill("still typing");
    await page.keyboard.press("Control+Shift+Enter");
    await readable("echo third");
    await expect(field(page, "Follow-up")).toHaveValue("still typing");

    await page.keyboard.press("Control+f");
    await page.keyboard.press("Control+Alt+Enter");
    await readable(/the-tail/);
    expect((await server.client.call("configuration", {})).allowed_commands).toEqual(["echo third"]);
    const sign = page.getByRole("button", { name: /^More below, ending in.*&& echo the-tail$/ });
    await expect(sign).toBeInViewport();
    await picture(page, "long-command");
    await region(page, "Command").press("End");
    await expect(sign).toHaveCount(0);

    // One answer is under way, so another to the same request is not sent.
    const held = await holdAnswer(page, /\/reject$/);
    await button(page, "Deny").dblclick();
    await held.reached;
    held.release();
    await readable("echo last");
    expect(answers()).toEqual([true, false, true, false]);
    await expect(page.getByRole("dialog", { name: "Error" })).toHaveCount(0);
  });

  test("a double click or a doubled key makes one draft, one race, one follow-up and one merge", async () => {
    const world = createWorld();
    const server = await serve(world);
    const page = await visit(world, server.link);
    await slowDown(page);
    /** Two clicks in one task, which no drawing can come between. */
    async function twice(name: string) {
      await expect(button(page, name)).toBeEnabled();
      await button(page, name).evaluate((element: HTMLElement) => [element.click(), element.click()]);
    }

    await field(page, "Task").fill("A draft");
    await twice("Save as draft");
    await expect(page.getByRole("heading", { name: "Draft 1a" })).toBeVisible();
    await button(page, "Start").dblclick();
    await field(page, "Follow-up").fill("Once");
    await twice("Send follow-up");
    await expect(field(page, "Follow-up")).toHaveValue("");

    await page.getByRole("link", { name: "New task" }).click();
    await field(page, "Task").fill("A race");
    await button(page, "Race another agent or model").click();
    await twice("Start 2 runs");
    await expect(button(page, "Merge 2b")).toBeEnabled();
    await expect(button(page, "Merge 2a")).toBeEnabled();
    await page.evaluate(() => {
      const [first, second] = document.querySelectorAll<HTMLElement>('[data-action="approve"]');
      for (const element of [second, second, first]) element.click();
    });

    await expect(region(page, "2b won the race")).toBeVisible();
    await expect(page.getByRole("dialog", { name: "Error" })).toHaveCount(0);
    expect((await server.client.call("list", {})).map(({ id }) => id)).toEqual(["1a", "2a", "2b"]);
    expect(world.log().all("message_queued", { kind: "follow_up" })).toHaveLength(1);
    expect(world.log("2a").all("approval_resolved")).toEqual([]);
  });
});
