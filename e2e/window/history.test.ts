import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { test } from "vitest";
import { whyNoDesktop } from "../support/desktop.ts";
import type { Step } from "../support/scripted-agent.ts";
import { suite } from "../support/suite.ts";
import { createWorld, type World } from "../support/world.ts";
import { auditor } from "./auditor.ts";
import { button, choose, expect, openWindow, region, resize } from "./window.ts";

const DAY_MS = 24 * 60 * 60_000;

/** Wren reports tokens and cost, and Rook nothing. 1a and 2a are merged, 3a failed, and 4a is at the gate. */
async function createPast(): Promise<World> {
  const world = createWorld({ config: { checks: ["true"] } });
  const work: Step[] = [{ run: "seq 2000" }, { write: "{run}.txt", text: "written by {run}\n" }];
  const usage = { input: 40_000, output: 2000, cost: 0.5 };
  world.addAgent("wren", { turns: [[...work, { usage }]] }, { name: "Wren" });
  world.addAgent("rook", { turns: [[{ say: "Looking." }, { crash: 1 }]] }, { name: "Rook" });
  const host = await world.host();
  for (const prompt of ["Add a health endpoint", "Rate-limit the login route"]) {
    const { id } = await host.call("create", { prompt, agent: "wren" });
    await host.call("approve", { run: id, approval: (await world.log(id).gate()).approval });
    await world.log(id).status("done");
  }
  await host.call("create", { prompt: "Export orders", agent: "rook" });
  await host.call("create", { prompt: "Upgrade the driver", agent: "wren" });
  await Promise.all([world.log("3a").status("failed"), world.log("4a").gate()]);
  await host.close();
  backdate(world, "1a", 40);
  backdate(world, "3a", 9);
  return world;
}

function backdate(world: World, id: string, days: number): void {
  const file = world.log(id).file("events.jsonl");
  const earlier = (at: string) => new Date(Date.parse(at) - days * DAY_MS).toISOString();
  writeFileSync(file, readFileSync(file, "utf8").replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, earlier));
  rmSync(world.log(id).file("run.json"));
}

suite("the History screen", whyNoDesktop(), () => {
  test("charts and tabulates the runs, traces a line, and prunes", { timeout: 400_000 }, async () => {
    const world = await createPast();
    const desktop = await openWindow(world);
    const { page } = desktop;
    const { audit, problems } = auditor(desktop);
    const figure = (name: string) => region(page, name).getByRole("paragraph");
    const byAgent = (name: string) => page.getByRole("list", { name: `${name} by agent` }).getByRole("listitem");
    await page.getByRole("link", { name: "History" }).click();

    await expect(figure("Outcomes")).toHaveText("3 runs");
    await expect(figure("Tokens")).toHaveText("≥ 84k");
    await expect(byAgent("Cost")).toHaveText(["RookUnknown", "Wren$1.00"]);
    await expect(page.getByRole("img", { name: "Cost by day" })).toHaveAccessibleName(/: Unknown; .*: \$1\.00$/);
    await audit("history");
    await choose(page, "Agent", "Rook");
    await expect(figure("Cost")).toHaveText("Unknown");
    await choose(page, "Period", "Last 7 days");
    await expect(page.getByText("No runs to count")).toBeVisible();
    await choose(page, "Agent", "All agents");
    await choose(page, "Period", "All time");
    await expect(figure("Cost")).toHaveText("≥ $1.50");

    await resize(desktop, 390, 760);
    await audit("phone-history");
    await resize(desktop, 1100, 760);
    await button(page, "Show tables").click();
    const cells = (row: string) => region(page, "By agent").getByRole("row", { name: row }).getByRole("cell");
    await expect(cells("Wren")).toHaveText(["2 merged, 1 open", "3", /s$/, "126,000", "$1.50"]);
    await expect(cells("Rook")).toHaveText(["1 failed", "1", /s$/, "Unknown", "Unknown"]);
    await expect(region(page, "By day").getByRole("rowheader")).toHaveCount(4);
    await world.vibe("discard", "4a");
    await expect(cells("Wren").first()).toHaveText("2 merged, 1 discarded");
    await audit("history-tables");

    await page.keyboard.press("ControlOrMeta+k");
    await page.getByRole("option", { name: "Why is this line here?" }).click();
    const place = page.getByRole("combobox", { name: "File and line" });
    await place.fill("README.md:1");
    await button(page, "Look up").click();
    await expect(region(page, "Origin")).toContainText("No run wrote this line.");
    await place.fill("README.md:99");
    await place.press("Enter");
    await expect(page.getByRole("alert")).toContainText("README.md");
    await place.clear();
    await place.pressSequentially("2a");
    await page.getByRole("option", { name: "2a.txt" }).click();
    await page.keyboard.type("1\n");
    await expect(region(page, "Origin")).toContainText(
      /written by 2a.*Rate-limit the login route.*Wren.*From the window/,
    );
    await expect(page.getByRole("link", { name: "Open run 2a" })).toHaveAttribute("href", "#/runs/2a");
    await audit("why");

    const traces = () => readdirSync(world.project.file(".vibe"), { recursive: true, encoding: "utf8" });
    const before = traces();
    await page.getByRole("tab", { name: "Disk space" }).click();
    await expect(page.getByRole("rowheader")).toHaveText(["1a · Add a health endpoint"]);
    await audit("prune");
    expect(traces()).toEqual(before);
    await page.getByRole("button", { name: /^Free [\d.]+ KiB$/ }).click();
    await button(page, "Delete").click();
    await expect(page.getByText("Nothing to free")).toBeVisible();
    expect(traces().length).toBeLessThan(before.length);
    await choose(page, "Age", "Every run that is done");
    await expect(page.getByRole("rowheader")).toHaveText([/^2a/, /^4a/]);
    expect(problems).toEqual([]);
  });
});
