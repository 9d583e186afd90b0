import { test } from "vitest";
import { whyNoDesktop } from "../support/desktop.ts";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";
import { button, choose, expect, field, openWindow, region, resize, startTask } from "./window.ts";

suite("review in the window", whyNoDesktop(), () => {
  test("line comments reach the agent, and the next review shows what is new", async () => {
    const turns = [
      [
        { write: "limit.js", text: "const name = 1;\nconst limit = 5;\n" },
        { write: "other.js", text: "other\n" },
      ],
      [{ write: "limit.js", text: "const name = 1;\nconst limit = 10;\n" }],
    ];
    const world = createWorld({ files: { "limit.js": "const name = 1;\nconst limit = 3;\n" }, script: { turns } });
    const { page } = await openWindow(world);
    await startTask(page, "Raise the limit");
    await expect(button(page, "Merge")).toBeVisible();
    const viewed = (path: string) => page.getByRole("checkbox", { name: `Viewed ${path}` });

    await button(page, "Comment on line 2").click();
    await field(page, "Comment").fill("Make it ten.");
    await page.keyboard.press("ControlOrMeta+Enter");
    await button(page, "Show a split diff").click();
    await button(page, "Comment on removed line 2").click();
    await field(page, "Comment").fill("Why was it three?");
    await viewed("limit.js").check();
    await viewed("other.js").check();
    await button(page, "Merge").click();
    await expect(page.getByRole("alertdialog")).toContainText("2 line comments");
    await button(page, "Go back").click();
    await button(page, "Request changes").click();
    await field(page, "Changes to request").fill("Nearly there.");
    await button(page, "Send to the agent").click();

    await world.log().gate(2);
    expect(world.agent.prompts[1]).toContain("Nearly there.");
    expect(world.agent.prompts[1]).toContain("limit.js:2\n> const limit = 5;\nMake it ten.");
    expect(world.agent.prompts[1]).toContain("> const limit = 3;\nWhy was it three?");
    await expect(viewed("limit.js")).not.toBeChecked();
    await expect(viewed("other.js")).toBeChecked();
    await expect(button(page, "Delete comment")).toHaveCount(0);

    await choose(page, "Range", "Since last review");
    await expect(viewed("other.js")).toHaveCount(0);
    await expect(region(page, "Diff of the run").locator(".changed")).toHaveText(["5", "10"]);

    await button(page, "Commit message").click();
    await field(page, "Commit message").fill("Allow ten attempts");
    await button(page, "Merge").click();
    await world.log().status("done");
    expect(world.project.git("log", "-1", "--format=%s")).toContain("Allow ten attempts");
  });

  test("renames, binaries, modes, deletions and huge files each say what they are", async () => {
    const shell =
      "mv old.txt 'néw name.txt'; rm gone.txt; chmod +x tool.sh; printf 'a\\0b' > logo.bin; seq 400000 > huge.txt; : > empty.txt; printf end > cut.txt";
    const files = { "old.txt": "the same content\n", "gone.txt": "farewell\n", "tool.sh": "true\n" };
    const { page } = await openWindow(createWorld({ files, script: { turns: [[{ shell }]] } }));
    await startTask(page, "Shuffle the files");

    const expected = [
      "old.txt → néw name.txt",
      "Renamed, with the same content.",
      "A binary file.",
      "too large to show",
      "Only the file's mode changed.",
      "An empty file.",
      "farewell",
      "no newline at the end",
    ];
    for (const text of expected) await expect(region(page, "Diff of the run")).toContainText(text);
  });

  test("a check that keeps failing says so, with its output under Checks and Trace", async () => {
    const { page } = await openWindow(createWorld({ config: { checks: ["echo $((40 + 2)) failures; exit 3"] } }));
    await startTask(page, "Break it");

    await expect(button(region(page, "Checks still fail"), "Resume")).toBeVisible();
    await expect(region(page, "Timeline")).toContainText("The failure went back to the agent");
    await page.getByRole("tab", { name: "Checks" }).click();
    await expect(page.getByRole("tabpanel")).toContainText("exit 3 on");
    await expect(region(page, "Output")).toHaveText("42 failures");
    await page.getByRole("tab", { name: "Trace" }).click();
    await page.getByRole("searchbox", { name: "Filter the trace" }).fill("failed");
    await region(page, "Calls").getByRole("button").first().click();
    await expect(region(page, "Output")).toHaveText("42 failures");
  });

  test("in a low window, a long merge card keeps its buttons, the timeline and the field in view", async () => {
    const checks = Array.from({ length: 20 }, (_, index) => `true "the check with the long name, number ${index}"`);
    const world = createWorld({ config: { checks } });
    const desktop = await openWindow(world);
    const { page } = desktop;
    await startTask(page, "Write a file");
    await button(page, "Commit message").click();

    for (const width of [1200, 600]) {
      await resize(desktop, width, 600);
      for (const part of [button(page, "Merge"), field(page, "Follow-up"), region(page, "Timeline")])
        await expect(part).toBeInViewport({ ratio: 0.99 });
      await expect(page.getByRole("heading", { level: 1 })).toBeInViewport();
    }
  });
});
