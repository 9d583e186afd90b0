import { readFileSync } from "node:fs";
import { test } from "vitest";
import { whyNoDesktop } from "../support/desktop.ts";
import type { Step } from "../support/scripted-agent.ts";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";
import { auditor } from "./auditor.ts";
import { button, choose, expect, field, openWindow, region, resize, showRun, startTask } from "./window.ts";

const PLAN = "# Plan\n\n1. Add `limit.js`.\n2. Allow five attempts.";
const BUILD: Step[] = [{ write: "limit.js", text: "export const limit = 5;\n" }];

function verdict(answer: object): Step[] {
  return [{ say: `\`\`\`json\n${JSON.stringify(answer)}\n\`\`\`` }];
}

suite("workflows in the window", whyNoDesktop(), () => {
  test("edits to a plan survive a restart and a rewrite, and the build gets them", { timeout: 300_000 }, async () => {
    const turns = [[{ say: PLAN }], [{ say: "# Plan\n\nA second try." }], BUILD];
    const world = createWorld({ script: { turns } });
    const first = await openWindow(world);
    await choose(first.page, "Workflow", "Plan first");
    await expect(first.page.getByRole("checkbox", { name: "Plan" })).toBeChecked();
    await startTask(first.page, "Limit the attempts");
    await button(first.page, "Edit the plan").click();
    await expect(field(first.page, "The plan, in Markdown")).toHaveValue(PLAN);
    await field(first.page, "The plan, in Markdown").fill(`${PLAN}\n3. Log each ref`);
    await expect(button(first.page, "Approve my version")).toBeVisible();
    await first.stop();

    const desktop = await openWindow(world);
    const { page } = desktop;
    const { audit, problems } = auditor(desktop);
    await expect(field(page, "The plan, in Markdown")).toHaveValue(`${PLAN}\n3. Log each ref`);
    await audit("plan-editing");
    await button(page, "Request changes").click();
    await field(page, "Changes to request").fill("Think again.");
    await button(page, "Send to the agent").click();
    await expect(page.getByRole("tabpanel", { name: "Plan" })).toContainText("A second try.");
    await expect(button(page, "Approve")).toBeVisible();
    await audit("plan-rewritten");

    await button(page, "Use my version").click();
    await resize(desktop, 390, 760);
    await button(page, "Edit the plan").click();
    await page.keyboard.press("ControlOrMeta+End");
    await page.keyboard.type("usal.");
    await audit("phone-plan-editing");
    await button(page, "Approve my version").click();
    await world.log().gate();
    expect(world.agent.prompts[2]).toContain("3. Log each refusal.");
    expect(world.agent.prompts[2]).not.toContain("A second try.");
    expect(problems).toEqual([]);
  });

  test("a plan is shown once at its gate, and the diff takes its place at the next", async () => {
    const world = createWorld({ script: { turns: [[{ say: "First measure." }], BUILD] } });
    const desktop = await openWindow(world);
    const { page } = desktop;
    await resize(desktop, 1200, 760);
    await choose(page, "Workflow", "Plan first");
    await startTask(page, "Limit the attempts");
    await button(page, "Read the plan").click();

    await expect(region(page, "Timeline")).toContainText("The plan was written");
    await expect(page.getByText("First measure.")).toHaveCount(1);

    await button(page, "Approve").click();
    await expect(region(page, "Diff of the run")).toBeVisible();
    await expect(region(page, "Timeline")).toContainText("First measure.");
  });

  test("a review reads as one, and every finding has a place in the diff", { timeout: 300_000 }, async () => {
    const before = Array.from({ length: 30 }, (_, index) => `export const step${index + 1} = ${index + 1};\n`).join("");
    const builds = [5, 6, 7, 8].map((limit) => [{ write: "steps.js", text: `${before}const limit = ${limit};\n` }]);
    const world = createWorld({
      files: { "steps.js": before },
      user: { workflow: "full", gates: ["merge"], checks: ["true"] },
      script: { turns: [[{ say: "The spec" }], [{ say: PLAN }], ...builds] },
    });
    const objection = verdict({
      verdict: "request_changes",
      summary: "The limit is set, but nothing reads it.",
      findings: [
        { path: "steps.js", line: 31, text: "`limit` is never exported." },
        { path: "steps.js", line: 2, text: "This step ignores the limit." },
        { path: "README.md", text: "Mention the limit." },
        { text: "There is no test." },
      ],
    });
    const unreadable: Step[] = [{ say: "Looks fine to me." }];
    const meddling: Step[] = [{ shell: "echo meddled > notes.txt" }, ...objection];
    const turns = [unreadable, unreadable, objection, objection, objection, meddling];
    world.addAgent("critic", { turns }, { name: "Critic" });
    const desktop = await openWindow(world);
    const { page } = desktop;
    const { audit, problems } = auditor(desktop);
    await choose(page, "Reviewer", "Critic reviews");
    await startTask(page, "Limit the attempts");

    await world.log().event("paused", { code: "review_unreadable" });
    await expect(region(page, "The review was unreadable")).toBeVisible();
    await expect(region(page, "Timeline")).toContainText("it was asked for again");
    await audit("review-unreadable");
    await button(page, "Review again").click();
    await world.log().event("paused", { code: "review_failed" });
    await expect(region(page, "The reviewer still objects")).toBeVisible();

    const timeline = region(page, "Timeline");
    await expect(timeline).toContainText("The reviewer asked for changes · 4 findings");
    await expect(timeline).toContainText("Set aside edits to notes.txt");
    await expect(timeline).not.toContainText("request_changes");
    const diff = region(page, "Diff of the run");
    const rows = diff.locator(".virtual-row");
    await expect(rows.nth(-2)).toContainText("const limit = 8;");
    await expect(rows.last()).toContainText("limit is never exported.");
    await expect(diff.getByRole("note").first()).toContainText("line 2, which is outside this diff");
    await expect(region(page, "Review").getByRole("listitem")).toHaveText([/Mention the limit/, /There is no test/]);
    await audit("review-failed");

    await button(page, "Go to the merge gate").click();
    await expect(region(page, "Merge into main?")).toContainText("The reviewer asked for changes");
    await button(page, "Show a split diff").click();
    await expect(diff.getByRole("note")).toHaveCount(2);
    await audit("review-gate");
    await resize(desktop, 390, 760);
    await audit("phone-review-gate");

    world.worktree().write({ "steps.js": `// Moves every line down.\n${before}const limit = 8;\n` });
    await page.getByRole("tab", { name: "Changes" }).click();
    await page.evaluate(() => dispatchEvent(new Event("focus")));
    await expect(diff).toContainText("line 31 of an earlier version");
    expect(problems).toEqual([]);
  });

  test("a budget that is reached is raised, and the run goes on", { timeout: 300_000 }, async () => {
    const turns = [[...BUILD, { usage: { input: 900, output: 300 } }]];
    const world = createWorld({ script: { turns }, config: { checks: ["true"] } });
    const desktop = await openWindow(world);
    const { page } = desktop;
    const { audit, problems } = auditor(desktop);
    const limit = (name: string) => page.getByRole("textbox", { name: `${name} limit` });
    await limit("Tokens").fill("1000");
    await limit("Cost").fill("2.5");
    await startTask(page, "Limit the attempts");

    const card = region(page, "Budget reached");
    await expect(card).toContainText("Spent: 1,200");
    await expect(card).toContainText("Spent: unknown");
    await expect(limit("Tokens")).toHaveValue("2000");
    await audit("budget-reached");
    await limit("Tokens").fill("1100");
    await expect(button(card, "Raise and resume")).toBeDisabled();
    await limit("Tokens").fill("5000");
    await button(card, "Raise and resume").click();
    await expect(button(page, "Merge")).toBeVisible();
    expect(world.log().state.settings.budget).toEqual({ tokens: 5000, cost: 2.5 });

    await page.getByRole("button", { name: "Budget: 1,200 of 5,000 tokens" }).click();
    await limit("Cost").fill("");
    await audit("budget-dialog");
    await button(page, "Save").click();
    await expect(button(page, "Budget: 1,200 of 5,000 tokens")).toBeVisible();
    expect(world.log().state.settings.budget).toEqual({ tokens: 5000 });
    expect(problems).toEqual([]);
  });

  test("editing a draft keeps what the form doesn't show, and its gates follow the workflow", async () => {
    const world = createWorld();
    world.addAgent("critic", {});
    const host = await world.host();
    await host.call("saveProfile", { name: "work", env: { TEAM: "work" } });
    await host.call("useProfile", { name: "work" });
    const hidden = { profile: "direct", reviewer: "critic", reviewer_model: "large", budget: { minutes: 9 } };
    const { settings } = await host.call("create", { prompt: "Later", draft: true, ...hidden });
    const { page } = await openWindow(world);
    await showRun(page, "1a");
    await choose(page, "Workflow", "Full");
    await button(page, "Save draft").click();
    const edited = await world.log().event("draft_edited");
    expect(edited.settings).toEqual({ ...settings, workflow: "full", gates: ["plan", "merge"] });

    await expect(page.getByText("Draft saved.")).toBeVisible();
    await choose(page, "Profile", "work");
    await page.getByRole("checkbox", { name: "Spec" }).check();
    await button(page, "Save draft").click();
    expect((await world.log().event("draft_edited", {}, 2)).settings).toMatchObject({
      profile: "work",
      gates: ["plan", "merge", "spec"],
      reviewer_model: "large",
    });
  });

  test("the workflow, reviewer, budget and instructions are saved in the config", async () => {
    const world = createWorld({ config: { instructions: { build: "Use tabs.", spec: "Be brief." } } });
    world.addAgent("critic", {}, { name: "Critic" });
    const desktop = await openWindow(world);
    const { page } = desktop;
    const { audit, problems } = auditor(desktop);
    await page.getByRole("link", { name: "Settings" }).click();
    await choose(page, "Workflow", "Full");
    await choose(page, "Reviewer", "Critic");
    await page.getByRole("textbox", { name: "Minutes limit" }).fill("30");
    await field(page, "Spec instructions").fill("");
    await field(page, "Review instructions").fill("Every query must be parameterised.");
    await audit("settings-workflow");
    await button(page, "Save").click();
    await expect(button(page, "Save")).toBeDisabled();
    expect(JSON.parse(readFileSync(world.project.file(".vibe/config.json"), "utf8"))).toEqual({
      workflow: "full",
      reviewer: "critic",
      budget: { minutes: 30 },
      instructions: { build: "Use tabs.", review: "Every query must be parameterised." },
    });
    expect(problems).toEqual([]);
  });
});
