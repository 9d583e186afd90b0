import { once } from "node:events";
import { onTestFinished, test } from "vitest";
import { VibeClient } from "../../engine/client/client.ts";
import { findServer } from "../../engine/client/local.ts";
import { APP_READY_LINE } from "../../engine/contract/desktop.ts";
import { displayForTest, ELECTRON, launchDesktop, PACKAGE_ROOT, SANDBOX_FLAGS } from "../support/desktop.ts";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";
import { button, expect, region, showRun, startTask } from "../window/window.ts";
import { answerDialogs, launchWithShell, whyNoShell } from "./shell.ts";

const WRITE = { write: "a.txt", text: "a\n" };
const BUSY = [WRITE, { daemon: "sleep 600" }, { say: "Halfway." }, { wait: "go" }];

suite("the app's end", whyNoShell(), () => {
  test("quitting asks first, then leaves a working run resumable and no process", async () => {
    const world = createWorld({ script: { stubborn: true, turns: [BUSY] } });
    world.addAgent("quick", { turns: [[WRITE]] });
    const { app, page, panel } = await launchWithShell(world);
    await startTask(page, "Busy");
    await world.agent.reached("go");
    const client = new VibeClient({ endpoint: findServer(world.project.path, world.env)! });
    await client.call("create", { prompt: "At its gate", agent: "quick" });
    await expect.poll(panel.labels).toContain("1 approval waiting");

    const dialogs = await answerDialogs(app, "Keep Working");
    await panel.click("Quit Vibe");
    await expect
      .poll(() => dialogs.jsonValue())
      .toEqual([expect.stringContaining("Quit and interrupt 1 working run?\nproject 1a: Busy\n\n")]);
    await expect(region(page, "Timeline")).toContainText("Halfway.");
    expect(world.log().state.status).toBe("running");

    await answerDialogs(app, "Quit");
    const exited = once(app.process(), "exit");
    await panel.click("Quit Vibe");
    expect(await exited).toEqual([0, null]);
    expect([world.log("1a").state.status, world.log("2a").state.status]).toEqual(["interrupted", "waiting"]);
    await expect.poll(() => world.processes()).toEqual([]);
    await world.vibe("resume", "1a");
    expect(world.log().state.approvals).toMatchObject([{ kind: "merge" }]);
  });

  test("a launch while the app is quitting opens a window once it has gone", async () => {
    const world = createWorld({ script: { stubborn: true, turns: [BUSY] } });
    const display = await displayForTest();
    const { app, page, stop } = await launchDesktop(world, { project: world.project.path, display });
    await startTask(page, "Busy");
    await world.agent.reached("go");
    const first = app.process();
    const closed = page.waitForEvent("close");
    const stopping = stop();
    await closed;

    const args = [PACKAGE_ROOT, ...SANDBOX_FLAGS, world.project.path];
    const second = world.spawn(ELECTRON, args, { env: display.env });
    onTestFinished(async () => {
      await second.stop();
    });
    expect(first.exitCode).toBeNull();

    await second.printed(APP_READY_LINE);
    await stopping;
    expect(world.log().state.reason).not.toContain("unexpectedly");
    await expect.poll(() => findServer(world.project.path, world.env)).toBeDefined();
  });

  test("after SIGKILL, the next start stops what was left, and Resume takes the run to a merge", async () => {
    const world = createWorld({ script: { stubborn: true, turns: [BUSY] } });
    const first = await launchWithShell(world);
    await startTask(first.page, "Busy");
    await expect(region(first.page, "Timeline")).toContainText("Halfway.");
    const { pid } = await world.agent.reached("go");
    const leftovers = () =>
      world.processes().filter((left) => left.pid === pid || left.command.startsWith("sleep 600"));
    await first.stop("SIGKILL");
    expect(leftovers()).toHaveLength(2);
    world.agent.follow({});

    const { page } = await launchDesktop(world, { display: first.display });
    await showRun(page, "1a");
    await expect(button(page, "Resume")).toBeVisible();
    expect(leftovers()).toEqual([]);
    await expect(region(page, "Timeline")).toContainText("Halfway.");
    await button(page, "Resume").click();
    await button(page, "Merge").click();
    await expect(region(page, "Merged into main")).toBeVisible();
    expect(world.project.read("a.txt")).toBe("a\n");
    expect(world.log().all("agent_started")).toMatchObject([{ memory: "fresh" }, { memory: "resumed" }]);
  });

  test("the app and a CLI with the same data folder leave each other's runs and servers alone", async () => {
    const world = createWorld({ script: { turns: [[{ wait: "{run}" }, { write: "{run}.txt", text: "a\n" }]] } });
    const { page, stop } = await launchWithShell(world);
    await startTask(page, "The app's");
    await world.agent.reached("1a");
    const endpoint = findServer(world.project.path, world.env)!;

    const server = world.start("serve", "--port", "0", "--json");
    await server.printed("token");
    await server.stop();
    expect((await world.vibe("prune", "--older-than", "0")).exitCode).toBe(0);
    const cli = world.start("run", "The CLI's", "--gates", "none");
    await world.agent.reached("2a");
    expect(findServer(world.project.path, world.env)).toEqual(endpoint);
    world.agent.signal("1a");
    await button(page, "Merge").click();
    await expect(region(page, "Merged into main")).toBeVisible();

    await stop();
    world.agent.signal("2a");
    expect((await cli.ended).exitCode).toBe(0);
    expect([...world.log("1a").types, ...world.log("2a").types]).not.toContain("interrupted");
  });
});
