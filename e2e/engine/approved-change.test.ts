// What lands is what was approved.
import { rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import which from "which";
import { createLatch } from "../support/latch.ts";
import { suite } from "../support/suite.ts";
import { WHY_NO_SHEBANGS } from "../support/systems.ts";
import { COLLECT_GARBAGE, shellTurns, userOf } from "../support/user.ts";
import { createWorld, type World } from "../support/world.ts";

const LINES = "1\n2\n3\n4\n5\n6\n7\n8\n9\n";

/** Puts a git before the real one, which first runs a shell command if its arguments match. */
function interceptGit(world: World, pattern: string, command: string): void {
  rmSync(world.bin.file("git"));
  const real = which.sync("git");
  world.bin.write({ git: `#!/bin/sh\nGIT=${real}\ncase "$*" in ${pattern}) ${command};; esac\nexec $GIT "$@"\n` });
}

describe("a commit that the user drops doesn't come back, if they drop it", () => {
  test("while the pre-commit hook runs", async () => {
    const world = createWorld();
    world.project.commit({ "mistake.txt": "oops" });
    const user = await userOf(world);
    await user.run();
    const latch = createLatch(world);
    world.project.write({ ".git/hooks/pre-commit": `#!/bin/sh\n${latch.command}\n` });
    const approving = user.approve();
    await latch.reached();
    world.project.git("reset", "--hard", "HEAD~");
    latch.open();

    expect((await approving).outcome).toBe("merged");
    expect(world.project.git("ls-files")).toBe("1a.txt\nREADME.md");
  });

  suite("through a git of the test's", WHY_NO_SHEBANGS, () => {
    test.for([
      { where: "in their checkout", drop: "$GIT reset -q --hard HEAD~", branch: "main" },
      { where: "from a base that isn't checked out", drop: "$GIT branch -f main main~", branch: "other" },
    ])("$where, in the instant before git moves the base", async ({ drop, branch }) => {
      const world = createWorld();
      world.project.commit({ "mistake.txt": "oops" });
      const user = await userOf(world);
      await user.run();
      world.project.git("checkout", "--quiet", "-B", branch);
      interceptGit(world, "*--ff-only*|*--no-write-fetch-head*", `[ -e ~/dropped ] || { touch ~/dropped; ${drop}; }`);

      expect((await user.approve()).outcome).toBe("merged");

      expect(world.project.git("log", "--format=%s", "main")).toBe("Do it\nFirst commit");
      expect(world.project.git("status", "--porcelain")).toBe("");
    });
  });
});

test("an approval doesn't hold for less than was approved, when the base had a part of it and drops that", async () => {
  const world = createWorld({ script: { turns: [[{ shell: "echo a > a; echo b > b" }]] } });
  const user = await userOf(world);
  await user.run();
  world.project.commit({ b: "b\n" });
  const latch = createLatch(world);
  world.project.write({ ".git/hooks/pre-commit": `#!/bin/sh\n${latch.command}\n` });
  const approving = user.approve();
  await latch.reached();
  world.project.git("reset", "--hard", "HEAD~");
  latch.open();

  expect((await approving).approvals).toMatchObject([{ cautions: [expect.stringContaining("altered the change")] }]);
  expect(world.project.git("ls-files")).toBe("README.md");
});

test("a landing stands if the user commits on it and drops that again before it is confirmed", async () => {
  const world = createWorld();
  const user = await userOf(world);
  await user.run();
  const drop = "touch oops && git add oops && git commit -qm Oops && git reset -q --hard HEAD~";
  world.project.write({ ".git/hooks/post-merge": `#!/bin/sh\n${drop}\n` });

  expect((await user.approve()).outcome).toBe("merged");
  expect(world.project.git("log", "--format=%s", "main")).toBe("Do it\nFirst commit");
});

test("a hook that slips in a commit of its own lands nothing", async () => {
  const world = createWorld();
  const user = await userOf(world);
  await user.run();
  world.project.write({
    ".git/hooks/post-commit": "#!/bin/sh\ngit -c core.hooksPath=/ commit -q --allow-empty -m Extra\n",
  });

  expect((await user.approve()).reason_code).toBe("landing_blocked");
  expect(world.project.git("rev-list", "--count", "main")).toBe("1");
});

test("a clean merge that alters the change is shown again", async () => {
  const world = createWorld({
    files: { ".gitattributes": "list merge=ours\n", list: LINES },
    script: shellTurns("sed -i s/1/agent/ list"),
  });
  world.project.git("config", "merge.ours.driver", "true");
  const user = await userOf(world);
  await user.run();
  const tip = world.project.commit({ list: LINES.replace("9", "user") });

  expect((await user.approve()).approvals).toMatchObject([{ cautions: [expect.stringContaining("altered")] }]);
  expect(world.project.git("rev-parse", "main")).toBe(tip);
});

test("a clean merge keeps the approval when the base renames the file and edits other lines", async () => {
  const world = createWorld({ files: { list: LINES }, script: shellTurns("sed -i s/1/agent/ list") });
  const user = await userOf(world);
  await user.run();
  world.project.git("mv", "list", "moved");
  world.project.write({ moved: LINES.replace("9", "u") });
  world.project.git("commit", "--quiet", "--all", "--message", "Move");

  expect((await user.approve()).outcome).toBe("merged");
  expect(world.project.read("moved")).toBe(LINES.replace("1", "agent").replace("9", "u"));
});

describe.for([
  { what: "deletes a file that the run edits", says: "deleted it", change: ["rm", "--quiet", "file"] },
  { what: "changes a binary that the run changes", says: "can't merge", change: ["add", "file"] },
])("when the base $what", ({ says, change }) => {
  async function conflict(resolution: string) {
    const world = createWorld({
      files: { file: "\0first" },
      script: { turns: [[{ shell: "printf '\\0agent' > file; touch a" }, { wait: "go" }], [{ shell: resolution }]] },
    });
    const user = await userOf(world);
    const running = user.run({ gates: [] });
    await world.agent.reached("go");
    if (change[0] === "add") world.project.write({ file: "\0user" });
    world.project.git(...change);
    world.project.git("commit", "--quiet", "--message", "Change it");
    world.agent.signal("go");
    return { world, user, run: await running };
  }

  test("an agent that does nothing has resolved nothing, and a person must choose", async () => {
    const { world, user, run } = await conflict("true");

    expect(world.agent.prompts[1]).toContain(says);
    expect(run).toMatchObject({
      status: "paused",
      reason_code: "conflict",
      reason: expect.stringContaining(": file."),
    });
    expect((await user.resume()).approvals).toMatchObject([{ cautions: [expect.stringContaining("in file")] }]);
    expect(world.landings()).toEqual([]);
    expect((await user.approve()).outcome).toBe("merged");
  });

  test("an agent that chooses has resolved it", async () => {
    const { world, run } = await conflict("git checkout -q main -- file 2>/dev/null || git rm -q file");

    expect(run.outcome).toBe("merged");
    expect(world.project.git("show", "--name-only", "--format=", "main")).toBe("a");
  });
});

test("a resolution that undoes the base's other lines is named, and is new since the last review", async () => {
  const world = createWorld({
    files: { list: LINES, other: LINES },
    script: shellTurns("sed -i s/1/agent/ list other", "git checkout -q --ours list"),
  });
  const user = await userOf(world);
  await user.run();
  world.project.commit({
    list: LINES.replace("1", "user").replace("9", "kept"),
    other: LINES.replace("9", "kept"),
    newer: "",
  });

  const { approvals } = await user.approve();

  expect(approvals).toMatchObject([
    { cautions: [expect.stringContaining("undid other changes that main made to list")] },
  ]);
  expect(await user.changed("review")).toEqual(["list"]);
  const { base64 } = await user.host.call("patch", { run: "1a", since: "review" });
  expect(Buffer.from(base64, "base64").toString()).toContain("-kept\n");
});

test("undoing a run whose commit was squashed with another's takes back its own change alone", async () => {
  const world = createWorld();
  const user = await userOf(world);
  for (const prompt of ["One", "Two"]) await user.run({ prompt, gates: [] });
  const messages = world.project.git("log", "-2", "--format=%B");
  world.project.git("reset", "--soft", "HEAD~2");
  world.project.git("commit", "--quiet", "--message", messages);
  await world.spawn("sh", ["-c", COLLECT_GARBAGE]).ended;

  await user.undo("1a");
  expect(world.project.git("ls-files")).toBe("2a.txt\nREADME.md");
  expect(world.project.git("log", "-1", "--format=%s")).toBe('Revert "One"');
  await user.undo("2a");
  expect(world.project.git("ls-files")).toBe("README.md");
});

test("undoing a run leaves a rename and a reordering that were amended into its commit", async () => {
  const world = createWorld({ files: { old: "x\n", list: "1\n2\n" } });
  const user = await userOf(world);
  await user.run({ gates: [] });
  world.project.git("mv", "old", "new");
  world.project.write({ list: "2\n1\n" });
  world.project.git("commit", "--quiet", "--all", "--amend", "--no-edit");

  await user.undo();

  expect(world.project.git("show", "--name-status", "--format=", "main")).toBe("D\t1a.txt");
});

test("an approval doesn't outlast a rival's merge", async () => {
  const world = createWorld();
  const user = await userOf(world);
  for (const run of await user.host.call("race", { prompt: "Race", entrants: [{}, {}] })) await user.rested(run);
  world.project.write({ "1a.txt": "in the way" });
  expect((await user.approve("1a")).reason_code).toBe("landing_blocked");
  await user.approve("1b");
  rmSync(world.project.file("1a.txt"));

  expect((await user.resume("1a")).approvals).toMatchObject([
    { cautions: [expect.stringContaining("1b has already won")] },
  ]);
  expect(world.landings("1a")).toEqual([]);
  expect((await user.approve("1a")).outcome).toBe("merged");
});

describe("a fast-forward that fails on the way leaves the checkout as it was, when", () => {
  async function expectWhole(world: World, fault: () => unknown, remedy: () => unknown): Promise<string | null> {
    world.project.commit({ ".gitattributes": "z filter=fussy\n", edited: "old\n", gone: "old\n", mine: "old\n" });
    world.agent.follow(shellTurns("echo new > edited && rm gone && mkdir new && echo new > new/a && echo new > z"));
    const user = await userOf(world);
    await user.run();
    world.project.write({ mine: "uncommitted\n" });
    fault();

    const { status, reason } = await user.approve();
    expect(status).toBe("paused");
    expect(world.project.git("status", "--porcelain")).toBe(" M mine");
    expect(world.project.has("new")).toBe(false);

    remedy();
    expect((await user.resume()).outcome).toBe("merged");
    expect(world.project.git("status", "--porcelain")).toBe(" M mine");
    return reason;
  }

  test("a file can't be written", async () => {
    const world = createWorld();
    const set = (key: string, value: string) => world.project.git("config", `filter.fussy.${key}`, value);
    const fault = () => [set("clean", "cat"), set("smudge", "false"), set("required", "true")];
    expect(await expectWhole(world, fault, () => set("smudge", "cat"))).toContain("fussy");
  });

  test("the branch is locked", async () => {
    const world = createWorld();
    const lock = ".git/refs/heads/main.lock";
    const fault = () => world.project.write({ [lock]: "" });
    expect(await expectWhole(world, fault, () => rmSync(world.project.file(lock)))).toContain("main.lock");
  });
});

suite(
  "a change that is on the base is not shown as failed, if the git that confirms it is killed",
  WHY_NO_SHEBANGS,
  () => {
    const killWhile = (condition: string) =>
      `if [ -e "$HOME/../project/1a.txt" ] && ${condition}; then touch ~/killed; kill -9 $$; fi`;

    test("once", async () => {
      const world = createWorld();
      interceptGit(world, "*rev-list*|*show-ref*", killWhile("[ ! -e ~/killed ]"));

      expect((await (await userOf(world)).run({ gates: [] })).outcome).toBe("merged");
      expect(world.home.has("killed")).toBe(true);
    });

    test("each time, and a discard then finds that it has landed", async () => {
      const world = createWorld();
      interceptGit(world, "*rev-list*|*show-ref*", killWhile("[ ! -e ~/calm ]"));
      const user = await userOf(world);

      expect(await user.run({ gates: [] })).toMatchObject({
        status: "paused",
        reason: expect.stringContaining("may or may not"),
      });
      world.home.write({ calm: "" });

      await expect(user.discard()).rejects.toThrow("1a is merged");
    });
  },
);
