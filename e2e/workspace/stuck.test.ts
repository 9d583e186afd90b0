// Every stop has a way on, and discard always works.
import { cpSync, readdirSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { signalProcess } from "../../engine/system/identity.ts";
import { Folder } from "../support/folder.ts";
import { createLatch } from "../support/latch.ts";
import { BUILT_CLI } from "../support/paths.ts";
import { keptFiles, shellTurns, userOf } from "../support/user.ts";
import { createWorld, type World } from "../support/world.ts";

const GIT_DIR = '"$(git rev-parse --git-dir)"';

function expectNothingLeft({ project, data }: World): void {
  expect(project.git("branch", "--format=%(refname:short)")).toBe("main");
  expect(project.git("worktree", "list").split("\n")).toHaveLength(1);
  expect(readdirSync(data.file("worktrees"))).toEqual([]);
}

test.for([
  { did: "replaces .git with a repository of its own", shell: "rm -rf .git && git init -q" },
  { did: "deletes .git", shell: "rm .git" },
  { did: "has git forget the worktree", shell: `rm -rf ${GIT_DIR}` },
  { did: "deletes the index", shell: `rm ${GIT_DIR}/index` },
  { did: "damages the index", shell: `echo rubbish > ${GIT_DIR}/index` },
  { did: "leaves a lock", shell: `touch ${GIT_DIR}/index.lock` },
])("a run lands after its agent $did", async ({ shell }) => {
  const world = createWorld({ script: shellTurns(`echo a > a && echo edited > README.md && ${shell}`) });
  const user = await userOf(world);
  await user.run();

  expect(await user.changed()).toEqual(["README.md", "a"]);
  expect((await user.approve()).outcome).toBe("merged");
  expect(world.project.read("README.md")).toBe("edited\n");
  expectNothingLeft(world);
});

test("a repository that replaced .git is kept with its commits, also when a person did that at the gate", async () => {
  const world = createWorld();
  const user = await userOf(world);
  await user.run();
  const worktree = world.worktree();
  rmSync(worktree.file(".git"));
  worktree.git("init", "--quiet");
  worktree.commit({ mine: "mine\n" }, "Mine");

  expect(await user.changed()).toEqual(["1a.txt"]);
  const { kept_ref, kept_files } = await user.discard();

  expect(world.project.git("show", `${kept_ref}:mine`)).toBe("mine");
  expect(world.project.git("-C", kept_files[0]!.folder, "log", "--format=%s")).toBe("Mine");
  expectNothingLeft(world);
});

test("in a sparse checkout, a file outside the cone lands, and nothing else outside it changes", async () => {
  const world = createWorld({
    files: { "in/a": "a\n", "out/b": "b\n", "out/c": "c\n" },
    script: shellTurns("mkdir out && echo new > out/new && echo edited > out/b"),
  });
  world.project.git("sparse-checkout", "set", "in");
  const user = await userOf(world);
  await user.run();
  world.project.commit({ "in/newer": "newer\n" });

  expect((await user.approve()).outcome).toBe("merged");

  expect(world.project.git("show", "--name-status", "--format=", "main")).toBe("M\tout/b\nA\tout/new");
});

test("a run for which no checkpoint can be made is discarded with its whole worktree kept", async () => {
  const world = createWorld({
    files: { ".gitattributes": "*.bad filter=bad\n" },
    script: shellTurns("echo x > x.bad"),
  });
  world.project.git("config", "filter.bad.clean", "false");
  world.project.git("config", "filter.bad.required", "true");
  const user = await userOf(world);
  expect((await user.run()).status).toBe("failed");

  const run = await user.discard();

  expect(run.outcome).toBe("discarded");
  expect(keptFiles(run)).toMatchObject([{ "x.bad": "x\n" }]);
  expectNothingLeft(world);
});

test("a lock that may be a person's doesn't stop a discard", async () => {
  const world = createWorld();
  const user = await userOf(world);
  await user.run();
  world.worktree().write({ mine: "mine\n", [`${world.worktree().git("rev-parse", "--git-dir")}/index.lock`]: "" });

  const { kept_ref } = await user.discard();

  expect(world.project.git("show", `${kept_ref}:mine`)).toBe("mine");
  expectNothingLeft(world);
});

test.for(["discard", "approve"])("after a discard is killed with its git, %s works", async (command) => {
  const world = createWorld({ files: { ".gitattributes": "slow filter=slow\n" } });
  await world.vibe("run", "Write a file", "--no-wait");
  const latch = createLatch(world);
  world.project.git("config", "filter.slow.clean", `${latch.command}; cat`);
  world.worktree().write({ slow: "mine\n" });
  const discarding = world.start("discard", "1a");
  await latch.reached();
  for (const { pid } of world.processes()) signalProcess(pid, "SIGKILL");
  await discarding.ended;
  latch.open();

  await world.vibe(command, "1a");

  const run = world.log().state;
  expect(run.status).toBe(command === "discard" ? "done" : "waiting");
  expect(world.project.git("show", `${run.head}:slow`)).toBe("mine");
});

describe("a copy of the project", () => {
  async function copyAtGate() {
    const world = createWorld();
    await world.vibe("run", "Write a file", "--no-wait");
    const copy = new Folder(world.root.file("copy"), world.env);
    cpSync(world.project.path, copy.path, { recursive: true, preserveTimestamps: true });
    const inCopy = (...args: string[]) => world.spawn(process.execPath, [BUILT_CLI, ...args], { cwd: copy.path }).ended;
    world.worktree().write({ "original.txt": "the original's\n" });
    return { world, copy, inCopy };
  }

  test.for(["approve", "discard"])("can %s its run, and leaves the original's alone", async (command) => {
    const { world, copy, inCopy } = await copyAtGate();

    expect((await inCopy(command, "1a")).exitCode).toBe(0);

    expect(copy.has("1a.txt")).toBe(command === "approve");
    expect(copy.git("branch", "--format=%(refname:short)")).toBe("main");
    expect(world.project.has("1a.txt")).toBe(false);
    expect(world.worktree().git("status", "--porcelain")).toBe("?? original.txt");
    expect(world.worktree().git("rev-parse", "--git-common-dir")).toBe(world.project.file(".git"));
  });

  test("keeps its own worktree once the original's is gone", async () => {
    const { world, copy, inCopy } = await copyAtGate();
    await inCopy("send", "1a", "Go on");
    const { worktree } = (await inCopy("show", "1a", "--json")).json;
    new Folder(worktree, world.env).write({ "copy.txt": "the copy's\n" });
    await world.vibe("discard", "1a");

    const { kept_ref } = (await inCopy("discard", "1a", "--json")).json;

    expect(copy.git("ls-tree", "--name-only", kept_ref)).toBe("1a.txt\nREADME.md\ncopy.txt");
  });
});

test("a conflict can be resolved in a file whose own text has conflict markers", async () => {
  const example = "<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> other\n\n";
  const world = createWorld({
    files: { guide: `${example}old\n` },
    script: shellTurns("sed -i s/old/agent/ guide", "touch a", "git show main:guide | sed s/user/both/ > guide"),
  });
  const user = await userOf(world);
  await user.run();
  world.project.commit({ guide: `${example}user\n` });

  expect((await user.approve()).approvals).toMatchObject([{ kind: "merge" }]);
  await user.approve();

  expect(world.project.read("guide")).toBe(`${example}both\n`);
});
