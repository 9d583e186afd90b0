// An agent may use any git command, and leave it in any state.
import { describe, expect, test } from "vitest";
import which from "which";
import { LIMITS } from "../../engine/contract/limits.ts";
import { suite } from "../support/suite.ts";
import { COLLECT_GARBAGE, keptFiles, shellTurns, userOf } from "../support/user.ts";
import { createWorld, type World } from "../support/world.ts";

const HUGE = `truncate -s ${LIMITS.checkpointFileBytes + 1}`;

function landed({ project }: World): string {
  return project.git("show", "--name-status", "--format=", "main");
}

test("checkpoints that the agent amends outlive git's garbage collection", async () => {
  const amend = `echo two > a && git commit -qa --amend -m Amended && ${COLLECT_GARBAGE}`;
  const world = createWorld({ script: shellTurns("echo one > a", amend) });
  const user = await userOf(world);
  const { approvals } = await user.run();
  await user.rested(await user.host.call("reject", { run: "1a", approval: approvals[0]!.id, reason: "Again" }));

  expect(await user.changed("review")).toEqual(["a"]);
  await user.host.call("rewind", { run: "1a", turn: 1 });
  expect(world.worktree().read("a")).toBe("one\n");
});

test("commits that the agent left behind are kept and named, and a run's other refs go", async () => {
  const detour = "git switch -q --detach && echo lost > x && git add x && git commit -qm Detour && git switch -q -";
  const world = createWorld({ script: shellTurns(`${detour} && touch a`) });

  const { kept_ref } = await (await userOf(world)).run({ gates: [] });

  expect(world.log().all("notice")).toMatchObject([{ message: expect.stringContaining(`${kept_ref}-earlier`) }]);
  expect(world.project.git("show", `${kept_ref}-earlier:x`)).toBe("lost");
  expect(world.project.git("for-each-ref", "--format=%(refname)", "refs/vibe")).toBe(
    `${kept_ref}\n${kept_ref}-earlier`,
  );
});

test("a stash of the agent's is named, and one of the user's is not", async () => {
  const world = createWorld({ script: shellTurns("echo stashed > x && git stash -qu && touch a") });
  world.project.write({ "README.md": "mine\n" });
  world.project.git("stash", "--quiet");

  expect((await (await userOf(world)).run()).approvals[0]!.left_out).toEqual(["stash@{0}"]);
});

describe("what lands on a base that has moved is what the gate showed, after the agent has", () => {
  test.for([
    { did: "amended its starting commit", next: "git add -A && git commit -q --amend -m Amended" },
    { did: "reset to before its starting commit", next: "git reset -q --soft HEAD~" },
    { did: "started an orphan branch", next: "git checkout -q --orphan fresh" },
    {
      did: "committed on an orphan branch",
      next: "git checkout -q --orphan fresh && git add -A && git commit -qm New",
    },
    {
      did: "set how its branch merges",
      next: 'git config "branch.$(git branch --show-current).mergeOptions" "-s ours"',
    },
  ])("$did", async ({ next }) => {
    const world = createWorld({ script: shellTurns(`rm debug.txt && echo a > a && ${next}`) });
    world.project.commit({ "debug.txt": "debug\n" });
    const user = await userOf(world);
    await user.run();
    world.project.commit({ "newer.txt": "newer\n" });
    expect(await user.changed()).toEqual(["a", "debug.txt"]);

    expect((await user.approve()).outcome).toBe("merged");

    expect(landed(world)).toBe("A\ta\nD\tdebug.txt");
  });

  test("merged a branch and dropped its change, which the base then takes in", async () => {
    const world = createWorld({ script: shellTurns("git merge -q -s ours --no-edit side && touch a") });
    world.project.git("switch", "--quiet", "--create", "side");
    world.project.commit({ "side.txt": "side\n" });
    world.project.git("switch", "--quiet", "main");
    const user = await userOf(world);
    await user.run();
    world.project.git("merge", "--quiet", "side");

    await user.approve();

    expect(landed(world)).toBe("A\ta");
  });

  test("merged the base, and in a later turn gone back to before that", async () => {
    const world = createWorld({
      script: shellTurns("touch a", "git merge -q --no-edit main", "git reset -q --hard HEAD~"),
    });
    const user = await userOf(world);
    await user.run();
    world.project.commit({ "newer.txt": "newer\n" });
    await user.send();
    await user.send();

    expect(await user.changed()).toEqual(["a"]);
    await user.approve();
    expect(landed(world)).toBe("A\ta");
  });
});

describe("a worktree that may lack some of the work comes to the gate, even with none set, when the agent", () => {
  test.for([
    { did: "leaves a rebase", shell: "git rebase -q --exec false main 2>/dev/null; true", says: "git rebase" },
    { did: "stays at an old commit", shell: "git checkout -q HEAD~2 && touch c", says: "lacks commits" },
  ])("$did", async ({ shell, says }) => {
    const commit = (name: string) => `touch ${name} && git add . && git commit -qm ${name}`;
    const world = createWorld({ script: shellTurns(`${commit("a")} && ${commit("b")} && ${shell}`) });
    const user = await userOf(world);

    expect((await user.run({ gates: [] })).approvals).toMatchObject([{ cautions: [expect.stringContaining(says)] }]);
    expect(world.worktree().git("status")).toContain("nothing to commit");
    const { outcome, kept_ref } = await user.approve();

    expect(outcome).toBe("merged");
    expect(world.project.git("ls-tree", "--name-only", `${kept_ref}-earlier`)).toContain("b");
  });
});

test("a conflict of the agent's own is not put down to the base", async () => {
  const clash =
    "echo one > README.md && git stash -q && echo two > README.md && git commit -qam Two; git stash pop; true";
  const world = createWorld({ script: shellTurns(clash, "echo both > README.md") });

  const { stdout } = await world.vibe("run", "Edit", "--gates", "none");

  expect(stdout).toContain("A git command in the worktree left conflicts in README.md");
  expect(stdout + world.agent.prompts[1]).not.toMatch(/has moved|base branch/);
  expect(world.project.read("README.md")).toBe("both\n");
});

describe("the guards hold on the change", () => {
  test("when the agent commits a copied file and a huge one by itself", async () => {
    const world = createWorld({
      config: { copy: [".env.local"] },
      script: shellTurns(`${HUGE} dump.bin && touch a && git add -A && git commit -qm Everything`),
    });
    world.project.write({ ".env.local": "SECRET=1\n" });
    const user = await userOf(world);

    expect((await user.run()).approvals[0]!.left_out).toEqual(["dump.bin"]);
    const run = await user.approve();

    expect(landed(world)).toBe("A\ta");
    expect(run.kept_files).toMatchObject([{ files: ["dump.bin"] }]);
  });

  test("for more copied files than an event can name", async () => {
    const names = Array.from(
      { length: 2000 },
      (_, index) => `local/settings-of-one-of-the-many-services-${index}.json`,
    );
    const world = createWorld({ config: { copy: ["local/*.json"] }, script: shellTurns("touch a") });
    world.project.write(Object.fromEntries(names.map((name) => [name, "{}"])));

    await (await userOf(world)).run({ gates: [] });

    expect(landed(world)).toBe("A\ta");
  });

  test("but not against a huge file that the base brings, or that the run only moves", async () => {
    const world = createWorld({ script: shellTurns("git mv old.bin moved.bin") });
    const commitHuge = (name: string) => world.project.commit({ [name]: name.padEnd(LIMITS.checkpointFileBytes + 1) });
    commitHuge("old.bin");
    const user = await userOf(world);
    await user.run();
    commitHuge("new.bin");

    await user.approve();

    expect(world.project.git("ls-files")).toBe("README.md\nmoved.bin\nnew.bin");
  });

  test("nor against a tracked file in a folder that copy names", async () => {
    const world = createWorld({
      files: { "config/app.json": "old\n" },
      config: { copy: ["config"] },
      script: shellTurns("echo new > config/app.json"),
    });
    world.project.write({ "config/local.json": "secret\n" });

    await (await userOf(world)).run({ gates: [] });

    expect(landed(world)).toBe("M\tconfig/app.json");
  });
});

suite("with LFS", which.sync("git-lfs", { nothrow: true }) ? null : "git-lfs is not on the PATH", () => {
  test("a huge file counts as its pointer, and lands", async () => {
    const world = createWorld({ script: shellTurns(`${HUGE} model.bin`) });
    world.project.git("lfs", "install", "--local");
    world.project.commit({ ".gitattributes": "*.bin filter=lfs diff=lfs merge=lfs -text\n" });

    const run = await (await userOf(world)).run({ gates: [] });

    expect(world.project.git("show", "main:model.bin")).toContain(`size ${LIMITS.checkpointFileBytes + 1}`);
    expect(keptFiles(run)).toEqual([]);
  });
});

test("a copied file is in no commit of a run that is discarded before its setup has passed", async () => {
  const world = createWorld({
    config: { copy: [".env.local"], setup: ["test -e ~/ok"] },
    script: shellTurns("touch a"),
  });
  world.project.write({ ".env.local": "SECRET=1\n" });
  const user = await userOf(world);
  await user.run({ gates: [] });
  await user.discard();
  await user.undo();
  world.home.write({ ok: "" });

  expect((await user.resume()).outcome).toBe("merged");

  expect(world.project.git("log", "--all", "--format=%s", "--", ".env.local")).toBe("");
});

describe("with no gate set, the base's work is not undone unasked when the agent", () => {
  const LINES = "1\n2\n3\n4\n5\n6\n7\n8\n9\n";
  async function runWhileBaseMoves(shell: string) {
    const world = createWorld({
      files: { list: LINES },
      script: { turns: [[{ shell: "sed -i s/1/agent/ list && git commit -qam Mine" }, { wait: "go" }, { shell }]] },
    });
    world.project.commit({ unpushed: "unpushed\n" });
    const running = (await userOf(world)).run({ gates: [] });
    await world.agent.reached("go");
    world.project.commit({ list: LINES.replace("1", "user").replace("9", "fix") });
    world.agent.signal("go");
    return running;
  }

  test.for([
    { did: "squashes onto a base that has moved", shell: "git reset -q --soft main", file: "list" },
    {
      did: "merges it and keeps its own file",
      shell: "git merge main; git checkout --ours list; git add list",
      file: "list",
    },
    { did: "starts again from an older commit", shell: "git reset -q --hard HEAD~2 && touch a", file: "unpushed" },
  ])("$did", async ({ shell, file }) => {
    expect((await runWhileBaseMoves(shell)).approvals).toMatchObject([
      { cautions: [expect.stringContaining(`undoes what main did to ${file}.`)] },
    ]);
  });

  test("but a rebase that only chooses between conflicting lines lands", async () => {
    expect((await runWhileBaseMoves("git rebase -q -X theirs main")).outcome).toBe("merged");
  });
});
