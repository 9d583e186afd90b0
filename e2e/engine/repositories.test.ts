import { renameSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { Git } from "../../engine/git/git.ts";
import { suite } from "../support/suite.ts";
import { WHY_NO_POSIX_FILES, WHY_NO_SHEBANGS } from "../support/systems.ts";
import { passingUserOf } from "../support/user.ts";
import { createWorld } from "../support/world.ts";

suite("with any name and mode", WHY_NO_POSIX_FILES, () => {
  test("odd names, binary files, links, modes, renames and deletions land as the diff showed them", async () => {
    const edits = [
      `echo a > 'with space.txt'; echo b > ./--force; echo c > ':(glob)*'; echo d > "$(printf 'two\\nlines')"`,
      `echo e > 'naïve 🙂.txt'; printf '\\000\\377' > binary; printf 'caf\\351\\r\\n' > latin1.txt`,
      "ln -s README.md link; chmod +x README.md; mv old.txt new.txt; rm gone.txt",
    ];
    const world = createWorld({
      files: { "old.txt": "moved as it is\n", "gone.txt": "deleted\n" },
      script: { turns: [edits.map((shell) => ({ shell }))] },
    });
    await world.user.run({ prompt: "Make odd files" });
    const copy = world.folder("copy");
    copy.git("clone", world.project.path, ".");
    const { base64 } = await (await world.host()).call("patch", { run: "1a" });
    await world.spawn("sh", ["-c", "base64 -d | git apply --index"], { cwd: copy.path, input: base64 }).ended;

    expect(await world.user.approve()).toMatchObject({ status: "done" });

    expect(world.log().state.changes.files).toBe(11);
    expect(world.project.git("rev-parse", "main^{tree}")).toBe(copy.git("write-tree"));
    expect(world.project.git("status", "--porcelain")).toBe("");
  });
});

test("a project that is moved while a run waits still lands it, with the edits in its worktree", async () => {
  const world = createWorld();
  await world.user.run({ prompt: "Write a file" });
  const worktree = world.worktree();
  worktree.write({ "by-hand.txt": "mine" });
  const moved = world.folder("moved here");
  renameSync(world.project.path, moved.path);
  world.folder("project");

  const user = passingUserOf(world, moved.path);
  expect(await user.approve()).toMatchObject({ status: "waiting" });
  expect(await user.approve()).toMatchObject({ status: "done" });

  expect(moved.git("ls-files")).toBe("1a.txt\nREADME.md\nby-hand.txt");
  expect(worktree.has(".")).toBe(false);
});

test("a base that is checked out in another worktree of the user's is updated there", async () => {
  const world = createWorld();
  const release = world.folder("release");
  world.project.git("worktree", "add", "-b", "release", release.path);

  await world.user.run({ prompt: "Write a file", base: "release", gates: [] });

  expect(release.read("1a.txt")).toBe("done\n");
  expect(release.git("status", "--porcelain")).toBe("");
  expect(world.project.has("1a.txt")).toBe(false);
});

test.for(["merge", "rebase"])("a %s that the user is in the middle of is left alone", async (operation) => {
  const world = createWorld();
  const { project } = world;
  project.git("switch", "--create", "side");
  project.commit({ "README.md": "side\n" });
  project.git("switch", "main");
  const tip = project.commit({ "README.md": "main\n" });
  await world.user.run({ prompt: "Write a file" });
  expect(() => project.git(operation, "side")).toThrow("Command failed");
  const conflicted = project.read("README.md");

  await world.user.approve();

  expect(world.log().state).toMatchObject({ status: "paused", reason_code: "landing_blocked" });
  expect(project.git("rev-parse", "main")).toBe(tip);
  expect(project.read("README.md")).toBe(conflicted);
  project.git(operation, "--abort");
  expect(await world.user.resume()).toMatchObject({ status: "done" });
});

test("a submodule is still in what lands, though the worktree never fetched it", async () => {
  const world = createWorld();
  const library = world.folder("library");
  library.git("init");
  library.commit({ "index.js": "" });
  world.project.git("-c", "protocol.file.allow=always", "submodule", "add", library.path, "library");
  world.project.git("commit", "--message", "Add a submodule");

  expect(await world.user.run({ prompt: "Write a file", gates: [] })).toMatchObject({ status: "done" });

  expect(world.project.git("show", "--name-only", "--format=", "main")).toBe("1a.txt");
});

test("a working run whose .vibe is cleaned away stops, says why, and leaves its work in git", async () => {
  const world = createWorld({
    script: { turns: [[{ write: "a.txt", text: "a" }], [{ wait: "go" }, { say: "More." }, { wait: "never" }]] },
  });
  await world.user.run({ prompt: "Write a file" });
  const { branch } = world.log().state;
  const owner = world.start("send", "1a", "Go on");
  await world.agent.reached("go");

  rmSync(world.project.file(".vibe"), { recursive: true });
  world.agent.signal("go");

  expect(await owner.ended).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("events.jsonl") });
  expect(world.processes()).toEqual([]);
  expect(world.project.git("show", `${branch}:a.txt`)).toBe("a");
});

test("the work of an agent that deletes its worktree's link to git still lands", async () => {
  const world = createWorld({ script: { turns: [[{ shell: "rm .git; echo a > a.txt" }]] } });

  await world.user.run({ prompt: "Break things", gates: [] });

  expect(world.project.git("show", "--name-only", "--format=", "main")).toBe("a.txt");
});

suite("on a Mac with no developer tools", WHY_NO_SHEBANGS, () => {
  test("the error says how to get git, and its stub's exit code passes for no answer", async () => {
    const { bin, env, project } = createWorld();
    rmSync(bin.file("git"));
    bin.write({
      git: "#!/bin/sh\necho 'xcode-select: note: No developer tools were found, requesting install.' >&2\nexit 1\n",
    });

    await expect(new Git(project.path, env).test(["diff", "--quiet"])).rejects.toThrow("xcode-select --install");
  });
});
