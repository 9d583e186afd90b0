import { renameSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { holderOf } from "../../engine/store/claim.ts";
import type { Folder } from "../support/folder.ts";
import { createLatch } from "../support/latch.ts";
import type { Script } from "../support/scripted-agent.ts";
import { createWorld, type World } from "../support/world.ts";
import { BUILT_CLI } from "../support/paths.ts";
import { DoomedHost, type Moment } from "./doomed-host.ts";

const HALF_DONE: Script = {
  turns: [[{ write: "first.txt", text: "first\n" }, { wait: "go" }], [{ write: "second.txt", text: "second\n" }]],
};

async function worldAtGate(): Promise<World> {
  const world = createWorld({ config: { checks: ["true"] } });
  await world.user.run({ prompt: "Write a file" });
  return world;
}

async function worldKilledMidTurn(): Promise<World> {
  const world = createWorld({ script: HALF_DONE });
  const owner = world.start("run", "Write two files", "--gates", "none");
  await world.agent.reached("go");
  await owner.stop("SIGKILL");
  return world;
}

async function killAt(world: World, moment: Moment, command: (host: DoomedHost) => Promise<unknown>): Promise<void> {
  const wasKilled = await new DoomedHost(world, moment).live(async (host) => {
    await command(host);
    await host.passed(Infinity);
  });
  expect(wasKilled).toBe(true);
}

function approveAndKillAt(world: World, moment: Moment): Promise<void> {
  const approval = world.log().state.approvals[0]!.id;
  return killAt(world, moment, (host) => host.call("approve", { run: "1a", approval }));
}

function expectNothingLeft({ project }: World): void {
  expect(project.git("branch", "--format=%(refname:short)")).toBe("main");
  expect(project.git("worktree", "list").split("\n")).toHaveLength(1);
  expect(project.git("status", "--porcelain")).toBe("");
}

describe("a host that is killed", () => {
  test.for<Moment>([
    { git: "merge --no-commit", at: "start" },
    { git: "merge --no-commit", at: "end" },
    { git: "commit --quiet --no-verify", at: "end" },
    { git: "update-ref --no-deref", at: "end" },
    { git: "--cleanup=whitespace", at: "start" },
    { git: "--cleanup=whitespace", at: "end" },
    { git: "worktree remove", at: "start" },
    { git: "branch -D", at: "start" },
  ])("at the $at of git $git lands on a moved base once, without asking again", async (moment) => {
    const world = await worldAtGate();
    const tip = world.project.commit({ "newer.txt": "newer\n" });
    await approveAndKillAt(world, moment);

    expect(await world.user.resume()).toMatchObject({ status: "done" });

    expect(world.log().all("approval_requested")).toHaveLength(1);
    expect(world.log().all("checks_passed")).toHaveLength(2);
    expect(world.project.git("rev-list", `${tip}..main`).split("\n")).toEqual(world.landings());
    expect(world.project.git("diff", "--name-only", tip)).toBe("1a.txt");
    expectNothingLeft(world);
  });

  test("in a landing isn't counted as active for the time that it was dead", async () => {
    const world = await worldAtGate();
    await approveAndKillAt(world, { git: "--ff-only", at: "end" });
    const { envelopes, state } = world.log();
    const dayEarlier = (at: string) => new Date(Date.parse(at) - 86_400_000).toISOString();
    const lines = envelopes.map((envelope) => `${JSON.stringify({ ...envelope, at: dayEarlier(envelope.at) })}\n`);
    world.project.write({ [world.log().file("events.jsonl")]: lines.join("") });
    rmSync(world.log().file("run.json"));

    const run = await world.user.show();

    expect(run.outcome).toBe("merged");
    expect(run.active_ms - state.active_ms).toBeLessThan(3_600_000);
  });

  test("while git writes the base's files into the worktree leaves no half merge", async () => {
    const world = await worldAtGate();
    const latch = createLatch(world);
    world.project.commit({ ".gitattributes": "slow.txt filter=slow\n", "early.txt": "early\n", "slow.txt": "slow\n" });
    world.project.git("config", "filter.slow.smudge", `${latch.command}; cat`);
    const owner = world.start("approve", "1a");
    await latch.reached();
    await owner.stop("SIGKILL");

    const resuming = world.start("resume", "1a");
    await expect.poll(() => holderOf(world.log().file("claims"))?.pid).toBe(resuming.pid);
    latch.open();

    expect((await resuming.ended).exitCode).toBe(0);
    expect(world.log().all("approval_requested")).toHaveLength(1);
  });

  test("while git merges a base that conflicts hands that conflict to the agent, and asks only then", async () => {
    const turns = [[{ write: "README.md", text: "agent\n" }], [{ write: "README.md", text: "both\n" }]];
    const world = createWorld({ script: { turns } });
    await world.user.run({ prompt: "Edit the README" });
    const latch = createLatch(world);
    world.project.commit({ ".gitattributes": "slow.txt filter=slow\n", "README.md": "person\n", "slow.txt": "slow\n" });
    world.project.git("config", "filter.slow.smudge", `${latch.command}; cat`);
    const owner = world.start("approve", "1a");
    await latch.reached();
    await owner.stop("SIGKILL");
    world.project.git("config", "--unset", "filter.slow.smudge");
    latch.open();

    expect(await world.user.resume()).toMatchObject({ status: "waiting" });

    expect(world.log().all("conflicts_found")).toMatchObject([{ files: ["README.md"] }]);
    expect(world.log().state.approvals).toMatchObject([{ kind: "merge", changes: { files: 1 } }]);
    expect(world.worktree().read("README.md")).toBe("both\n");
  });

  test("after merging the base asks again if the worktree is then edited", async () => {
    const world = await worldAtGate();
    world.project.commit({ "newer.txt": "newer\n" });
    await approveAndKillAt(world, { git: "merge --no-commit", at: "end" });
    world.worktree().write({ "unseen.txt": "unseen\n" });

    expect(await world.user.resume()).toMatchObject({ status: "waiting" });

    expect(world.log().state.approvals).toMatchObject([{ kind: "merge", changes: { files: 2 } }]);
    expect(world.landings()).toEqual([]);
  });

  test.for<Moment>([
    { git: "worktree add", at: "start" },
    { git: "worktree add", at: "end" },
    { git: "reset --hard", at: "start" },
  ])("at the $at of git $git gets a whole worktree on resume", async (moment) => {
    const world = createWorld();
    await killAt(world, moment, (host) => host.call("create", { prompt: "Write a file", gates: [] }));

    expect(await world.user.resume()).toMatchObject({ status: "done" });

    expect(world.project.git("ls-files")).toBe("1a.txt\nREADME.md");
    expectNothingLeft(world);
  });

  test("between a turn's end and its checkpoint leaves the edits as that turn's, to rewind to", async () => {
    const world = createWorld();
    await killAt(world, { events: ["turn_finished"] }, (host) => host.call("create", { prompt: "Write a file" }));

    await world.user.resume();

    const turns = await (await world.host()).call("turns", { run: "1a" });
    expect(turns).toMatchObject([{ turn: 0 }, { turn: 1, commit: world.log().state.head, changes: { files: 1 } }]);
  });

  test.for<Moment>([{ events: ["work_kept"] }, { git: "worktree remove", at: "end" }])(
    "in a discard, at %j, has it finished by the next reader",
    async (moment) => {
      const world = await worldAtGate();
      world.worktree().write({ "mine.txt": "mine\n" });
      await killAt(world, moment, (host) => host.call("discard", { run: "1a" }));

      const run = await world.user.show();

      expect(run).toMatchObject({ status: "done", outcome: "discarded", approvals: [] });
      expect(world.project.git("ls-tree", "--name-only", run.kept_ref!)).toBe(".vibe\n1a.txt\nREADME.md\nmine.txt");
      expectNothingLeft(world);
    },
  );
});

describe("a git lock that is left", () => {
  test.for(["index.lock", "HEAD.lock", "../../refs/heads/vibe/1a-write-two-files.lock"])(
    "as %s by a run that died is removed",
    async (lock) => {
      const world = await worldKilledMidTurn();
      world.worktree().write({ [`${world.worktree().git("rev-parse", "--git-dir")}/${lock}`]: "" });

      expect(await world.user.resume()).toMatchObject({ status: "done" });

      expect(world.project.git("ls-files")).toBe("README.md\nfirst.txt\nsecond.txt");
    },
  );

  test("in a waiting run's worktree may be the user's, so it is named and kept", async () => {
    const world = await worldAtGate();
    const lock = `${world.worktree().git("rev-parse", "--git-dir")}/index.lock`;
    world.worktree().write({ [lock]: "" });

    expect(await world.user.approve()).toMatchObject({ status: "paused" });
    expect(world.log().state.reason).toContain(lock);

    rmSync(lock);
    expect(await world.user.resume()).toMatchObject({ status: "done" });
    expect(world.landings()).toHaveLength(1);
  });
});

describe("a run whose branch is deleted", () => {
  test.for(["is still there", "is gone too"])("lands what was approved, when its worktree %s", async (worktree) => {
    const world = await worldAtGate();
    if (worktree === "is gone too") world.project.git("worktree", "remove", world.worktree().path);
    world.project.git("update-ref", "-d", `refs/heads/${world.log().state.branch}`);

    expect(await world.user.approve()).toMatchObject({ status: "done" });

    expect(world.project.git("show", "--name-only", "--format=")).toBe("1a.txt");
    expectNothingLeft(world);
  });
});

describe("a project that is moved", () => {
  async function expectToLandAt(world: World, moved: Folder): Promise<void> {
    const resumed = await world.spawn(process.execPath, [BUILT_CLI, "resume", "1a"], { cwd: moved.path }).ended;
    expect(resumed).toMatchObject({ exitCode: 0, stderr: "" });
    expect(moved.git("ls-files")).toBe("README.md\nfirst.txt\nsecond.txt");
    expect(moved.git("status", "--porcelain")).toBe("");
  }

  test("after a kill lands the run, with the edits that no checkpoint had", async () => {
    const world = await worldKilledMidTurn();
    const moved = world.folder("moved");
    renameSync(world.project.path, moved.path);

    await expectToLandAt(world, moved);
  });

  test("under a working run makes its host let go, and lands it from the new place", async () => {
    const world = createWorld({ script: HALF_DONE });
    const moved = world.folder("moved");
    await (await world.host()).call("create", { prompt: "Write two files", gates: [] });
    await world.agent.reached("go");
    const claims = world.log().file("claims").replace(world.project.path, moved.path);
    renameSync(world.project.path, moved.path);
    world.agent.signal("go");

    await expect.poll(() => holderOf(claims)).toBeUndefined();

    expect(world.project.has(".")).toBe(false);
    await expectToLandAt(world, moved);
  });
});
