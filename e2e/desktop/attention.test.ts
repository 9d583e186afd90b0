import { test } from "vitest";
import { gitHubSuite } from "../support/forges/index.ts";
import { RunLog } from "../support/run-log.ts";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";
import { button, expect, region, showRun, startTask } from "../window/window.ts";
import { addProject, closeWindows, focusedTitle, launchWithShell, whyNoShell, windowTitles } from "./shell.ts";

const WRITE = { write: "a.txt", text: "a\n" };

suite("the tray", whyNoShell(), () => {
  test("with no window open, it allows and denies commands, and opens a run at its gate", async () => {
    const [allowed, denied] = ["touch my_file && echo ok", "touch other"];
    const turn = [{ wait: "closed" }, { run: allowed, ask: true }, { run: denied, ask: true }];
    const world = createWorld({ script: { turns: [turn] } });
    const { app, page, panel, windowOf } = await launchWithShell(world);
    await startTask(page, "Touch");
    await world.agent.reached("closed");
    await closeWindows(app);
    world.agent.signal("closed");

    await expect.poll(panel.labels).toContain(`project 1a · Touch: Wants to run ${allowed}`);
    expect(await panel.tooltip()).toBe("Vibe: 1 approval waiting");
    expect((await panel.menu())[1].items.map(({ label }) => label)).toEqual([
      allowed,
      "Allow once",
      "Deny",
      "Open run",
    ]);
    await panel.click(allowed, "Allow once");
    await expect.poll(panel.labels).toContain(`project 1a · Touch: Wants to run ${denied}`);
    await panel.click(denied, "Deny");
    await expect.poll(panel.labels).toContain("project 1a · Touch: Ready to merge");
    expect(world.log().all("approval_resolved")).toMatchObject([
      { approved: true, by: "tray" },
      { approved: false, by: "tray" },
    ]);
    expect([world.worktree().has("my_file"), world.worktree().has("other")]).toEqual([true, false]);
    expect(await windowTitles(app)).toEqual([]);

    await panel.click("Ready to merge");
    await button(await windowOf(world.project.path), "Merge").click();
    await expect.poll(panel.labels).toEqual(["No approvals waiting", "Open Vibe", "Quit Vibe"]);
  });

  test("it lists the gates of recent projects too, and what waited before the start is not announced", async () => {
    const world = createWorld({ script: { turns: [[{ say: "The document." }]] } });
    const shop = addProject(world, "shop");
    world.data.write({ "desktop/projects.json": { projects: [{ root: shop.path, open: false }] } });
    await world.vibe("run", "Specify", "-C", shop.path, "--workflow", "full", "--gates", "spec", "--no-wait");
    const { panel, notifications, windowOf } = await launchWithShell(world);
    await expect.poll(panel.labels).toContain("1 approval waiting");

    await world.vibe("run", "Think", "--workflow", "plan", "--no-wait");
    await expect
      .poll(async () => (await panel.labels()).slice(0, 3))
      .toEqual([
        "2 approvals waiting",
        "shop 1a · Specify: Spec ready to read",
        "project 1a · Think: Plan ready to read",
      ]);
    await expect.poll(notifications.dismissAll).toEqual([{ summary: "Think", body: "project 1a: Plan ready to read" }]);

    await panel.click("Spec ready to read");
    const spec = (await windowOf(shop.path)).getByRole("tabpanel", { name: "Spec" });
    await expect(spec.getByText("The document.", { exact: true })).toBeVisible();
    expect(new RunLog(shop.path, "1a").state.status).toBe("waiting");
  });
});

suite("notifications", whyNoShell(), () => {
  test("one goes away when the CLI answers, and a click on the next opens its run", async () => {
    const turn = [{ run: "echo '<b>' && true", ask: true }, { wait: "more" }, WRITE];
    const world = createWorld({ script: { turns: [turn] } });
    const { app, notifications, windowOf } = await launchWithShell(world);
    await closeWindows(app);
    world.start("run", "Say <b>");
    await expect.poll(notifications.displayed).toBe(1);
    await world.vibe("approve", "1a");
    await expect.poll(notifications.displayed).toBe(0);

    world.agent.signal("more");
    await expect.poll(notifications.displayed).toBe(1);
    await notifications.clickFirst();
    await expect(button(await windowOf(world.project.path), "Merge")).toBeVisible();
    await expect.poll(notifications.displayed).toBe(0);
    expect(await notifications.dismissAll()).toEqual([
      { summary: "Say <b>", body: "project 1a: Wants to run echo '&lt;b&gt;' &amp;&amp; true" },
      { summary: "Say <b>", body: "project 1a: Ready to merge" },
    ]);
  });

  test("the run on the screen gets none, another's goes when it is looked at, and quitting clears the rest", async () => {
    const world = createWorld({ script: { turns: [[{ wait: "go" }, { write: "{run}.txt", text: "a\n" }]] } });
    world.addAgent("broken", { turns: [[{ crash: 1 }]] });
    const { app, page, notifications, stop } = await launchWithShell(world);
    await startTask(page, "Watched");
    await expect(region(page, "Timeline")).toBeVisible();
    await expect.poll(() => focusedTitle(app)).toBe("project – Vibe");
    world.agent.signal("go");
    await expect(button(page, "Merge")).toBeVisible();

    await world.vibe("run", "Crashed", "--agent", "broken");
    await expect.poll(notifications.displayed).toBe(1);
    await showRun(page, "2a");
    await expect.poll(notifications.displayed).toBe(0);
    await world.vibe("approve", "1a");
    await expect.poll(notifications.displayed).toBe(1);
    await stop();
    await expect.poll(notifications.displayed).toBe(0);
    expect(await notifications.dismissAll()).toEqual([
      { summary: "Crashed", body: expect.stringMatching(/^project 2a: Failed, can resume\. \S/) },
      { summary: "Watched", body: "project 1a: Merged" },
    ]);
  });

  test("what the user did to a run is not announced", async () => {
    const world = createWorld();
    const terminal = { command: "sh", args: ["-c", 'until [ -e "$HOME/exit" ]; do sleep 0.1; done'] };
    world.addAgent("both", { turns: [[WRITE]] }, { terminal });
    await world.vibe("run", "Mine", "--agent", "both", "--no-wait");
    const { page, notifications } = await launchWithShell(world);
    const sidebar = page.getByRole("navigation");

    await world.vibe("reject", "1a");
    await expect(sidebar).toContainText("Waiting for your changes");
    await world.vibe("discard", "1a");
    await expect(sidebar).toContainText("Discarded");
    await world.vibe("undo", "1a");
    await expect(sidebar).toContainText("Brought back");
    await world.vibe("resume", "1a");
    await expect.poll(notifications.displayed).toBe(1);
    world.start("launch", "--run", "1a", "--here");
    await expect(sidebar).toContainText("Open in your terminal");
    await expect.poll(notifications.displayed).toBe(0);
    expect(await notifications.dismissAll()).toEqual([{ summary: "Mine", body: "project 1a: Ready to merge" }]);
    world.home.write({ exit: "" });
  });
});

suite("a followed pull request", whyNoShell(), () => {
  gitHubSuite((makeForge) => {
    test("is no news while it waits, and a fix to push is in the tray and is announced", async () => {
      const world = createWorld({ script: { turns: [[WRITE], [{ write: "a.txt", text: "b\n" }]] } });
      const forge = await makeForge(world);
      await world.user.run({ prompt: "Write" });
      const { app, panel, notifications, windowOf } = await launchWithShell(world);
      await closeWindows(app);
      await expect.poll(panel.labels).toContain("1 approval waiting");
      const { pull_request } = await world.user.pr("1a", { follow: true });
      await expect.poll(panel.labels).toContain("No approvals waiting");

      await forge.setStatus(pull_request!.commit, "test", "failed", "It broke");
      await world.vibe("sync", "1a");
      await expect.poll(panel.labels).toContain("project 1a · Write: Ready to push");
      await expect.poll(notifications.displayed).toBe(1);
      expect(await notifications.dismissAll()).toEqual([{ summary: "Write", body: "project 1a: Ready to push" }]);
      await panel.click("Ready to push");
      await expect(region(await windowOf(world.project.path), "Push to #1?")).toBeVisible();
    });
  });
});
