import { test } from "vitest";
import { whyNoDesktop } from "../support/desktop.ts";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";
import { inPreview, tab } from "./preview.ts";
import { button, expect, field, openWindow, region, showRun, startTask } from "./window.ts";

suite("a run in the window", whyNoDesktop(), () => {
  test("the sample project goes from the welcome window to a merge", async () => {
    const desktop = await openWindow(createWorld(), {});
    const { app, page: welcome } = desktop;
    const opened = app.waitForEvent("window");
    await button(welcome, "Try the sample project").click();
    const page = await opened;

    await expect(region(page, "Timeline")).toContainText("scripted demo agent");
    await page.getByRole("radio", { name: "Add an e" }).check();
    await button(page, "Answer").click();
    await button(page, "Allow once").click();
    await expect(region(page, "Diff of the run")).toContainText('.normalize("NFD")');
    await expect(page.getByText("The new tests fail without this change").last()).toBeVisible();

    const shown = () => inPreview(desktop, "document.body.innerText");
    await tab(page, "Preview").click();
    await button(page, "Start the dev server").click();
    await expect.poll(shown).toMatch(/\/creme-brulee[^]*\/kaesespaetzle[^]*\/salt-pepper-squid/);
    await field(page, "Follow-up").fill("Spell & as and");
    await page.keyboard.press("Enter");
    await expect.poll(shown).toContain("/salt-and-pepper-squid");
    await button(page, "Merge").click();
    await expect(region(page, "Merged into main")).toBeVisible();
  });

  test("one that the CLI owns appears at once, streams, and is merged from the window", async () => {
    const turn = [{ say: "First half, " }, { wait: "more" }, { say: "second half." }, { write: "a.txt", text: "a\n" }];
    const world = createWorld({ script: { turns: [turn] } });
    const { page } = await openWindow(world);
    await expect(page.getByText("No runs yet")).toBeVisible();

    const cli = world.start("run", "Write a file");
    await showRun(page, "1a");
    await expect(region(page, "Timeline")).toContainText("First half,");
    await expect(page.getByRole("heading", { name: "Working 1" })).toBeVisible();
    world.agent.signal("more");
    await expect(region(page, "Timeline")).toContainText("First half, second half.");
    await expect(page.getByRole("heading", { name: "Needs you 1" })).toBeVisible();
    await expect(page.getByRole("list", { name: "Phases" })).toHaveText("BuildMerge");
    await button(page, "Merge").click();

    expect((await cli.ended).exitCode).toBe(0);
    expect(world.project.git("show", "main:a.txt")).toContain("a");
    expect(world.log().all("approval_resolved", { kind: "merge" })).toMatchObject([{ approved: true, by: "window" }]);
    await expect(page.getByRole("heading", { name: "Done 1" })).toBeVisible();
  });

  test("a plan is read, sent back and approved before the build", async () => {
    const turns = [[{ say: "Step one." }], [{ say: "Step two." }], [{ write: "a.txt", text: "a\n" }]];
    const world = createWorld({ config: { workflow: "plan" }, script: { turns } });
    const { page } = await openWindow(world);
    await startTask(page, "Plan it");

    await expect(page.getByRole("tabpanel", { name: "Plan" }).getByRole("article")).toHaveText("Step one.");
    await button(page, "Request changes").click();
    await field(page, "Changes to request").fill("Think again.");
    await button(page, "Send to the agent").click();
    await expect(page.getByRole("tabpanel", { name: "Plan" }).getByRole("article")).toHaveText("Step two.");
    await button(page, "Approve").click();
    await expect(button(page, "Merge")).toBeVisible();
    expect(world.agent.prompts[1]).toContain("Think again.");
  });

  test("a reload in the middle of a reply loses and doubles no text", async () => {
    const words = Array.from({ length: 240 }, (_, index) => `w${index} `);
    const speak = (part: string[]) => part.flatMap((say) => [{ say }, { shell: "sleep 0.02" }]);
    const turn = [...speak(words.slice(0, 200)), { wait: "reloaded" }, ...speak(words.slice(200)), { wait: "end" }];
    const world = createWorld({ script: { turns: [turn] } });
    const { page } = await openWindow(world);
    await startTask(page, "Count");
    const reply = region(page, "Timeline").locator(".markdown").last();

    for (const word of ["w5 ", "w60 "]) {
      await expect(reply).toContainText(word);
      await page.reload();
    }
    await expect(reply).toContainText("w199");
    world.agent.signal("reloaded");
    await expect(reply).toHaveText(words.join(""));
  });

  test("a permission shows the exact command, and can be denied, redirected or always allowed", async () => {
    const ask = (run: string) => ({ run, ask: true });
    const turn = [
      ask("echo \u202eone"),
      ask("echo two"),
      ask("echo $((1 + 2))"),
      ask("echo $((1 + 2))"),
      { write: "a.txt", text: "a\n" },
    ];
    const world = createWorld({ script: { turns: [turn] } });
    const { page } = await openWindow(world);
    await startTask(page, "Run things");

    await expect(region(page, "Command")).toHaveText("echo ‹U+202E›one");
    // The second half of a double click that began on an earlier card.
    await expect(button(page, "Allow once")).toBeEnabled();
    await button(page, "Allow once").hover();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await button(page, "Deny").click();
    await expect(region(page, "Command")).toHaveText("echo two");
    await button(page, "Suggest another way").click();
    await field(page, "What to do instead").fill("Use printf.");
    await page.keyboard.press("ControlOrMeta+Enter");
    await expect(region(page, "Command")).toHaveText("echo $((1 + 2))");
    await button(page, "Always allow").click();
    await expect(button(page, "Merge")).toBeVisible();

    const answers = world.log().all("approval_resolved").slice(0, 4);
    expect(answers.map(({ approved }) => approved)).toEqual([false, false, true, true]);
    expect(world.agent.prompts.at(-1)).toContain("Use printf.");
    await page.getByRole("button", { name: "echo $((1 + 2)) · allowed by you" }).click();
    await expect(region(page, "Output")).toHaveText("3");

    await page.getByRole("link", { name: "Settings" }).click();
    await page.getByRole("tab", { name: "Allowed commands" }).click();
    await button(page, "Remove echo $((1 + 2))").click();
    await expect(page.getByText("No command is always allowed")).toBeVisible();
  });

  test("by keyboard alone: start, queue a follow-up, cancel, resume and merge", async () => {
    const world = createWorld({
      script: { forgetful: true, turns: [[{ say: "Working." }, { wait: "never" }], [{ write: "a.txt", text: "a\n" }]] },
    });
    const { page } = await openWindow(world);
    async function command(name: string): Promise<void> {
      await page.keyboard.press("ControlOrMeta+k");
      await expect(page.getByRole("combobox", { name: "Command palette" })).toBeFocused();
      await page.keyboard.type(name);
      await expect(page.getByRole("option")).toHaveCount(1);
      await page.keyboard.press("Enter");
    }

    await expect(field(page, "Task")).toBeFocused();
    await page.keyboard.type("Write a file");
    await page.keyboard.press("ControlOrMeta+Enter");
    await expect(region(page, "Timeline")).toContainText("Working.");
    await command("follow up");
    await expect(field(page, "Follow-up")).toBeFocused();
    await page.keyboard.type("Keep it short");
    await page.keyboard.press("Enter");
    await expect(page.getByRole("list", { name: "Queued messages" })).toContainText("Keep it short");

    await page.keyboard.press("ControlOrMeta+.");
    await expect(button(page, "Resume")).toBeVisible();
    await command("resume");
    await expect(region(page, "Timeline")).toContainText("was briefed from the run's log");
    await expect(region(page, "Timeline")).toContainText("Keep it short");
    await expect(button(page, "Merge")).toBeVisible();

    await page.keyboard.press("ControlOrMeta+n");
    await expect(field(page, "Task")).toBeFocused();
    await page.keyboard.press("ControlOrMeta+j");
    await expect(button(page, "Merge")).toBeEnabled();
    await page.keyboard.press("ControlOrMeta+Shift+Enter");
    await expect(field(page, "Changes to request")).toBeFocused();
    await page.keyboard.press("Escape");
    await expect(button(page, "Merge")).toBeEnabled();
    await page.keyboard.press("ControlOrMeta+Enter");
    await expect(region(page, "Merged into main")).toBeVisible();
  });

  test("an agent's HTML stays text, its images don't load, and only web links open, outside", async () => {
    const say =
      "<b>bold</b> <img src=x> ![chart](http://127.0.0.1/chart.png) [web](http://127.0.0.1/docs) [script](javascript:void(0)) [file](file:///notes.txt)";
    const world = createWorld({ script: { turns: [[{ say }, { wait: "never" }]] } });
    const { app, page } = await openWindow(world);
    const opened = await app.evaluateHandle(({ shell }) => {
      const urls: string[] = [];
      shell.openExternal = async (url) => void urls.push(url);
      return urls;
    });
    await startTask(page, "Say it");

    const timeline = region(page, "Timeline");
    await expect(timeline).toContainText("<b>bold</b> <img src=x>");
    await expect(timeline.locator("img, b")).toHaveCount(0);
    await expect(timeline.getByRole("link")).toHaveText(["Image: chart", "web"]);
    await timeline.getByRole("link", { name: "web" }).click();
    await expect.poll(() => opened.jsonValue()).toEqual(["http://127.0.0.1/docs"]);
    expect(page.url()).toMatch(/^vibe:\/\/app\//);
  });
});
