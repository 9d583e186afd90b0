import type { Page } from "@playwright/test";
import { beforeAll, test } from "vitest";
import { serve } from "../server/serve.ts";
import { askBridge, launchDesktop, whyNoDesktop } from "../support/desktop.ts";
import { gitHubSuite } from "../support/forges/index.ts";
import { builds, proposes } from "../support/plans.ts";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";
import { button, expect } from "../window/window.ts";
import { openVsCode, packageExtension, WHY_NO_VSCODE } from "./code-server.ts";

/** Each test starts a whole VS Code. The limit only ends one that hangs. */
const LIMIT_MS = 300_000;

function row(page: Page, name: RegExp) {
  return page.getByRole("treeitem").filter({ hasText: name });
}

function notification(page: Page, text: string) {
  return page.locator(".notification-list-item").filter({ hasText: text });
}

function editor(page: Page) {
  return page.locator(".editor-instance .view-lines");
}

async function answerBox(page: Page, placeholder: string, text: string): Promise<void> {
  await page.getByPlaceholder(placeholder).fill(text);
  await page.keyboard.press("Enter");
}

async function runCommand(page: Page, title: string, run: RegExp): Promise<void> {
  await page.keyboard.press("F1");
  await page.keyboard.type(`Vibe: ${title}`);
  await page
    .getByRole("option", { name: `Vibe: ${title}` })
    .first()
    .click();
  await page.getByRole("option", { name: run }).click();
}

suite("the VS Code extension", WHY_NO_VSCODE ?? whyNoDesktop(), () => {
  beforeAll(packageExtension, LIMIT_MS);

  test(
    "shows a run that the desktop app hosts, with its text and diff, and approves it",
    { timeout: LIMIT_MS },
    async () => {
      const turn = [
        { say: "Looking around." },
        { wait: "watched" },
        { run: "echo hello", ask: true },
        { write: "greeting.txt", text: "hello\n" },
        { say: "Wrote the greeting." },
      ];
      const world = createWorld({ script: { turns: [turn] } });
      const page = await openVsCode(world);
      await expect(page.getByText("Vibe isn't serving this folder")).toBeVisible();

      const desktop = await launchDesktop(world, { project: world.project.path });
      await askBridge(desktop.page, "call", "create", { prompt: "Add a greeting", checks: ["true"] });
      await row(page, /1a Add a greeting.*Build/).click();
      const output = page.locator(".output-view .view-lines");
      await expect(output).toContainText("Looking around.");

      world.agent.signal("watched");
      await expect(page.locator(".statusbar")).toContainText("Vibe: 1 waiting");
      await button(notification(page, "wants to run: echo hello"), "Allow once").click();
      await expect(output).toContainText("Wrote the greeting.");
      const gate = notification(page, "into main? 1 file (+1 −0), 1 of 1 check passed.");
      await button(gate, "Show Diff").click();
      await expect(editor(page)).toContainText("+hello");
      await button(gate, "Merge").click();

      await expect(row(page, /1a Add a greeting.*Merged/)).toBeVisible();
      await expect(page.locator(".statusbar")).not.toContainText("waiting");
      expect(world.project.read("greeting.txt")).toBe("hello\n");
      expect(world.log().all("approval_resolved", { by: "editor" })).toHaveLength(2);

      await desktop.stop();
      await expect(page.getByText("Vibe isn't serving this folder")).toBeVisible();
    },
  );

  test("shows a split plan as a list, and its subtasks under the run", { timeout: LIMIT_MS }, async () => {
    const replies = [proposes([{ id: "a" }, { id: "b", after: ["a"] }]), builds("a", [{ wait: "never" }])];
    const world = createWorld({ script: { replies } });
    await world.user.run({ workflow: "split" });
    await serve(world);
    const page = await openVsCode(world);

    const gate = notification(page, "plan");
    await gate.getByRole("button", { name: "Read" }).click();
    await expect(editor(page)).toContainText("b: Part b (after a)");
    await button(gate, "Approve").click();
    await expect(row(page, /0 of 2 subtasks merged/)).toBeVisible();
    await expect(row(page, /Part [ab]/)).toHaveText([/2a Part a.*Build/, /3a Part b.*After 2a/]);
  });

  test(
    "makes a task from the selection, shows a long request whole, and rejects with a reason",
    { timeout: LIMIT_MS },
    async () => {
      const command = "echo one\necho the-second-line";
      const turns = [
        [
          { run: command, ask: true },
          { write: "a.txt", text: "a" },
        ],
        [{ write: "a.txt", text: "b" }],
      ];
      const world = createWorld({ files: { "sum.txt": "one\ntwo\n" }, script: { turns } });
      const server = await serve(world);
      const page = await openVsCode(world);
      await expect(page.getByText("No runs yet")).toBeVisible();
      await page.getByRole("tab", { name: /^Explorer/ }).click();
      await row(page, /sum\.txt/).dblclick();
      await editor(page).click();
      await page.keyboard.press("Control+A");
      await page.keyboard.press("F1");
      await page.keyboard.type("Vibe: New Task from Selection");
      await page.getByRole("option", { name: /New Task from Selection/ }).click();
      await answerBox(page, "What should the agent do?", "Fix [this](command:workbench.action.quit)");

      const request = notification(page, "wants to run a command");
      await expect(request).toContainText("Fix [this]");
      await expect(request.getByRole("link")).toHaveCount(0);
      await expect(button(request, "Allow once")).toHaveCount(0);
      await button(request, "Read It").click();
      await expect(editor(page)).toContainText("echo the-second-line");
      await button(request, "Allow once").click();
      expect(world.agent.prompts[0]).toContain("sum.txt:1-2\n\n```plaintext\none\ntwo\n```");

      await button(notification(page, "into main?"), "Request changes").click();
      await answerBox(page, "What should the agent do instead?", "Say b");
      await world.log().gate(2);
      expect(world.agent.prompts[1]).toContain("Say b");

      await page.getByRole("tab", { name: /^Vibe/ }).click();
      await expect(row(page, /1a.*Ready to merge/)).toBeVisible();
      await server.command.stop("SIGKILL");
      await expect(row(page, /1a/)).toHaveCount(0);
      await serve(world);
      await row(page, /1a.*Ready to merge/).hover();
      await button(row(page, /1a/), "Approve").click();
      await expect(row(page, /1a.*Merged/)).toBeVisible();
      expect(world.project.read("a.txt")).toBe("b");

      await row(page, /1a.*Merged/).click({ button: "right" });
      await page.getByRole("menuitem", { name: "Undo or Bring Back" }).hover();
      await page.keyboard.press("Enter");
      await button(page.getByRole("dialog"), "Undo the merge").click();
      await expect(row(page, /1a.*Reverted/)).toBeVisible();
    },
  );

  test("answers the agent's question, steers it and stops its turn", { timeout: LIMIT_MS }, async () => {
    const requestedSchema = { type: "object", properties: { db: { type: "string", enum: ["SQLite", "Postgres"] } } };
    const params = { mode: "form", message: "Which database?", requestedSchema };
    const turn = [{ request: "elicitation/create", params }, { say: "Fine." }, { wait: "working" }];
    const world = createWorld({ script: { steering: "injected", turns: [turn] } });
    const { client } = await serve(world);
    const page = await openVsCode(world);
    await client.call("create", { prompt: "Store it" });

    await button(notification(page, "asks: Which database?"), "Answer").click();
    await page.getByRole("option", { name: "Postgres" }).click();
    await world.agent.reached("working");
    expect(world.agent.received("result")).toEqual([{ action: "accept", content: { db: "Postgres" } }]);

    await runCommand(page, "Send Follow-up Now", /1a Store it/);
    await answerBox(page, "What should the agent do?", "No ORM");
    await world.log().event("message_steered");
    expect(world.agent.received("_session/steering")).toMatchObject([{ prompt: [{ text: "No ORM" }] }]);

    await runCommand(page, "Stop the Turn", /1a Store it/);
    await expect(row(page, /1a Store it.*Stopped/)).toBeVisible();
  });

  gitHubSuite((makeForge) => {
    test(
      "opens a pull request, pushes a fix, merges it, and shows a stranger's code",
      { timeout: LIMIT_MS },
      async () => {
        const turns = [[{ write: "a.txt", text: "first\n" }], [{ write: "b.txt", text: "fix\n" }]];
        const world = createWorld({ script: { turns } });
        const forge = await makeForge(world);
        const { client } = await serve(world);
        const page = await openVsCode(world);
        await client.call("create", { prompt: "Write it", land: "pull_request" });

        await button(notification(page, "as a pull request into main?"), "Open pull request").click();
        await expect(page.locator(".quick-input-widget")).toContainText(`It goes into main of ${forge.repository}.`);
        await page.keyboard.press("Enter");
        await expect(row(page, /1a.*(Waiting on #1|#1 awaits review)/)).toBeVisible();

        await forge.setStatus((await forge.pullRequests())[0]!.commit, "test", "failed", "It broke");
        await runCommand(page, "Ask the Forge Now", /1a Write it/);
        const gate = notification(page, "to #1? 1 file");
        await button(gate, "Show Diff").click();
        await expect(editor(page)).toContainText("+fix");
        await expect(editor(page)).not.toContainText("+first");
        await button(gate, "Push").click();
        await expect(row(page, /1a.*(Waiting on #1|#1 awaits review)/)).toBeVisible();

        await runCommand(page, "Merge Pull Request", /1a Write it/);
        await button(page.getByRole("dialog"), "Squash and merge").click();
        await expect(row(page, /1a.*Merged/)).toBeVisible();
        expect(await forge.files("main")).toMatchObject({ "a.txt": "first", "b.txt": "fix" });

        await forge.openPullRequest("stranger", { branch: "patch", files: { "c.txt": "theirs\n" }, title: "A patch" });
        await client.call("create", { prompt: "Look", workflow: "ask", pr: "2" });
        const trust = notification(page, "Run the code of stranger?");
        await expect(button(trust, "Not now")).toBeVisible();
        await expect(button(trust, "Run it")).toHaveCount(0);
        await button(trust, "Show Diff").click();
        await expect(editor(page)).toContainText("+theirs");
        await button(trust, "Run it").click();
        await world.log("2a").event("worktree_ready");
      },
    );
  });
});
