import type { Page } from "@playwright/test";
import { onTestFinished, test } from "vitest";
import { whyNoDesktop } from "../support/desktop.ts";
import { PACKAGE_ROOT } from "../support/paths.ts";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";
import { violationsIn } from "../window/auditor.ts";
import { button, expect, field, openWindow, showRun, startTask } from "../window/window.ts";
import { WHY_NO_CHROMIUM } from "./chromium.ts";
import { interruptStart, serve } from "./serve.ts";
import { openTunnel } from "./tunnel.ts";
import { PHONE, visit } from "./visit.ts";

async function typeCode(page: Page, code: string): Promise<void> {
  await field(page, "Pairing code").fill(code);
  await button(page, "Pair").click();
}

suite("in Chromium", WHY_NO_CHROMIUM, () => {
  test("a browser pairs by the link, starts a run, approves it and sees it merged", async () => {
    const world = createWorld();
    const server = await serve(world);
    const page = await visit(world, server.link);
    const requested: string[] = [];
    page.on("request", (request) => requested.push(request.url()));
    await startTask(page, "Write a file");
    await expect(button(page, "Merge")).toBeVisible();
    await expect(button(page, "Open in editor")).toHaveCount(0);
    await button(page, "Merge").click();

    await expect(page.getByRole("navigation")).toContainText("Merged");
    expect(world.project.read("1a.txt")).toBe("done\n");
    expect(world.log().all("approval_resolved", { kind: "merge" })).toMatchObject([{ by: "browser" }]);
    expect(page.url()).not.toContain(server.code);
    expect(requested.join()).not.toContain(server.token);

    const firstEvent = await page.evaluate(
      (url) => new Promise((resolve) => (new EventSource(url).onmessage = ({ data }) => resolve(JSON.parse(data)))),
      `${server.api}/runs/1a/stream`,
    );
    expect(firstEvent).toEqual(world.log().envelopes[0]);

    // The link is used up, but this browser needs it no more.
    await page.goto("about:blank");
    await page.goto(server.link);
    await expect(page.getByRole("navigation")).toContainText("Merged");
  });

  test("at phone width, it pairs by a typed code and takes a run to the merge with nothing cut off", async () => {
    const world = createWorld({
      script: {
        turns: [
          [
            { run: "echo hello", ask: true },
            { write: "a.txt", text: "a" },
          ],
        ],
      },
    });
    const server = await serve(world);
    const page = await visit(world, server.url, PHONE);
    await typeCode(page, "0000-0000");
    await expect(page.getByRole("alert")).toContainText("That code is wrong, used or expired");
    expect(await violationsIn(page)).toEqual([]);
    await typeCode(page, server.code.toLowerCase());

    await field(page, "Task").fill("Write a file");
    const changes = page.getByRole("tab", { name: "Changes 1" });
    for (const next of [button(page, "Start"), button(page, "Allow once"), changes, button(page, "Merge")]) {
      await expect(next).toBeInViewport({ ratio: 1 });
      expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(PHONE.viewport.width);
      expect((await next.boundingBox())!.height).toBeGreaterThanOrEqual(42);
      await next.tap();
    }
    await page.getByRole("button", { name: /^Runs/ }).tap();
    await expect(page.getByRole("navigation")).toContainText("Merged");
    await page.getByRole("link", { name: "Write a file" }).tap();
    await expect(page.getByRole("navigation")).toBeHidden();
    await page.keyboard.press("Control+f");
    await expect(page.getByRole("searchbox", { name: "Search runs" })).toBeFocused();
  });

  test("it says when it is disconnected, and catches up by itself", async () => {
    const turn = [{ say: "Before. " }, { wait: "cut" }, { say: "After." }, { write: "a.txt", text: "a" }];
    const world = createWorld({ script: { turns: [turn] } });
    const server = await serve(world);
    const tunnel = await openTunnel(server.port);
    const page = await visit(world, server.link.replace(server.url, tunnel.url));
    await startTask(page, "Write a file");
    await expect(page.getByRole("main")).toContainText("Before.");

    tunnel.cut();
    await expect(page.getByRole("alert")).toContainText("Disconnected");
    world.agent.signal("cut");
    await world.log().gate();
    tunnel.mend();
    await expect(page.getByText("Before. After.", { exact: true }).first()).toBeVisible();
    await expect(button(page, "Merge")).toBeVisible();
    await expect(page.getByRole("alert")).toHaveCount(0);
  });

  test("after a restart it asks to pair again, and keeps what was typed", async () => {
    const world = createWorld();
    const first = await serve(world);
    const page = await visit(world, first.link);
    await field(page, "Task").fill("Half a thought");
    await first.command.stop();
    await expect(page.getByRole("alert")).toContainText("Disconnected");

    const second = await serve(world, { port: first.port });
    await expect(page.getByRole("heading", { name: "Pair this browser again" })).toBeVisible();
    await page.goto(second.link);
    await expect(field(page, "Task")).toHaveValue("Half a thought");
  });

  test("a hidden tab holds no connection, and catches up when it is shown", async () => {
    const world = createWorld();
    const server = await serve(world);
    await world.vibe("run", "Write a file", "--no-wait");
    const page = await visit(world, "about:blank");
    const streams = new Set();
    page.on("request", (request) => request.url().includes("/stream") && streams.add(request));
    page.on("requestfailed", (request) => streams.delete(request));
    const setHidden = (value: boolean) =>
      page.evaluate(`Object.defineProperty(document, "hidden", { value: ${value}, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"))`);
    await page.goto(server.link);
    await showRun(page, "1a");
    await expect.poll(() => streams.size).toBe(2);

    await setHidden(true);
    await expect.poll(() => streams.size).toBe(0);
    await world.vibe("approve", "1a");
    await setHidden(false);
    await expect(page.getByRole("navigation")).toContainText("Merged");
  });

  test("with no display, npm start serves the sample project, whose task goes to a merge", async () => {
    const world = createWorld();
    const start = world.spawn("npm", ["start", "--prefix", PACKAGE_ROOT]);
    onTestFinished(() => interruptStart(world));
    await start.printed("Ctrl-C");
    expect(start.stderr).toContain("there is no display");
    const page = await visit(world, /http\S+#pair=\S+/.exec(start.stdout)![0]);
    await page.getByRole("radio", { name: "Add an e" }).check();
    await button(page, "Answer").click();
    await button(page, "Allow once").click();
    await button(page, "Merge").click();
    await expect(page.getByRole("navigation")).toContainText("Merged");
  });

  test("the sample is the same at the next start, and its link opens on its run, which waits again", async () => {
    const world = createWorld();
    const first = await serve(world, { flags: ["--sample"] });
    await expect.poll(async () => (await first.client.call("show", { run: "1a" })).status).toBe("waiting");
    const { uuid } = await first.client.call("show", { run: "1a" });
    await first.command.stop();

    const second = await serve(world, { flags: ["--sample"] });

    await expect(button(await visit(world, second.link), "Allow once")).toBeVisible();
    expect(await second.client.call("list", {})).toMatchObject([{ uuid }]);
  });
});

suite("the desktop app and Chromium", WHY_NO_CHROMIUM ?? whyNoDesktop(), () => {
  test("a code from Settings pairs a browser with the app's own server", async () => {
    const world = createWorld();
    const { page: window } = await openWindow(world);
    await window.getByRole("link", { name: "Settings" }).click();
    await window.getByRole("tab", { name: "Browser" }).click();
    await button(window, "Show a pairing code").click();
    const code = await window.getByRole("status", { name: "Pairing code" }).innerText();

    const page = await visit(world, await window.getByText(/^http:/).innerText());
    await typeCode(page, code);
    await startTask(page, "From the browser");
    await expect(window.getByRole("navigation")).toContainText("From the browser");
  });
});
