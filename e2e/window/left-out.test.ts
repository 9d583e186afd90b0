import { test } from "vitest";
import { whyNoDesktop } from "../support/desktop.ts";
import { suite } from "../support/suite.ts";
import { shellTurns, userOf } from "../support/user.ts";
import { createWorld } from "../support/world.ts";
import { auditor } from "./auditor.ts";
import { button, expect, field, openWindow, showRun } from "./window.ts";

suite("what doesn't land, in the window", whyNoDesktop(), () => {
  test("a conflict asks for a choice, the gate names what is dropped and refused, and the end what is kept", async () => {
    const work = "echo more >> old.js && mkdir -p src/lib && echo util > src/lib/util.js && echo main > src/main.js";
    const world = createWorld({
      files: { ".gitignore": "lib/\n", "old.js": "old\n" },
      config: { checks: ["test -e src/lib/util.js"] },
      script: shellTurns(work, "true"),
    });
    const hook = '#!/bin/sh\ngrep -q ^feat "$1" || { echo "The subject must start with a type."; exit 1; }\n';
    const user = await userOf(world);
    await user.run({ prompt: "Add a helper for dates" });
    world.project.git("rm", "--quiet", "old.js");
    world.project.git("commit", "--quiet", "--message", "Drop old.js");
    world.project.write({ ".git/hooks/commit-msg": hook });
    await user.approve();
    await user.host.close();
    const desktop = await openWindow(world);
    const { page } = desktop;
    const { audit, problems } = auditor(desktop);
    const warnings = page.getByRole("list", { name: "Before you merge" });
    await showRun(page, "1a");

    await expect(button(page, "Tell the agent what to do")).toBeVisible();
    await audit("conflict-choice");
    await button(page, "Go to the merge gate").click();

    await expect(warnings).toContainText("Nobody resolved the conflict with main in old.js");
    await expect(warnings).toContainText("not in the change: src/lib/util.js");
    await audit("gate-warnings");
    await button(page, "Merge").click();

    await expect(warnings).toContainText("The subject must start with a type.");
    await button(page, "Commit message").click();
    await expect(field(page, "Commit message")).toHaveValue("Add a helper for dates");
    await field(page, "Commit message").fill("feat: add a helper");
    await audit("gate-message-refused");
    await button(page, "Merge").click();

    await expect(button(page, "Copy their folder")).toBeVisible();
    await audit("done-kept-files");
    expect(world.project.git("log", "-1", "--format=%s")).toBe("feat: add a helper");
    expect(problems).toEqual([]);
  });
});
