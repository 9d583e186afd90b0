import { rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { createLatch } from "../support/latch.ts";
import { createWorld, type World, type WorldOptions } from "../support/world.ts";

async function worldAtGate(options?: WorldOptions): Promise<World> {
  const world = createWorld(options);
  await world.user.run({ prompt: "Write a file" });
  expect(world.log().state.status).toBe("waiting");
  return world;
}

async function patchOf(world: World): Promise<string> {
  return Buffer.from((await world.user.call("patch", { run: "1a" })).base64, "base64").toString();
}

test("a run lands as one commit of the user's with a trailer, and then its worktree and branch go", async () => {
  const world = await worldAtGate({
    script: { turns: [[{ write: "a.txt", text: "a" }], [{ write: "b.txt", text: "b" }]] },
  });
  const { project } = world;
  const worktree = world.worktree();
  await world.user.send("And another");
  const { commit: approved } = await world.log().gate(2);

  await world.user.approve();

  const run = world.log().state;
  expect(run).toMatchObject({ status: "done", outcome: "merged", merged_commit: project.git("rev-parse", "main") });
  expect(project.git("log", "--format=%s by %an")).toBe("Write a file by Test User\nFirst commit by Test User");
  expect(project.git("log", "-1", "--format=%(trailers)")).toBe(`Vibe-Run: ${run.uuid}`);
  expect(project.git("diff", approved!, "main")).toBe("");
  expect(project.git("status", "--porcelain")).toBe("");
  expect(worktree.has(".")).toBe(false);
  expect(project.git("branch", "--format=%(refname:short)")).toBe("main");
  expect(project.git("for-each-ref", "--contains", approved!, "--format=%(refname)")).toBe(run.kept_ref);
});

test("the approval can replace the commit's message", async () => {
  const world = await worldAtGate();

  await world.user.approve("1a", { commit_message: "#12: Say it my way" });

  expect(world.project.git("log", "-1", "--format=%s")).toBe("#12: Say it my way");
  expect(world.landings()).toHaveLength(1);
});

test("a base that isn't checked out moves, and the user's checkout stays where it is", async () => {
  const world = await worldAtGate();
  world.project.git("switch", "--create", "elsewhere");

  await world.user.approve();

  expect(world.project.git("show", "main:1a.txt")).toBe("done");
  expect(world.project.git("status", "--porcelain", "--branch")).toBe("## elsewhere");
  expect(world.project.has("1a.txt")).toBe(false);
});

test("an edit to the worktree after the gate opened is checked and shown before it lands", async () => {
  const world = await worldAtGate({ config: { checks: ["true"] } });
  world.worktree().write({ "late.txt": "unseen" });

  expect(await world.user.approve()).toMatchObject({ status: "waiting" });

  const { commit } = await world.log().gate(2);
  expect(world.landings()).toEqual([]);
  expect(world.log().all("committed", { commit })).toMatchObject([{ cause: "outside", files: ["late.txt"] }]);
  expect(world.log().all("validation_finished", { commit })).toHaveLength(1);
  await world.user.approve();
  expect(world.project.read("late.txt")).toBe("unseen");
});

describe("the user's uncommitted work", () => {
  test("in other files is kept byte for byte, staged or not", async () => {
    const world = await worldAtGate();
    const { project } = world;
    project.write({ "README.md": "staged\r\n" });
    project.git("add", "README.md");
    project.write({ "README.md": "unstaged\r\n\0", "notes.txt": "untracked" });

    expect(await world.user.approve()).toMatchObject({ status: "done" });

    expect(project.git("status", "--porcelain")).toBe("MM README.md\n?? notes.txt");
    expect(project.read("README.md")).toBe("unstaged\r\n\0");
    expect(project.git("show", ":README.md")).toBe("staged");
    expect(project.git("stash", "list")).toBe("");
  });

  test.for([
    { kind: "an edited", file: "README.md" },
    { kind: "an untracked", file: "new.txt" },
    { kind: "an ignored", file: "local.env" },
  ])("in $kind file that the run changes pauses the landing and is named", async ({ file }) => {
    const world = await worldAtGate({
      files: { ".gitignore": "*.env\n" },
      script: { turns: [[{ shell: `echo theirs > ${file} && git add --force ${file}` }]] },
    });
    world.project.git("config", "merge.autoStash", "true");
    world.project.write({ [file]: "mine" });

    expect(await world.user.approve()).toMatchObject({ status: "paused" });
    expect(world.log().state).toMatchObject({ reason_code: "landing_blocked", reason: expect.stringContaining(file) });
    expect(world.project.read(file)).toBe("mine");

    rmSync(world.project.file(file));
    world.project.git("restore", ".");
    expect(await world.user.resume()).toMatchObject({ status: "done" });
    expect(world.project.read(file)).toBe("theirs\n");
  });
});

describe("a landing that doesn't happen is no success, and keeps the branch", () => {
  async function expectNotLanded(world: World): Promise<void> {
    expect((await world.user.approve()).status).toMatch(/^(waiting|paused|failed)$/);
    const { outcome, branch } = world.log().state;
    expect(outcome).toBeNull();
    expect(world.log().types).not.toContain("merged");
    expect(world.project.git("show", `${branch}:1a.txt`)).toBe("done");
    expect(world.worktree().read("1a.txt")).toBe("done\n");
  }

  test("when git reports success but the base doesn't hold the change", async () => {
    const world = await worldAtGate();
    world.project.write({ ".git/hooks/post-merge": "#!/bin/sh\ngit reset --quiet --hard ORIG_HEAD\n" });
    await expectNotLanded(world);
  });

  test("when another git holds the checkout's lock, and it lands once that is gone", async () => {
    const world = await worldAtGate();
    world.project.write({ ".git/index.lock": "" });
    await expectNotLanded(world);
    expect(world.log().state.reason).toContain("index.lock");

    rmSync(world.project.file(".git/index.lock"));
    expect(await world.user.resume()).toMatchObject({ status: "done" });
    expect(world.landings()).toHaveLength(1);
  });

  test("when the base is gone", async () => {
    const world = await worldAtGate();
    world.project.git("branch", "--move", "trunk");
    await expectNotLanded(world);
    expect(world.log().state.reason).toContain("main");
  });

  test("when signing fails", async () => {
    const world = createWorld();
    world.project.git("config", "commit.gpgSign", "true");
    world.project.git("config", "gpg.program", "false");
    await world.user.run({ prompt: "Write a file" });
    await expectNotLanded(world);
    expect(world.agent.prompts).toHaveLength(1);
  });
});

describe("when the base has moved", () => {
  const EDIT_README = [{ write: "README.md", text: "# The agent's\n" }];

  test("a clean merge is checked again, and lands with no second question", async () => {
    const world = await worldAtGate({ config: { checks: ["ls"] } });
    const moved = world.project.commit({ "newer.txt": "newer" });

    expect(await world.user.approve()).toMatchObject({ status: "done" });

    expect(world.log().all("validation_finished").at(-1)!.preview).toMatch(/1a\.txt.*newer\.txt/s);
    expect(world.project.git("log", "-1", "--format=%P")).toBe(moved);
    expect(world.project.git("show", "--name-only", "--format=", "main")).toBe("1a.txt");
    expect(world.log().all("approval_requested")).toHaveLength(1);
  });

  test("a merge that fails the checks goes to the agent, and its fix is shown", async () => {
    const world = await worldAtGate({
      config: { checks: ["test ! -e newer.txt || test -e fix.txt"] },
      script: { turns: [EDIT_README, [{ write: "fix.txt", text: "fix" }]] },
    });
    world.project.commit({ "newer.txt": "newer" });

    expect(await world.user.approve()).toMatchObject({ status: "waiting" });

    expect(world.landings()).toEqual([]);
    const { files } = await world.user.call("diff", { run: "1a" });
    expect(files).toMatchObject([{ path: "README.md" }, { path: "fix.txt" }]);
    expect(await world.user.approve()).toMatchObject({ status: "done" });
  });

  test("a conflict goes to the agent, and a resolution that reverts newer code is shown before it lands", async () => {
    const world = await worldAtGate({ script: { turns: [EDIT_README, [{ run: "cat README.md" }, ...EDIT_README]] } });
    const moved = world.project.commit({ "README.md": "# The user's\n" });

    expect(await world.user.approve()).toMatchObject({ status: "waiting" });

    expect(world.log().all("conflicts_found")).toMatchObject([{ files: ["README.md"] }]);
    expect(world.agent.prompts[1]).toContain("README.md");
    expect(world.log().all("tool_returned")[1]!.preview).toContain("<<<<<<<");
    expect(world.project.git("rev-parse", "main")).toBe(moved);
    expect(await patchOf(world)).toContain("-# The user's\n+# The agent's");

    expect(await world.user.approve()).toMatchObject({ status: "done" });
    expect(world.project.git("log", "-1", "--format=%P")).toBe(moved);
  });

  test("conflict markers that the agent leaves never land, even with no gate", async () => {
    const world = createWorld({ script: { turns: [[...EDIT_README, { wait: "go" }]] } });
    const running = world.user.run({ prompt: "Edit the README", gates: [] });
    await world.agent.reached("go");
    const moved = world.project.commit({ "README.md": "# The user's\n" });
    world.agent.signal("go");

    expect(await running).toMatchObject({ status: "paused" });
    expect(world.log().state.reason).toContain("README.md");
    expect(world.project.git("rev-parse", "main")).toBe(moved);
  });

  test("backwards, the commits that the user dropped don't come back", async () => {
    const world = createWorld();
    world.project.commit({ "mistake.txt": "oops" });
    await world.user.run({ prompt: "Write a file" });
    world.project.git("reset", "--hard", "HEAD~");

    expect(await world.user.approve()).toMatchObject({ status: "done" });

    expect(world.project.git("ls-files")).toBe("1a.txt\nREADME.md");
    expect(world.project.git("rev-list", "--count", "main")).toBe("2");
  });

  test("while the landing commit was being made, the user's commit is kept", async () => {
    const world = await worldAtGate();
    const latch = createLatch(world);
    world.project.write({ ".git/hooks/pre-commit": `#!/bin/sh\n${latch.command}\n` });
    const landing = world.user.approve();
    await latch.reached();
    const moved = world.project.commit({ "newer.txt": "newer" });
    latch.open();

    expect(await landing).toMatchObject({ status: "done" });
    expect(world.project.git("log", "-1", "--format=%P")).toBe(moved);
    expect(world.project.git("ls-files")).toBe("1a.txt\nREADME.md\nnewer.txt");
  });

  test("to hold the same change, no empty commit lands", async () => {
    const world = await worldAtGate();
    const moved = world.project.commit({ "1a.txt": "done\n" });

    await world.user.approve();

    expect(world.project.git("rev-parse", "main")).toBe(moved);
    expect(world.log().state).toMatchObject({ status: "paused", reason_code: "no_changes" });
  });
});

describe("the user's commit hooks", () => {
  test("run for the landing, and for no checkpoint", async () => {
    const world = createWorld();
    for (const hook of ["pre-commit", "commit-msg", "post-commit"]) {
      world.project.write({ [`.git/hooks/${hook}`]: `#!/bin/sh\necho ${hook} >> ~/hooks\n` });
    }
    await world.user.run({ prompt: "Write a file" });
    expect(world.home.has("hooks")).toBe(false);

    await world.user.approve();

    expect(world.home.read("hooks")).toBe("pre-commit\ncommit-msg\npost-commit\n");
  });

  test("that fail count as a failing check, and the fix is shown", async () => {
    const world = await worldAtGate({
      script: { turns: [[{ write: "a.txt", text: "TODO" }], [{ write: "a.txt", text: "done" }]] },
    });
    world.project.write({ ".git/hooks/pre-commit": "#!/bin/sh\n! grep -H TODO a.txt\n" });

    expect(await world.user.approve()).toMatchObject({ status: "waiting" });
    expect(world.log().all("validation_finished")).toMatchObject([{ passed: false }]);
    expect(world.agent.prompts[1]).toContain("a.txt:TODO");
    expect(world.landings()).toEqual([]);

    expect(await world.user.approve()).toMatchObject({ status: "done" });
    expect(world.project.read("a.txt")).toBe("done");
  });

  test.for([
    { how: "and stage them", ending: "git add 1a.txt" },
    { how: "and leave them unstaged", ending: "true" },
    { how: "and fail", ending: "exit 1" },
  ])("that rewrite files $how make a change that is shown before it lands", async ({ ending }) => {
    const world = await worldAtGate();
    const hook = `#!/bin/sh\ngrep -q formatted 1a.txt && exit\necho formatted > 1a.txt\n${ending}\n`;
    world.project.write({ ".git/hooks/pre-commit": hook });

    expect(await world.user.approve()).toMatchObject({ status: "waiting" });
    expect(world.landings()).toEqual([]);
    expect(await patchOf(world)).toContain("+formatted");

    expect(await world.user.approve()).toMatchObject({ status: "done" });
    expect(world.project.read("1a.txt")).toBe("formatted\n");
  });

  test("in an ignored folder, which no worktree has, still run", async () => {
    const world = await worldAtGate({ files: { ".gitignore": ".hooks\n" } });
    world.project.write({ ".hooks/pre-commit": "#!/bin/sh\ntouch ~/hook-ran\n" });
    world.project.git("config", "core.hooksPath", ".hooks");

    await world.user.approve();

    expect(world.home.has("hook-ran")).toBe(true);
    expect(world.log().all("notice")).toMatchObject([{ message: expect.stringContaining(".hooks") }]);
  });

  test("in a folder that is missing are reported", async () => {
    const world = await worldAtGate();
    world.project.git("config", "core.hooksPath", ".hooks");

    await world.user.approve();

    expect(world.log().all("notice")).toMatchObject([{ message: expect.stringContaining(".hooks") }]);
  });
});
