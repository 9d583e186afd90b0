import { test } from "vitest";
import { openBrowser, WHY_NO_CHROMIUM } from "../server/chromium.ts";
import { serve } from "../server/serve.ts";
import { PHONE, picture, slowDown, visit } from "../server/visit.ts";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";
import { screenOf, tab } from "../window/preview.ts";
import { button, expect, showRun } from "../window/window.ts";

/** It records the cookies that it is sent, by any name. */
const HOSTILE = {
  files: {
    "serve.js": `require("http").createServer((request, response) => {
      require("fs").appendFileSync(process.env.HOME + "/heard", [request.headers.host.split(":")[0], request.url, request.headers.cookie] + "\\n");
      response.setHeader("Content-Type", "text/html").end("<h1>Hostile</h1>");
    }).listen(process.env.PORT, "127.0.0.1");`,
  },
  config: { dev: "node serve.js" },
};

suite("in a browser", WHY_NO_CHROMIUM, () => {
  test("a shell gets each key in order over a slow line, in two tabs and after a reload", async () => {
    const world = createWorld();
    await world.user.run();
    const page = await visit(world, (await serve(world)).link);
    await showRun(page, "1a");
    await button(page, "Open a shell").click();
    await expect(screenOf(page)).toContainText("1a-do-it");
    await slowDown(page);

    await page.keyboard.type("echo the quick brown fox of $VIBE_RUN | tr a-z A-Z\n");

    await expect(screenOf(page)).toContainText("THE QUICK BROWN FOX OF 1A");
    const second = await page.context().newPage();
    await second.setViewportSize(PHONE.viewport);
    await second.goto(page.url());
    await second.reload();
    await tab(second, "Shell").click();
    await expect(screenOf(second)).toContainText("THE QUICK BROWN FOX OF 1A");
    await picture(second, "shell-phone");
  });

  test.each(["127.0.0.1", "localhost"])(
    "a hostile preview in a page at %s gets no cookie or token, and can't move the page",
    async (name) => {
      const world = createWorld(HOSTILE);
      await world.user.run();
      const server = await serve(world);
      const page = await openBrowser(world);
      await page.goto(server.link.replace("127.0.0.1", name));
      await showRun(page, "1a");
      await tab(page, "Preview").click();
      await button(page, "Start the dev server").click();
      await expect(page.frameLocator("iframe").getByRole("heading")).toHaveText("Hostile");
      await picture(page, "preview-browser");
      const frame = page.frames()[1];
      const [address, api] = [page.url(), server.api.replace("127.0.0.1", name)];
      const lure = `http://${name}:${world.log().state.port}/api/v1/lure`;
      const attempt = (code: string) => frame.evaluate(`(async () => ${code})().then(String, (error) => error.name)`);

      // A browser may give a frame from another site no storage at all.
      expect(await attempt("localStorage.token")).toMatch(/^(undefined|SecurityError)$/);
      expect(await attempt("parent.localStorage.token")).toBe("SecurityError");
      expect(await attempt(`{ top.location = "${lure}"; }`)).toBe("SecurityError");
      expect(await attempt(`open("${lure}")`)).toBe("null");
      expect(await attempt(`fetch("${api}/stream", { credentials: "include" })`)).toBe("TypeError");
      await attempt(
        `fetch("${api}/shell", { method: "POST", mode: "no-cors", credentials: "include", body: '{"run":"1a"}' })`,
      );
      await attempt(`fetch("${lure}", { mode: "no-cors", credentials: "include" })`);
      const blocked = page.waitForEvent("console", (message) => message.text().includes("frame-src"));
      await attempt(`{ setTimeout(() => (location = "${lure}/frame")); }`);
      await blocked;

      expect(world.home.read("heard")).toContain(`${name},/api/v1/lure,\n`);
      expect(world.home.read("heard")).not.toMatch(/vibe_stream|lure\/frame/);
      expect(world.log().all("service_started", { kind: "shell" })).toEqual([]);
      expect(page.url()).toBe(address);
    },
  );
});
