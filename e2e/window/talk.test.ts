import { test } from "vitest";
import { whyNoDesktop } from "../support/desktop.ts";
import { installRealAgent, whyNoRealAgent } from "../support/real-agents.ts";
import { ScriptedAgent, type Step } from "../support/scripted-agent.ts";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";
import { auditor } from "./auditor.ts";
import { button, choose, expect, field, openWindow, region, startTask } from "./window.ts";

const PICTURE = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==";
const TAX = Array.from(
  { length: 120 },
  (_, index) => `export const rate${index + 1} = Math.round(${index + 1} * 0.2);\n`,
).join("");
const OFFERS = {
  forks: true,
  models: ["small", "large"],
  options: { effort: ["low", "high"], fast: ["off", "on"] },
  commands: [
    { name: "compact", description: "Summarize the conversation so far", input: { hint: "what to keep" } },
    { name: "review", description: "Review the change" },
  ],
};

const update = (fields: object): Step => ({ update: fields });
const call = (toolCallId: string, title: string, more: object): Step =>
  update({ sessionUpdate: "tool_call", toolCallId, title, status: "completed", ...more });

suite("talking to the agent, in the window", whyNoDesktop(), () => {
  test("the model is named under the follow-up only if it is more than the agent's default", async () => {
    const world = createWorld({ script: { models: ["default", "large"], turns: [[{ write: "a.txt", text: "a" }]] } });
    const { page } = await openWindow(world);
    await startTask(page, "Write a file");
    await expect(button(page, "Merge")).toBeVisible();
    const controls = page.getByRole("button", { name: "Model and permissions" });
    await expect(controls).toHaveText("scripted");

    await world.user.call("set", { run: "1a", model: "large" });

    await expect(controls).toHaveText(/^scripted · large$/i);
  });

  test("a question is answered, its place opened, and then built with the user's edits and carried on", async () => {
    const replies = [
      {
        to: "Where is tax rounded?",
        steps: [{ say: "In `src/tax.ts:80`, once for each rate. Nothing else rounds it." }],
      },
      { to: "Now build it", steps: [{ write: "built.txt", text: "built\n" }] },
    ];
    const world = createWorld({ files: { "src/tax.ts": TAX }, script: { ...OFFERS, replies } });
    world.project.write({ "notes.txt": "mine\n" });
    const desktop = await openWindow(world);
    const { page } = desktop;
    const { audit, problems } = auditor(desktop);

    await button(page, "See the agent's models and options").click();
    await choose(page, "Effort", "High effort");
    await choose(page, "fast", "fast: On");
    await field(page, "Task").fill("Where is tax rounded?");
    await audit("talk-new-task");
    await button(page, "Ask").click();
    await expect(page.getByRole("navigation")).toContainText("Answered");
    await audit("talk-answered");

    await button(page, "src/tax.ts:80").click();
    await expect(page.locator(".file-line[aria-current]")).toContainText("rate80");
    await expect(page.locator(".file-line[aria-current]")).toBeInViewport();
    await audit("talk-file");
    await page.keyboard.press("Escape");

    await button(page, "Now build it").click();
    await button(page, "Bring them").click();
    await expect(region(page, "Timeline")).toContainText("forked the conversation of 1a");
    await expect(page.getByRole("link", { name: "Carries on 1a" })).toBeVisible();
    await page.locator('[data-action="approve"]:not([aria-disabled="true"])').click();
    await expect(region(page, "Merged into main")).toBeVisible();
    expect(world.project.git("show", "--format=", "--name-only")).toBe("built.txt\nnotes.txt");
    expect(world.log("2a").state.settings).toMatchObject({ effort: "high", options: { fast: "on" } });
    await field(page, "Next task").fill("Add a test");
    await audit("talk-carry-on");
    await page.keyboard.press("Enter");
    await expect(page.getByRole("link", { name: "Carries on 2a" })).toBeVisible();

    await page.getByRole("link", { name: "New task" }).click();
    await expect(page.getByRole("combobox", { name: "Effort" })).toHaveText("High effort");
    expect(problems).toEqual([]);
  });

  test("a turn is watched, steered, given a prefix and stopped, and a command is sent", async () => {
    const _meta = { parentToolCallId: "explore" };
    const turn: Step[] = [
      update({ sessionUpdate: "usage_update", used: 62_000, size: 200_000 }),
      call("explore", "Explored the cart", { status: "in_progress", kind: "think" }),
      call("one", "Read src/cart.ts", { _meta, kind: "read" }),
      call("two", "Read src/tax.ts", { _meta, kind: "read" }),
      update({ sessionUpdate: "tool_call_update", toolCallId: "explore", status: "completed" }),
      call("shot", "Took a picture", {
        content: [{ type: "content", content: { type: "image", mimeType: "image/png", data: PICTURE } }],
      }),
      {
        tool: "npm test -- cart",
        kind: "execute",
        input: { command: "npm test -- cart", description: "See what the cart does now" },
        ask: true,
      },
      call("test", "npm test", {
        status: "in_progress",
        kind: "execute",
        rawInput: { command: "npm test" },
        _meta: { terminal_output_delta: { data: "cart.test.ts (6 tests)\ntax.test.ts (3 tests)\n" } },
      }),
      { wait: "working" },
    ];
    const world = createWorld({ script: { ...OFFERS, steering: "injected", turns: [turn] } });
    const desktop = await openWindow(world);
    const { page } = desktop;
    const { audit, problems } = auditor(desktop);
    const timeline = region(page, "Timeline");
    const box = field(page, "Follow-up");
    await startTask(page, "Show delivery cost in the cart");

    await expect(page.getByText("It says: See what the cart does now")).toBeVisible();
    await audit("talk-permission");
    await button(page, "Allow similar…").click();
    await expect(field(page, "Prefix")).toHaveValue("npm test");
    await audit("talk-prefix");
    await page.keyboard.press("Enter");

    await expect(timeline).toContainText("tax.test.ts (3 tests)");
    await expect(timeline.getByRole("img", { name: "Image 1" })).toBeVisible();
    await expect(page.getByText("31% of context")).toBeVisible();
    await expect(timeline).not.toContainText("Read src/cart.ts");
    await timeline.getByRole("button", { name: "Explored the cart, in a subagent · 2 calls" }).click();
    await expect(timeline).toContainText("Read src/cart.ts");

    await box.fill("Update the README too");
    await box.press("Enter");
    await expect(box).toHaveValue("");
    await box.fill("STOP, not Redux");
    await audit("talk-working");
    await box.press("Alt+Enter");
    await expect(timeline).toContainText("Sent during the turn");
    await button(page, "Withdraw this message").click();
    await expect(page.getByRole("list", { name: "Queued messages" })).toBeHidden();
    await box.press("Escape");
    await expect(region(page, "Stopped by you")).toBeVisible();

    await box.fill("/");
    await expect(page.getByRole("option")).toHaveCount(2);
    await audit("talk-commands");
    await box.press("Enter");
    await expect(box).toHaveValue("/compact ");
    await box.press("Enter");
    await expect.poll(() => world.agent.prompts[1]).toBe("/compact");
    expect(world.agent.received("start")).toHaveLength(1);

    await page.locator('[data-action="controls"]').click();
    await choose(page.getByRole("dialog"), "Model", "large");
    await audit("talk-controls");
    await button(page, "Save").click();
    await choose(page, "Permissions", "Allow everything");
    await expect.poll(() => world.log().state.settings).toMatchObject({ model: "large", permissions: "all" });
    expect(problems).toEqual([]);
  });

  test("an agent is added by its command, and one of its own sessions is carried on", async () => {
    const world = createWorld();
    const sessions = [
      {
        sessionId: "own",
        cwd: world.project.path,
        title: "Speed up the product list",
        updatedAt: new Date().toISOString(),
      },
    ];
    const { acp } = new ScriptedAgent(world.folder("goose").path, { ...OFFERS, sessions });
    const desktop = await openWindow(world);
    const { page } = desktop;
    const { audit, problems } = auditor(desktop);

    await page.getByRole("link", { name: "Agents" }).click();
    await button(page, "Add an agent").click();
    await field(page, "Name").fill("Goose");
    await field(page, "Command").fill([acp.command, ...acp.args].join(" "));
    await audit("talk-add-agent");
    await button(page, "Try and add").click();
    await expect(page.getByRole("listitem", { name: "Goose" })).toContainText(
      /Forks its conversation.*low, high.*\/compact \/review/,
    );
    await audit("talk-offer");

    await page.getByRole("link", { name: "New task" }).click();
    await button(page, "A session from the agent's own CLI").click();
    await expect(page.getByRole("dialog")).toContainText("scripted doesn't list its sessions");
    await audit("talk-sessions");
    await page.getByRole("option", { name: "Speed up the product list" }).click();
    await expect(page.getByRole("combobox", { name: "Agent", exact: true })).toHaveText("Goose");
    await field(page, "Task").fill("Finish it");
    await button(page, "Start").click();
    await expect(region(page, "Timeline")).toContainText("forked the conversation of your own session");
    expect(problems).toEqual([]);
  });
});

suite("the real Claude Code's question, in the window", whyNoDesktop() ?? whyNoRealAgent("claude"), () => {
  test("is answered there, and the answer reaches the model", async () => {
    const world = createWorld({ user: { agent: "claude" } });
    const model = await installRealAgent(world, "claude");
    const options = [
      { label: "The lowest rate", description: '"From 3.90", corrected at checkout' },
      { label: "A postcode field", description: "Exact, but one more step" },
    ];
    const questions = [
      { question: "What should a guest with no address see?", header: "Guests", multiSelect: false, options },
    ];
    model.follow([
      { text: "One thing is open.", tool: { name: "AskUserQuestion", input: { questions } } },
      { text: "A postcode it is." },
    ]);
    const desktop = await openWindow(world);
    const { page } = desktop;
    const { audit, problems } = auditor(desktop);
    await startTask(page, "Show delivery cost in the cart");

    await page.getByRole("radio", { name: "A postcode field" }).check();
    await audit("talk-question");
    await page.locator('[data-action="answer"]').click();

    await expect(region(page, "Timeline")).toContainText("A postcode it is.");
    expect(model.requests.at(-1)!.conversation).toMatch(/tool_result.*A postcode field/);
    expect(problems).toEqual([]);
  });
});
