import { test } from "vitest";
import { whyNoDesktop } from "../support/desktop.ts";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";
import { auditor } from "./auditor.ts";
import { button, expect, field, openWindow, region, resize, startTask } from "./window.ts";

const ADDRESS = "https://forge.invalid/project/pull/1";

/** Fails until the file `signed-in` exists. */
const GH = `#!/bin/sh
[ "$2" = list ] && echo '[]' && exit
[ -f "$HOME/signed-in" ] || { echo "Run gh auth login" >&2; exit 4; }
echo "$@" > "$HOME/opened"
echo ${ADDRESS}
`;

suite("undo, rewind and pull requests in the window", whyNoDesktop(), () => {
  test("a discarded run is brought back and merged, and the merge is undone", { timeout: 300_000 }, async () => {
    const world = createWorld();
    const desktop = await openWindow(world);
    const { page } = desktop;
    const { audit, problems } = auditor(desktop);
    await startTask(page, "Write a file");
    await expect(button(page, "Merge")).toBeVisible();
    await button(page, "More actions").click();
    await page.getByRole("menuitem", { name: "Discard" }).click();
    await button(page.getByRole("alertdialog"), "Discard").click();
    await expect(button(page, "Bring back")).toBeVisible();
    await audit("discarded");
    await button(page, "Bring back").click();
    await expect(region(page, "Brought back")).toBeVisible();
    await audit("restored");
    await button(page, "Resume").click();
    await button(page, "Merge").click();

    await button(page, "Undo").click();
    expect(world.project.has("1a.txt")).toBe(true);
    await button(page, "Undo the merge").click();
    await expect(region(page, "Reverted")).toContainText(/Undone on main by commit \w{7}/);
    expect(world.project.has("1a.txt")).toBe(false);
    await expect(button(page, "Undo")).toHaveCount(0);
    await audit("reverted");
    expect(problems).toEqual([]);
  });

  test("a run is rewound to an earlier turn, and the agent is told", { timeout: 300_000 }, async () => {
    const turns = ["first", "second", "third"].map((name) => [{ write: `${name}.txt`, text: `${name}\n` }]);
    const world = createWorld({ script: { turns } });
    const desktop = await openWindow(world);
    const { page } = desktop;
    const { audit, problems } = auditor(desktop);
    await startTask(page, "Send the receipts");
    await expect(button(page, "Merge")).toBeVisible();
    await field(page, "Follow-up").fill("Retry with a timer");
    await page.keyboard.press("Enter");
    await world.log().gate(2);
    world.worktree().write({ "mine.txt": "by hand" });

    await button(page, "More actions").click();
    await page.getByRole("menuitem", { name: "Rewind" }).click();
    await expect(button(page, "Rewind")).toBeDisabled();
    await page.getByRole("radio", { name: "Turn 1 Send the receipts" }).check();
    await expect(page.getByRole("dialog").getByRole("alert")).toContainText("your own edits to mine.txt");
    await audit("rewind");
    await button(page, "Rewind").click();
    await expect(region(page, "Rewound")).toContainText("after turn 1");
    await expect(region(page, "Diff of the run")).not.toContainText("second.txt");
    await audit("rewound");

    await resize(desktop, 390, 760);
    await page.getByRole("tab", { name: "Changes" }).click();
    await audit("phone-rewound");
    await button(page, "Tell the agent what to do").click();
    await page.keyboard.type("Use a queue instead\n");
    await world.log().gate(3);
    expect(world.agent.prompts[2]).toContain("Use a queue instead");
    expect(turns.map(([{ write }]) => world.worktree().has(write))).toEqual([true, false, true]);
    expect(problems).toEqual([]);
  });

  test("a pull request that fails says why, and opens on the next try", { timeout: 300_000 }, async () => {
    const world = createWorld();
    const remote = world.folder("remote.git");
    remote.git("init", "--quiet", "--bare");
    world.project.git("remote", "add", "origin", remote.path);
    world.project.git("push", "--quiet", "origin", "main");
    world.project.commit({ "local.txt": "" }, "Private work");
    world.bin.write({ gh: GH });
    const desktop = await openWindow(world);
    const { page } = desktop;
    const { audit, problems } = auditor(desktop);
    await startTask(page, "Write a file");

    await button(page, "Commit message").click();
    await field(page, "Commit message").fill("My own words");
    await button(page, "Open pull request").click();
    await expect(field(page, "Title")).toHaveValue("My own words");
    await expect(page.getByRole("dialog").getByRole("alert")).toContainText('that origin lacks: "Private work"');
    await audit("pull-request-unpushed");
    await field(page, "Title").fill("Add the file");
    await field(page, "Branch").fill("add-file");
    await page.getByRole("checkbox", { name: "Open it as a draft" }).check();
    await field(page, "Remote").fill("upstream");
    await button(page, "Push and open").click();
    await expect(page.getByRole("dialog").getByRole("alert")).toContainText("Name the remote to push to: origin");
    await audit("pull-request");
    await field(page, "Remote").fill("");
    await button(page, "Push and open").click();
    await expect(region(page, "No pull request yet")).toContainText("Run gh auth login");
    await expect(region(page, "Timeline")).toContainText("You asked for a pull request");
    await expect(region(page, "Timeline")).not.toContainText("The merge was approved");
    await audit("pull-request-failed");

    world.home.write({ "signed-in": "" });
    await button(page, "Retry the pull request").click();
    await expect(page.getByRole("checkbox", { name: "Open it as a draft" })).toBeEnabled();
    await button(page, "Push and open").click();
    await expect(region(page, "Pull request opened")).toContainText(ADDRESS);
    await resize(desktop, 390, 760);
    await audit("phone-pull-request-opened");
    expect(world.home.read("opened")).toMatch(/--head add-file --title Add the file .*--draft/);
    expect(remote.git("log", "-1", "--format=%s", "add-file")).toBe("My own words");
    expect([remote.git("show", "add-file:1a.txt"), world.project.has("1a.txt")]).toEqual(["done", false]);
    expect(problems).toEqual([]);
  });
});
