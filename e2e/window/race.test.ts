import { test } from "vitest";
import { whyNoDesktop } from "../support/desktop.ts";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";
import { auditor } from "./auditor.ts";
import { button, choose, expect, field, openWindow, region, resize, showRun } from "./window.ts";

suite("races and conflicts in the window", whyNoDesktop(), () => {
  test("a race is started and compared, and merging one run discards its rival", { timeout: 300_000 }, async () => {
    const documents = [[{ say: "The spec" }], [{ say: "The plan" }]];
    const usage = { input: 41_000, output: 2500, cost: 0.25 };
    const world = createWorld({
      user: { gates: [], checks: ["test -f cart.js"], workflow: "full", reviewer: "critic" },
      script: { turns: [...documents, [{ write: "cart.js", text: "mine\n" }, { usage }]] },
    });
    const theirs = [
      { write: "cart.js", text: "theirs\n" },
      { write: "test/cart.test.js", text: "one\ntwo\n" },
    ];
    world.addAgent("rival", { turns: [...documents, theirs] }, { name: "Rival" });
    const approval = JSON.stringify({ verdict: "approve", summary: "The timers no longer race." });
    world.addAgent("critic", { turns: [[{ say: approval }]] }, { name: "Critic" });
    const desktop = await openWindow(world);
    const { page } = desktop;
    const { audit, problems } = auditor(desktop);
    await field(page, "Task").fill("Fix the flaky cart test");
    await button(page, "Race another agent or model").click();
    await choose(page.getByRole("group", { name: "Rival 1" }), "Agent", "Rival");
    await expect(page.getByRole("checkbox", { name: "Merge" })).toBeChecked();
    await audit("new-race");
    await resize(desktop, 390, 760);
    await audit("phone-new-race");
    await button(page, "Save as draft").click();
    await button(page, "Start 2 drafts").click();

    await Promise.all([world.log("1a").gate(), world.log("1b").gate()]);
    const cells = (name: string) =>
      page
        .getByRole("row")
        .filter({ has: page.getByRole("rowheader", { name }) })
        .getByRole("cell");
    await expect(cells("Status")).toHaveText(["Ready to merge", "Ready to merge"]);
    await expect(cells("Checks").getByLabel("Passed")).toHaveCount(2);
    await expect(cells("Review")).toHaveText([/approved/, /approved/]);
    await expect(cells("Changes")).toHaveText([/1 file\+1cart.js/, /2 files\+3.*cart.test.js/]);
    await expect(cells("Tokens")).toHaveText(["≥ 43,500", "unknown"]);
    await expect(cells("Cost")).toHaveText(["≥ $0.25", "unknown"]);
    await audit("phone-compare");
    await resize(desktop, 1280, 800);
    await audit("compare");

    await page
      .getByRole("navigation")
      .getByRole("link", { name: /Rival 1b/ })
      .click();
    await page.getByRole("link", { name: "Compare" }).click();
    await button(page, "Merge 1b").click();
    await expect(region(page, "1b won the race")).toContainText("1a is still open");
    await audit("compare-won");
    await page.getByRole("link", { name: "Open 1a" }).click();
    await expect(region(page, "Merge into main?")).toContainText("1b has already won this race.");
    await audit("race-lost");
    await showRun(page, "1b");
    await audit("race-won");
    await button(page, "Discard 1a").click();
    await expect(region(page, "1b won the race")).toHaveCount(0);
    expect(["1a", "1b"].map((id) => world.log(id).state.outcome)).toEqual(["discarded", "merged"]);
    expect(world.project.read("cart.js")).toBe("theirs\n");
    expect(problems).toEqual([]);
  });

  test("a conflict shows when another run changes or lands, and when the user returns", async () => {
    const world = createWorld({ script: { turns: [[{ write: "cart.js", text: "by {run}\n" }]] } });
    const host = await world.host();
    await host.call("create", { prompt: "Round the total" });
    await world.log().gate();
    const desktop = await openWindow(world);
    const { page } = desktop;
    const { audit, problems } = auditor(desktop);
    const warning = page.getByRole("alert");
    await showRun(page, "1a");
    await expect(button(page, "Merge")).toBeVisible();

    await host.call("create", { prompt: "Add a discount" });
    await expect(warning).toContainText("Would conflict with run 2a in cart.js.");
    await audit("conflict");
    await host.call("approve", { run: "2a", approval: (await world.log("2a").gate()).approval });
    await expect(warning).toContainText("Would conflict with main in cart.js.");
    await world.log("2a").status("done");

    world.project.git("revert", "--no-edit", "HEAD");
    await page.evaluate(() => dispatchEvent(new Event("focus")));
    await expect(warning).toHaveCount(0);
    expect(problems).toEqual([]);
  });
});
