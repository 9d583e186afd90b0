import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import which from "which";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";
import { Terminal, WHY_NO_TERMINAL } from "./terminal.ts";

const TITLE = "Fix $(touch ran) `touch ran` a:b %F{red} \\n *";

const SHELLS = {
  bash: { start: ["bash", "--norc"], load: "source ~/script", list: ["Tab", "Tab"] },
  "bash with no compopt": {
    start: ["bash", "--norc"],
    load: "enable -n compopt; source ~/script",
    list: ["Tab", "Tab"],
  },
  zsh: { start: ["zsh", "-f"], load: "autoload compinit; compinit -u -D; source ~/script", list: ["Tab"] },
  fish: { start: ["fish", "--no-config"], load: "set fish_autosuggestion_enabled 0; source ~/script", list: ["Tab"] },
};

for (const [name, { start, load, list }] of Object.entries(SHELLS)) {
  const [shell] = start;
  suite(name, WHY_NO_TERMINAL ?? (which.sync(shell, { nothrow: true }) ? null : `${shell} is not installed`), () => {
    test("Tab completes commands, flags, values, runs and files, and runs no other vibe", async () => {
      const world = createWorld({ files: { "notes.md": "", "nook/a.txt": "" } });
      await world.user.draft({ prompt: TITLE });
      await world.user.draft({ prompt: "Second task" });
      world.project.git("branch", "odd$(touch${IFS}ran)");
      world.project.git("branch", "key=value@here");
      world.data.write({ "models/scripted.json": ["qwen3:8b", "qwen3:32b"].map((id) => ({ id, name: id })) });
      world.home.write({ script: (await world.vibe("completions", shell)).stdout });
      // It only says what it was given, as the proof of what a line came to.
      world.bin.write({ vibe: '#!/bin/sh\necho "$*" >> "$HOME/given"\necho "given: $*."\n' });
      const terminal = new Terminal(world, "--version");
      terminal.tmux("new-window", "-c", world.project.path, ...start);
      terminal.type(`${load}; vibe ready`);
      await terminal.shows("given: ready.");
      const lines = ["ready"];
      const tab = async (typed: string, becomes: string) => {
        terminal.tmux("send-keys", "-l", `vibe ${typed}\t\r`);
        await terminal.shows(`given: ${becomes}.`);
        lines.push(becomes);
      };

      await tab("appr", "approve");
      await tab("agents inst", "agents install");
      await tab("run --workf", "run --workflow");
      await tab("run --workflow=qu", "run --workflow=quick");
      await tab("run --agent scr", "run --agent scripted");
      await tab("run --base od", "run --base odd$(touch${IFS}ran)");
      await tab("run --file not", "run --file notes.md");
      await tab("run --file=not", "run --file=notes.md");
      await tab("run --model qwen3:8", "run --model qwen3:8b");
      await tab("run --model=qwen3:3", "run --model=qwen3:32b");
      await tab("run --base key=", "run --base key=value@here");
      await tab("run --base key=value@h", "run --base key=value@here");
      await tab("resume --model qwen3:8b 2", "resume --model qwen3:8b 2a");
      await tab("show 1", "show 1a");
      terminal.tmux("send-keys", "-l", "vibe show ");
      for (const key of list) terminal.press(key);
      await terminal.shows(/2a .*Second task/);
      await terminal.shows(TITLE.slice(0, 28));
      terminal.press("C-u");
      terminal.type("cd ..; vibe moved");
      lines.push("moved");
      await tab("-C 'project' diff 2", "-C project diff 2a");
      await tab("diff 1", "diff 1");

      expect(world.home.read("given").trimEnd().split("\n")).toEqual(lines);
      expect(world.project.has("ran")).toBe(false);
      expect(terminal.screen).not.toContain("vibe:");
    });
  });
}

test("completing changes nothing in the project or among Vibe's data, and says nothing of errors", async () => {
  const world = createWorld();
  await world.user.draft({ prompt: "First \u202etask\nMore" });
  await world.user.draft({ prompt: "No snapshot" });
  rmSync(world.log("2a").file("run.json"));
  rmSync(world.data.file("projects"), { recursive: true });
  // Every command keeps its compiled code.
  const stamps = () =>
    [world.project.path, world.data.path].flatMap((folder) =>
      readdirSync(folder, { recursive: true, encoding: "utf8" })
        .filter((name) => !name.startsWith("compiled"))
        .map((name) => [name, statSync(join(folder, name)).mtimeMs]),
    );
  const before = stamps();

  expect((await world.vibe("complete", "--", "show", "")).stdout).toBe(
    "words\n2a\tno-snapshot\n1a\tFirst \\u202etask\n",
  );
  expect(stamps()).toEqual(before);

  const outside = await world.vibe("complete", "--", "-C", world.home.path, "show", "");
  expect(outside).toMatchObject({ exitCode: 0, stdout: "words\n", stderr: "" });
});
