import type { Page } from "@playwright/test";
import { appendFileSync } from "node:fs";
import { test } from "vitest";
import type { NewEvent } from "../../engine/contract/events.ts";
import { whyNoDesktop } from "../support/desktop.ts";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";
import { button, expect, field, openWindow, region, showRun, startTask } from "./window.ts";

const MOST_ELEMENTS = 2500;

const elementsIn = (page: Page) => page.evaluate(() => document.querySelectorAll("*").length);

/** 20,000 paragraphs with a tool call after each, then one unbroken reply of 40,000 chunks. */
function* longConversation(): Generator<NewEvent> {
  for (let step = 1; step <= 20_000; step++) {
    const call = `c${1000 + step}`;
    yield { type: "agent_text", text: `Step **${step}** of a long job.\n\n` };
    yield {
      type: "tool_called",
      call,
      tool: "Read",
      title: `Read file ${step}`,
      tool_kind: "read",
      input: { text: "x".repeat(2000) },
      paths: [],
    };
    yield { type: "tool_returned", call, is_error: false, preview: "", output_chars: 0, output_file: "" };
  }
  for (let chunk = 1; chunk < 40_000; chunk++) yield { type: "agent_text", text: `chunk ${chunk} ` };
  yield { type: "agent_text", text: "The very end." };
}

suite("the window at scale", whyNoDesktop(), () => {
  test("a run of 100,000 events opens at its end, draws only what is visible, and stays small", async () => {
    const world = createWorld();
    await world.vibe("run", "A long job", "--no-wait");
    const { seq, updated_at: at } = world.log().state;
    const lines = [...longConversation()].map((event, index) =>
      JSON.stringify({ schema: 1, seq: seq + index + 1, at, event: { ...event, run: "1a" } }),
    );
    expect(lines).toHaveLength(100_000);
    appendFileSync(world.log().file("events.jsonl"), `${lines.join("\n")}\n`);

    const { page } = await openWindow(world);
    await showRun(page, "1a");
    const timeline = region(page, "Timeline");
    await expect(timeline.getByText("The very end.")).toBeInViewport({ timeout: 60_000 });
    expect(await elementsIn(page)).toBeLessThan(MOST_ELEMENTS);
    expect((await timeline.textContent())!.length).toBeLessThan(100_000);

    await timeline.hover();
    await page.mouse.wheel(0, -30_000);
    await expect(button(page, "Jump to latest")).toBeVisible();
    await expect(timeline.getByText("The very end.")).toHaveCount(0);
    await timeline.press("Home");
    await expect(timeline.getByText("A long job", { exact: true })).toBeInViewport();
    await button(timeline, "Read file 1").click();
    await expect(region(page, "Input")).toContainText("xxxx");
    expect(await elementsIn(page)).toBeLessThan(MOST_ELEMENTS);
    await button(page, "Jump to latest").click();
    await expect(timeline.getByText("The very end.")).toBeInViewport();

    // The log is over 55 MB, so a window that kept its events would be past this.
    const devtools = await page.context().newCDPSession(page);
    await devtools.send("HeapProfiler.collectGarbage");
    expect((await devtools.send("Runtime.getHeapUsage")).usedSize).toBeLessThan(50e6);
  });

  test("a diff of 500 files draws only what is visible, and any file can be reached", async () => {
    const names = Array.from({ length: 500 }, (_, index) => `file${String(index + 1).padStart(3, "0")}`);
    const textOf = (name: string) =>
      Array.from({ length: 100 }, (_, line) => `const ${name} = ${line + 1};\n`).join("");
    const files = Object.fromEntries(names.map((name) => [`${name}.js`, textOf(name)]));
    // Every tenth line, so that each file is many hunks, and far taller than its counts suggest.
    const shell = "perl -pi -e 's/5;/5 + 1;/' file*.js";
    const { page } = await openWindow(createWorld({ files, script: { turns: [[{ shell }]] } }));
    await startTask(page, "Edit many files");
    const diff = region(page, "Diff of the run");
    await expect(page.getByText("0 of 500 viewed")).toBeVisible();
    await expect(diff.getByText("const file001 = 2;")).toBeInViewport();
    expect(await elementsIn(page)).toBeLessThan(MOST_ELEMENTS);

    await page.keyboard.press("ControlOrMeta+p");
    await page.getByRole("combobox", { name: "Jump to a file" }).fill("437");
    await page.keyboard.press("Enter");
    await expect(diff.getByText("const file437 = 2;")).toBeInViewport();
    // The files above it load too, and must not push it away.
    await expect(diff.getByText("Loading…")).toHaveCount(0);
    await expect(diff.getByText("const file437 = 2;")).toBeInViewport();
    await page.getByRole("checkbox", { name: "Viewed file437.js" }).check();
    await expect(diff.getByText("const file438 = 2;")).toBeInViewport();
    expect(await elementsIn(page)).toBeLessThan(MOST_ELEMENTS);
  });

  test("the timeline follows the end, except while the user has scrolled up", async () => {
    const paragraphs = (name: string) => [
      { say: "A paragraph.\n\n", times: 300 },
      { say: `End of the ${name}.\n\n` },
      { wait: name },
    ];
    const world = createWorld({
      script: { turns: [[...paragraphs("first"), ...paragraphs("second"), ...paragraphs("third")]] },
    });
    const { page } = await openWindow(world);
    await startTask(page, "Talk");
    const timeline = region(page, "Timeline");
    await expect(timeline.getByText("End of the first.")).toBeInViewport();

    await timeline.press("Home");
    await expect.poll(() => timeline.evaluate((element) => element.scrollTop)).toBe(0);
    const height = await timeline.evaluate((element) => element.scrollHeight);
    world.agent.signal("first");
    await expect.poll(() => timeline.evaluate((element) => element.scrollHeight)).toBeGreaterThan(height);
    await expect(timeline.getByText("Talk", { exact: true })).toBeInViewport();

    await button(page, "Jump to latest").click();
    world.agent.signal("second");
    await expect(timeline.getByText("End of the third.")).toBeInViewport();
    await field(page, "Follow-up").fill("A tall message\n".repeat(10));
    await expect(timeline.getByText("End of the third.")).toBeInViewport();
  });
});
