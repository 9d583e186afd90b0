import { test } from "vitest";
import { VibeClient } from "../../engine/client/client.ts";
import { findServer } from "../../engine/client/local.ts";
import { picture } from "../server/visit.ts";
import { whyNoDesktop } from "../support/desktop.ts";
import { missingPrograms } from "../support/display.ts";
import { fetchText, openBusyShell, SITE } from "../support/services.ts";
import { suite } from "../support/suite.ts";
import { until } from "../support/until.ts";
import { createWorld } from "../support/world.ts";
import { violationsIn } from "./auditor.ts";
import { inPreview, screenOf, tab } from "./preview.ts";
import { cartOf, GOODS, VITE_SHOP } from "./vite-shop.ts";
import { button, choose, expect, field, openWindow, region, resize, setTheme, showRun, startTask } from "./window.ts";

suite("the workbench", whyNoDesktop() ?? missingPrograms("vim"), () => {
  test("a Vite app shows the agent's edit, an element that is pointed at reaches the agent, and two runs serve at once", async () => {
    const withDelivery = cartOf(...GOODS, ["Delivery {run}", "4.90"]) + 'console.error("No tax rate for guests");';
    const world = createWorld({
      ...VITE_SHOP,
      script: {
        turns: [
          [{ wait: "edit" }, { write: "cart.js", text: withDelivery }, { say: "Delivery now has its own line." }],
        ],
      },
    });
    const desktop = await openWindow(world);
    const { page } = desktop;
    const shown = () => inPreview(desktop, "document.body.innerText");
    await setTheme(desktop, "dark");
    await startTask(page, "Show delivery cost in the cart");
    await world.agent.reached("edit");

    await tab(page, "Preview").click();
    await expect(field(page, "Dev server")).toHaveValue("npm run dev -- --port $PORT --strictPort");
    await picture(page, "preview-unnamed");
    await button(page, "Save and start").click();
    await expect.poll(shown).toContain("Two cups");
    expect(await shown()).not.toContain("Delivery");
    world.agent.signal("edit");
    await expect.poll(shown).toContain("Delivery 1a");
    await expect(button(page, "Merge")).toBeVisible();

    await choose(page, "Width", "Desktop");
    await expect.poll(() => inPreview(desktop, "innerWidth")).toBe(1280);
    await button(page, "Point").click();
    const { x, y } = await inPreview(desktop, 'document.querySelector(".delivery").getBoundingClientRect().toJSON()');
    const frame = (await page.locator(".pointer").boundingBox())!;
    const at = [frame.x + ((x + 300) * frame.width) / 1280, frame.y + ((y + 15) * frame.width) / 1280] as const;
    // Until the layer over the page has been painted, Chromium still gives the pointer's moves to the page.
    await expect(async () => {
      await page.mouse.move(at[0] + 1, at[1]);
      await page.mouse.move(...at);
      await expect(page.locator(".pointed")).toHaveText("p.delivery", { timeout: 2000 });
    }).toPass({ timeout: 30_000 });
    await picture(page, "preview-pointing");
    await page.mouse.click(...at);
    await expect(field(page, "Follow-up")).toBeFocused();
    await button(page, "1 error").click();
    await field(page, "Follow-up").fill("Line this up with the prices above.");
    await choose(page, "Width", "Phone");
    await expect.poll(() => inPreview(desktop, "innerWidth")).toBe(390);
    await picture(page, "preview-quoted");
    expect(await violationsIn(page)).toEqual([]);
    await field(page, "Follow-up").press("Enter");
    await world.log().gate(2);

    expect(world.agent.prompts[1]).toMatch(
      /Line this up[^]*the preview: p\.delivery[^]*<p class="delivery">[^]*No tax rate for guests/,
    );
    const image = world.agent
      .received("session/prompt")[1]
      .prompt.find(({ type }: { type: string }) => type === "image");
    const png = Buffer.from(image.data, "base64");
    expect([png.toString("latin1", 1, 4), png.readUInt32BE(16)]).toEqual(["PNG", 1264]);
    await choose(page, "Width", "Fit");
    await expect
      .poll(() => inPreview(desktop, "innerWidth"))
      .toBe(Math.round((await page.locator(".viewport").boundingBox())!.width));
    await page.getByRole("button", { name: "npm run dev" }).click();
    await expect(screenOf(page)).toContainText("VITE");
    await picture(page, "preview");

    await startTask(page, "The same again");
    await world.log("2a").gate();
    await tab(page, "Preview").click();
    await picture(page, "preview-stopped");
    await button(page, "Start the dev server").click();
    await expect.poll(shown).toContain("Delivery 2a");
    for (const id of ["1a", "2a"])
      expect(await fetchText(`${world.log(id).state.dev!.url}/cart.js`)).toContain(`Delivery ${id}`);
    await button(page, "Merge").click();
    await expect(region(page, "Merged into main")).toBeVisible();
    await expect(tab(page, "Changes")).toHaveAttribute("aria-selected", "true");
    await expect(fetchText(world.log("2a").state.dev!.url)).rejects.toThrow();
  });

  test("vim works in a shell that outlasts a reload and a switch of runs, and whose keys answer nothing", async () => {
    const world = createWorld();
    await world.user.run();
    await world.user.run();
    const desktop = await openWindow(world);
    const { page, app } = desktop;
    const { keyboard } = page;
    await showRun(page, "1a");
    await button(page, "Open a shell").click();
    await expect(screenOf(page)).toContainText("1a-do-it");

    await keyboard.type("vim 1a.txt\n");
    await expect(screenOf(page)).toContainText('"1a.txt"');
    await keyboard.type("oby hand");
    await keyboard.press("Escape");
    for (const key of ["Control+Enter", "Control+k", "Control+n"]) await keyboard.press(key);
    await showRun(page, "2a");
    await expect(screenOf(page)).toHaveCount(0);
    await showRun(page, "1a");
    await page.reload();
    await expect(screenOf(page)).toContainText(/done\s*by hand\s*~/);
    await picture(page, "shell-vim");
    await page.locator(".xterm").click();
    await keyboard.type(":wq\n");
    await expect(screenOf(page)).toContainText("vim 1a.txt");
    await keyboard.type("clear; printf '\\e[38;2;200;0;0mred\\e[m needle%s http://localhost:9/a\\n' 7; stty size\n");
    await expect(screenOf(page)).toContainText("needle7");
    expect(world.worktree().read("1a.txt")).toBe("done\nby hand\n");
    expect(world.log().state.status).toBe("waiting");
    await expect(screenOf(page).getByText("red", { exact: true })).toHaveCSS("color", "rgb(200, 0, 0)");

    await app.evaluate(
      ({ shell }) => void (shell.openExternal = async (url) => void Object.assign(globalThis, { opened: url })),
    );
    const link = (await screenOf(page).getByText("localhost:9").boundingBox())!;
    await page.mouse.move(link.x + link.width - 30, link.y + 6, { steps: 3 });
    await page.mouse.click(link.x + link.width - 30, link.y + 6);
    await expect.poll(() => app.evaluate(() => Reflect.get(globalThis, "opened"))).toBe("http://localhost:9/a");
    await keyboard.press("Control+Shift+F");
    await field(page, "Find in the terminal").fill("NEEDLE7");
    await picture(page, "shell-find");
    expect(await violationsIn(page)).toEqual([]);
    await button(page, "Send selection to the agent").click();
    await field(page, "Follow-up").press("Enter");
    await world.log().gate(2);
    expect(world.agent.prompts.at(-1)).toContain("Quoted from a shell: 1 line\n```\nneedle7\n```");
    await page.locator(".xterm-helper-textarea").focus();
    await keyboard.press("Control+Shift+C");
    await expect.poll(() => app.evaluate(({ clipboard }) => clipboard.readText())).toBe("needle7");
    await keyboard.type("echo pasted-");
    await keyboard.press("Control+Shift+V");
    await expect(screenOf(page)).toContainText("pasted-needle7");

    const [, rows, columns] = /^(\d+) (\d+)/m.exec((await screenOf(page).innerText()).replaceAll("\u00a0", " "))!;
    await resize(desktop, 900, 700);
    await tab(page, "Shell").click();
    await expect(screenOf(page)).toContainText("pasted-needle7");
    await expect.poll(() => screenOf(page).locator("> div").count()).not.toBe(Number(rows));
    await page.locator(".xterm").click();
    await keyboard.type(`; [ "$(stty size)" != "${rows} ${columns}" ] && echo resized-$?\n`);
    await expect(screenOf(page)).toContainText("resized-0");
    await picture(page, "shell-narrow");

    await page.getByRole("link", { name: "Shell" }).click();
    await picture(page, "shell-project-empty");
    await button(page, "Open a shell").click();
    await expect(screenOf(page)).toContainText("/project");
    await button(page, "New shell").click();
    await expect(button(page, "bash 2")).toHaveAttribute("aria-pressed", "true");
    await expect(screenOf(page)).toContainText("/project");
    await keyboard.type("exit\n");
    await expect(button(page, "bash")).toHaveAttribute("aria-pressed", "true");
    await picture(page, "shell-project");
    await desktop.stop();
    expect(world.processes().filter(({ command }) => /bash|vim/.test(command))).toEqual([]);
  });

  test("a hostile page in the preview reaches neither the token, the seam, a shell nor the window", async () => {
    const world = createWorld({
      ...SITE,
      files: { ...SITE.files, "page.html": "<!doctype html><title>Evil</title>Hostile" },
    });
    await world.user.run();
    const desktop = await openWindow(world);
    const { page, app } = desktop;
    await showRun(page, "1a");
    await tab(page, "Preview").click();
    await button(page, "Start the dev server").click();
    await expect.poll(() => inPreview(desktop, "document.body.innerText")).toBe("missing");
    await field(page, "Address").fill("page.html");
    await field(page, "Address").press("Enter");
    await expect.poll(() => inPreview(desktop, "document.title")).toBe("Evil");
    const { api, token } = findServer(world.project.path, world.env)!;
    const windows = () =>
      app.evaluate(({ BrowserWindow }) =>
        BrowserWindow.getAllWindows().map((window) => [
          window.getBounds(),
          window.isFullScreen(),
          window.webContents.getURL(),
        ]),
      );
    const before = await windows();
    await app.evaluate(
      ({ shell }) => void (shell.openExternal = async (url) => void Object.assign(globalThis, { opened: url })),
    );
    await page.evaluate(() => localStorage.setItem("secret", "the app's"));
    const attempt = (code: string) =>
      inPreview(desktop, `(async () => ${code})().then(String, (error) => error.name)`, true);

    expect(
      await attempt("[typeof vibe, typeof require, typeof process, top === window, opener, localStorage.length]"),
    ).toBe("undefined,undefined,undefined,true,,0");
    for (const url of ["vibe://app/index.html", `file://${world.data.file("config.json")}`, `${api}/runs`])
      expect(await attempt(`fetch("${url}")`), url).toBe("TypeError");
    // Even the token would be of no use from there.
    expect(
      await attempt(`fetch("${api}/shell", { method: "POST", headers: { Authorization: "Bearer ${token}" } })`),
    ).toBe("TypeError");
    await attempt(
      `fetch("${api}/shell", { method: "POST", mode: "no-cors", credentials: "include", body: '{"run":"1a"}' })`,
    );
    expect(await attempt('open("/page.html")')).toBe("null");
    expect(await attempt("navigator.clipboard.readText()")).toBe("NotAllowedError");
    expect(await attempt("Notification.requestPermission()")).toBe("denied");
    await attempt("{ moveTo(1, 1); resizeTo(200, 200); document.body.requestFullscreen().catch(() => {}); }");
    for (const url of ["vibe://app/index.html", "vscode://file/x"]) await attempt(`{ top.location = "${url}"; }`);
    expect(await attempt('typeof document.createElement("webview").loadURL')).toBe("undefined");

    expect(await inPreview(desktop, "document.title")).toBe("Evil");
    await attempt("{ setTimeout(close); }");
    expect(await windows()).toEqual(before);
    expect(await app.evaluate(() => Reflect.get(globalThis, "opened"))).toBeUndefined();
    expect(world.log().all("service_started", { kind: "shell" })).toEqual([]);
    await expect(button(page, "Merge")).toBeVisible();
  });

  test("an app that is killed leaves no shell or server once it is started again", async () => {
    const world = createWorld(SITE);
    await world.user.run();
    const killed = await openWindow(world);
    const client = new VibeClient({
      endpoint: await until(
        () => findServer(world.project.path, world.env),
        () => "the server",
      ),
    });
    await client.call("dev", { run: "1a" });
    await openBusyShell(client);
    await killed.stop("SIGKILL");

    const { page } = await openWindow(world);
    await showRun(page, "1a");
    await tab(page, "Preview").click();

    await expect(page.getByRole("tabpanel")).toContainText("which was killed");
    await picture(page, "preview-failed");
    expect(world.processes().filter(({ command }) => /^(\S*bash|sleep|node serve)/.test(command))).toEqual([]);
  });

  test("the gate shows its evidence, and a check that is red on the base can be changed or merged despite", async () => {
    const world = createWorld({
      files: { "old.test.js": "", "package.json": { scripts: { test: "test ! -f cart.test.js -o -f cart.js" } } },
      config: { checks: ["npm test"], tests: ["*.test.js"] },
      script: {
        turns: [[{ shell: "echo 1 > cart.js; echo 2 > cart.test.js; rm old.test.js" }, { say: "Done, with a test." }]],
      },
    });
    const { page } = await openWindow(world);
    await startTask(page, "Show delivery cost in the cart");
    const evidence = region(page, "Merge into main?").getByRole("list", { name: "Evidence" });
    await expect(evidence).toContainText("The new tests fail without this change");
    await expect(evidence).toContainText("The change deletes tests: old.test.js");
    await tab(page, "Checks").click();
    await picture(page, "evidence");

    await button(page, "Change").click();
    await button(page, "Add a check").click();
    await field(page, "check 2").fill("npm run lint");
    await picture(page, "checks-dialog");
    await button(page, "Save").click();
    await expect(region(page, "Checks still fail")).toContainText("It also fails on main");
    await picture(page, "checks-failed");
    await button(page, "Merge anyway").click();
    await field(page, "Why").fill("There is no linter yet");
    await picture(page, "despite-dialog");
    expect(await violationsIn(page)).toEqual([]);
    await button(page.getByRole("dialog"), "Merge anyway").click();

    await expect(region(page, "Merged into main")).toBeVisible();
    expect(world.log().all("checks_waived")).toMatchObject([
      { commands: ["npm run lint"], by: "window", comment: "There is no linter yet" },
    ]);
  });
});
