import { describe, expect, test } from "vitest";
import { holderOf } from "../../engine/store/claim.ts";
import { createLatch } from "../support/latch.ts";
import { BUILT_CLI } from "../support/paths.ts";
import { createWorld, type World } from "../support/world.ts";

async function worldWithMerge() {
  const world = createWorld();
  expect(await world.user.run({ prompt: "Write a file", gates: [] })).toMatchObject({ status: "done" });
  return world;
}

function undoCommits(world: World) {
  return world.project.git("log", "main", "--format=%H", "--grep=Vibe-Undo:").split("\n").filter(Boolean);
}

/** Holds git just before it moves main. */
function holdBase(world: World, then = "true") {
  const latch = createLatch(world);
  const script = `if [ "$1" = prepared ] && grep -q refs/heads/main; then ${latch.command}; ${then}; fi`;
  world.project.write({ ".git/hooks/reference-transaction": `#!/bin/sh\n${script}\n` });
  return latch;
}

describe("undoing a merge", () => {
  test("adds one commit, and keeps later commits and uncommitted edits", async () => {
    const world = await worldWithMerge();
    const later = world.project.commit({ "later.txt": "later\n" });
    world.project.write({ "README.md": "Staged\n" });
    world.project.git("add", "README.md");
    world.project.write({ "README.md": "Edited\n" });

    expect((await world.vibe("undo", "1a")).stdout).toMatch(/^1a: Reverted\n +\w{7} on main takes it back/);

    expect(world.project.git("log", "-1", "--format=%P %an %s")).toBe(`${later} Test User Revert "Write a file"`);
    expect([world.project.has("1a.txt"), world.project.has("later.txt")]).toEqual([false, true]);
    expect(world.project.git("status", "--porcelain")).toBe("MM README.md");
    expect(world.log().state).toMatchObject({ outcome: "reverted", revert_commit: undoCommits(world)[0] });
    const again = await world.vibe("undo", "1a");
    expect(again).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("already undone") });
  });

  test("finds a commit that was amended, on a base that isn't checked out", async () => {
    const world = await worldWithMerge();
    world.project.git("commit", "--amend", "--no-edit", "--date=2001-01-01T00:00:00Z");
    world.project.git("switch", "--create", "other");

    expect(await world.user.undo()).toMatchObject({ outcome: "reverted" });

    expect(world.project.git("ls-tree", "--name-only", "main")).toBe("README.md");
    expect(world.project.has("1a.txt")).toBe(true);
  });

  test.for<[string, (world: World) => unknown, string]>([
    ["a later commit conflicts", ({ project }) => project.commit({ "1a.txt": "more\n" }), "undoing 1a: 1a.txt"],
    ["an edit is in the way", ({ project }) => project.write({ "1a.txt": "mine\n" }), "in the way: 1a.txt"],
    ["it was reverted by hand", ({ project }) => project.git("revert", "--no-edit", "HEAD"), "already gone"],
    ["the base was reset", ({ project }) => project.git("reset", "--hard", "HEAD^"), "no longer has the commit"],
    [
      "the commit can't be signed",
      ({ project }) => [project.git("config", "commit.gpgSign", "true"), project.git("config", "gpg.program", "false")],
      "sign",
    ],
  ])("is refused, and changes nothing, when %s", async ([, arrange, message]) => {
    const world = await worldWithMerge();
    arrange(world);
    const state = () => [world.project.git("rev-parse", "HEAD"), world.project.git("diff", "HEAD")];
    const before = state();

    await expect(world.user.undo()).rejects.toThrow(message);

    expect(state()).toEqual(before);
    expect(world.log().state.outcome).toBe("merged");
    expect(world.log().all("revert_abandoned")).toHaveLength(world.log().all("revert_started").length);
  });

  test("asked for twice at once beside a landing, happens once and loses neither", async () => {
    const world = await worldWithMerge();
    await world.user.run({ prompt: "Write another" });

    const [first, second, landing] = await Promise.all([
      world.vibe("undo", "1a"),
      world.vibe("undo", "1a"),
      world.vibe("approve", "2a"),
    ]);

    expect(new Set([first.exitCode, second.exitCode])).toEqual(new Set([0, 1]));
    expect(landing.exitCode).toBe(0);
    expect(undoCommits(world)).toHaveLength(1);
    expect(world.project.git("ls-files")).toBe("2a.txt\nREADME.md");
  });

  test("killed while the base is moving, is found done by the next command", async () => {
    const world = await worldWithMerge();
    const latch = holdBase(world);
    const undoing = world.start("undo", "1a");
    await latch.reached();
    await undoing.stop("SIGKILL");

    const again = world.start("undo", "1a");
    await expect.poll(() => holderOf(world.log().file("claims"))?.pid).toBe(again.pid);
    latch.open();

    expect((await again.ended).stderr).toContain("already undone");
    expect(world.log().state.outcome).toBe("reverted");
    expect(undoCommits(world)).toHaveLength(1);
    expect(world.project.git("status", "--porcelain")).toBe("");
  });

  test("killed before a move that then fails, is still merged, and can be undone", async () => {
    const world = await worldWithMerge();
    world.project.git("switch", "--create", "other");
    const latch = holdBase(world, "exit 1");
    const undoing = world.start("undo", "1a");
    await latch.reached();
    await undoing.stop("SIGKILL");
    latch.open();

    expect((await world.user.show()).outcome).toBe("merged");
    expect(world.log().types.at(-1)).toBe("revert_abandoned");
    world.project.write({ ".git/hooks/reference-transaction": "#!/bin/sh\n" });
    expect(await world.user.undo()).toMatchObject({ outcome: "reverted" });
    expect(undoCommits(world)).toHaveLength(1);
  });

  test("is refused to an agent", async () => {
    const world = await worldWithMerge();
    const env = { VIBE_RUN: "2a" };

    const refused = await world.spawn(process.execPath, [BUILT_CLI, "undo", "1a", "--json"], { env }).ended;

    expect(refused.json.error.code).toBe("forbidden");
    expect(undoCommits(world)).toEqual([]);
  });
});

describe("undoing a discard", () => {
  test("brings the run back with its uncommitted edits, to be checked and merged", async () => {
    const world = createWorld({ config: { checks: ["true"] } });
    await world.user.run({ prompt: "Write a file" });
    await expect(world.user.undo()).rejects.toThrow("Only a merged or discarded run");
    world.worktree().write({ "mine.txt": "by hand\n" });
    await world.user.discard();
    world.project.git("gc", "--quiet", "--prune=now");

    const back = await world.user.undo();

    expect(back).toMatchObject({ status: "paused", outcome: null, changes: { files: 2 } });
    expect(await world.user.resume()).toMatchObject({ status: "waiting" });
    expect(await world.user.approve()).toMatchObject({ status: "done" });
    expect(world.project.read("1a.txt") + world.project.read("mine.txt")).toBe("done\nby hand\n");
    expect(world.agent.prompts).toHaveLength(1);
    expect(world.log().all("validation_finished")).toHaveLength(2);
  });

  test("can be done again after a second discard, with the later work", async () => {
    const world = createWorld();
    await world.user.run({ prompt: "Write a file" });
    for (const command of ["discard", "undo", "resume"] as const) await world.user[command]();
    world.worktree().write({ "later.txt": "later\n" });
    for (const command of ["discard", "undo", "resume"] as const) await world.user[command]();

    expect(world.worktree().git("ls-files")).toBe("1a.txt\nREADME.md\nlater.txt");
  });

  test("makes a discarded draft a draft again", async () => {
    const world = createWorld();
    await world.user.draft({ prompt: "Write a file", gates: [] });
    await world.user.discard();

    expect((await world.user.undo()).status).toBe("draft");
    expect(await world.user.start()).toMatchObject({ status: "done" });
  });
});
