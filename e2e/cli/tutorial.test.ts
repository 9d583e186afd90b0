import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { missingPrograms } from "../support/display.ts";
import { BUILT_CLI, PACKAGE_ROOT } from "../support/paths.ts";
import { RunLog } from "../support/run-log.ts";
import { suite } from "../support/suite.ts";
import { until } from "../support/until.ts";
import { createWorld } from "../support/world.ts";
import { Pane } from "./terminal.ts";

/** A line on which the reader types an answer. */
const ANSWERED = /^(.*(?:\(Enter skips\)|\[\w\]\w+):) (\w+)$/;

const YOUR_PROJECT = {
  "package.json": { scripts: { test: "node --test", dev: "vite" } },
  "package-lock.json": { lockfileVersion: 3, packages: { "": {} } },
  "app.test.js": "",
};

/** The page's `console` blocks are one session: each command, with the lines that are shown after it. */
function sessionIn(page: string) {
  const blocks = [...page.matchAll(/```console\n(.*?)```/gs)].map(([, block]) => block);
  const [, ...steps] = blocks.join("").split(/^\$ /m);
  return steps.map((step) => step.trimEnd().split("\n")).map(([command = "", ...lines]) => ({ command, lines }));
}

/** Takes out what differs each time: durations, commits and ports. */
function steady(text: string): string {
  return text
    .replace(/\b(\d+m )?\d+(\.\d)?s\b/g, "TIME")
    .replace(/\b[0-9a-f]{7}\b/g, "COMMIT")
    .replace(/localhost:\d+/g, "ADDRESS");
}

/** `…` stands for any lines, or for the rest of one. All else must be there, line after line. */
function patternOf(lines: string[]): RegExp {
  const escaped = lines.map((line) => steady(line).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return new RegExp(
    `^${escaped.map((line) => (line === "…" ? "(?:.*\n)*?" : `${line.replace("…", ".*")}\n`)).join("")}`,
  );
}

suite("docs/tutorial.md", missingPrograms("tmux", "bash"), () => {
  test("its commands, typed into a terminal as they stand, print what it shows", { timeout: 240_000 }, async () => {
    const session = sessionIn(readFileSync(join(PACKAGE_ROOT, "docs", "tutorial.md"), "utf8"));
    const world = createWorld({ files: YOUR_PROJECT });
    // As after `npm link`. The reader's own project is the world's, and their agent is its scripted one.
    symlinkSync(BUILT_CLI, world.bin.file("vibe"));
    symlinkSync(world.project.path, world.home.file("your-project"));
    const dataDir = ".local/share/vibe";
    for (const file of ["config.json", "agents.json"])
      world.home.write({ [`${dataDir}/${file}`]: world.data.read(file) });
    delete world.env.VIBE_DATA_DIR;
    Object.assign(world.env, { GIT_PAGER: "cat", npm_config_offline: "true", npm_config_audit: "false" });
    const sample = new RunLog(world.home.file(`${dataDir}/samples/sample`), "1a");
    const shell = new Pane(world, ["env", "PS1=[$?] $ ", "bash", "--norc"]);
    await shell.shows("[0] $");

    for (const { command, lines } of session) {
      const start = shell.screen.length + ` ${command}\n`.length;
      const output = () => steady(`${shell.screen.slice(start)}\n`.replaceAll(world.home.path, "/home/you"));
      const waitFor = (pattern: RegExp) =>
        until(
          () => pattern.test(output()),
          () => `${pattern} after ${command}, in:\n${output()}`,
        );
      shell.type(command);
      for (const [index, line] of lines.entries()) {
        const [, question, answer = ""] = ANSWERED.exec(line) ?? [];
        if (line === "^C") {
          await waitFor(patternOf(lines.slice(0, index)));
          shell.press("C-c");
        } else if (question) {
          await waitFor(patternOf([...lines.slice(0, index), question]));
          shell.type(answer);
        }
      }
      // 3 is a run left at its gate, and 130 is Ctrl-C.
      await waitFor(/^\[\d+\] \$\n$/m);
      expect(output()).toMatch(lines.includes("^C") ? /\[(0|130)\] \$\n$/ : /\[[03]\] \$\n$/);
      expect(output()).toMatch(patternOf(lines.filter((line) => line !== "^C")));
    }

    expect(sample.state.outcome).toBe("reverted");
    expect(world.log().state).toMatchObject({ outcome: "merged", checks: [{ passed: true }] });
  });
});
