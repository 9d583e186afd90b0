import { readdirSync, rmSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { LIMITS } from "../../engine/contract/limits.ts";
import { createWorld } from "../support/world.ts";

describe("before the first turn", () => {
  test("the agent gets a worktree of the base outside the project, and the user's checkout is untouched", async () => {
    const world = createWorld();
    world.project.write({ "README.md": "My own edit\n" });

    await world.user.run({ prompt: "Add a login" });

    const worktree = world.worktree();
    expect(worktree.path.startsWith(world.data.file("worktrees/"))).toBe(true);
    expect(world.agent.received("session/new")).toMatchObject([{ cwd: worktree.path }]);
    expect(worktree.git("branch", "--show-current")).toBe("vibe/1a-add-a-login");
    expect(worktree.read("README.md")).toBe("# Project\n");
    expect(world.project.git("status", "--porcelain")).toBe(" M README.md");
  });

  test("the ignored files named in copy are there for setup, and never land", async () => {
    const world = createWorld({
      files: { ".gitignore": ".env\n*.pem\nbuilt\n" },
      config: { copy: [".env"], setup: ["cp .env built"] },
      script: { turns: [[{ write: ".gitignore", text: "built\n" }]] },
    });
    world.project.write({ ".env": "SECRET=1\n", "other.pem": "key" });

    await world.user.run({ prompt: "Stop ignoring things" });
    expect(world.worktree().read("built")).toBe("SECRET=1\n");
    expect(world.worktree().has("other.pem")).toBe(false);

    await world.user.approve();
    expect(world.project.git("show", "--name-only", "--format=", "main")).toBe(".gitignore");
  });

  test("init proposes an ignored .env, so that the next run has it", async () => {
    const world = createWorld({ files: { ".gitignore": ".env\n" } });
    world.project.write({ ".env": "SECRET=1\n" });

    expect((await world.vibe("init", "--json")).json.copy).toEqual([".env"]);
    await world.user.run({ prompt: "Write a file" });

    expect(world.worktree().read(".env")).toBe("SECRET=1\n");
  });

  test("a file that setup changes is named, unless git ignores it", async () => {
    const world = createWorld({
      files: { ".gitignore": "built\n", "deps.lock": "1\n" },
      config: { setup: ["echo 2 > deps.lock; touch built"] },
    });

    await world.user.run({ prompt: "Write a file" });

    expect(world.log().all("notice")).toMatchObject([{ message: expect.stringContaining("changed deps.lock, which") }]);
  });

  test("a failing setup pauses the run with no agent started, and is tried again on resume", async () => {
    const world = createWorld({ config: { setup: ['test -e "$HOME/ready" || { echo no compiler; exit 7; }'] } });
    const log = world.log();

    const { exitCode, stdout } = await world.vibe("run", "Write a file");
    expect(exitCode).toBe(3);
    expect(stdout.match(/^ +no compiler$/gm)).toHaveLength(1);
    expect(stdout).toContain("vibe set 1a --setup COMMAND");
    expect(log.state).toMatchObject({ status: "paused", reason_code: "setup_failed" });
    const failure = await log.event("setup_finished", { exit_code: 7 });
    expect(world.project.read(failure.output_file)).toBe("no compiler\n");
    expect(world.agent.record).toEqual([]);

    world.home.write({ ready: "" });
    await world.user.resume();
    expect(log.state.status).toBe("waiting");
  });

  test("setup, the agent and checks get the user's environment and the run's variables", async () => {
    const report = (name: string) => `echo "$MINE $VIBE_RUN $VIBE_PROJECT $VIBE_PORT$ELECTRON_RUN_AS_NODE" > ~/${name}`;
    const world = createWorld({
      config: { setup: [report("setup")], checks: [report("check")] },
      script: { turns: [[{ shell: report("agent") }, { write: "a.txt", text: "a" }]] },
    });
    Object.assign(world.env, { MINE: "mine", ELECTRON_RUN_AS_NODE: "yes" });

    await world.user.run({ prompt: "Write a file" });

    for (const name of ["setup", "agent", "check"]) {
      expect(world.home.read(name).replace(/ \d{4,5}\n$/, " PORT")).toBe(`mine 1a ${world.project.path} PORT`);
    }
  });
});

describe("a checkpoint", () => {
  test("names a huge file and leaves it out", async () => {
    const huge = `truncate -s ${LIMITS.checkpointFileBytes + 1} dump.bin && git add dump.bin`;
    const world = createWorld({ script: { turns: [[{ shell: huge }, { write: "a.txt", text: "a" }]] } });

    await world.user.run({ prompt: "Dump", gates: [] });

    expect(world.log().all("files_left_out")).toMatchObject([
      { files: ["dump.bin"], reason: expect.stringContaining("50 MiB") },
    ]);
    expect(world.project.read("a.txt")).toBe("a");
    expect(world.project.git("rev-list", "--all", "--objects")).not.toContain("dump.bin");
  });

  test("takes in commits that the agent made itself, even on another branch", async () => {
    const own = "git switch -qc mine && echo a > a.txt && git add . && git commit -qm Mine && echo b > b.txt";
    const world = createWorld({ script: { turns: [[{ shell: own }]] } });

    await world.user.run({ prompt: "Commit by yourself", gates: [] });

    expect(world.project.git("show", "--name-only", "--format=", "main")).toBe("a.txt\nb.txt");
    expect(world.project.git("rev-list", "--count", "main")).toBe("2");
  });
});

describe("a worktree that is removed by hand", () => {
  test("is rebuilt from the branch and set up again", async () => {
    const world = createWorld({
      files: { ".gitignore": "built\n" },
      config: { setup: ["touch built"] },
      script: { turns: [[{ write: "a.txt", text: "a" }], [{ shell: "test -e built && cp a.txt b.txt" }]] },
    });
    await world.user.run({ prompt: "Write a file" });
    rmSync(world.worktree().path, { recursive: true });

    await world.user.send("Copy it");
    await world.user.approve();

    expect(world.project.read("b.txt")).toBe("a");
  });

  test("still shows its diff, and lands what was approved", async () => {
    const world = createWorld();
    await world.user.run({ prompt: "Write a file" });
    world.project.git("worktree", "remove", world.worktree().path);

    expect((await world.user.call("diff", { run: "1a" })).files).toMatchObject([{ path: "1a.txt" }]);
    expect(await world.user.approve()).toMatchObject({ status: "done" });
    expect(world.project.read("1a.txt")).toBe("done\n");
  });
});

describe("discarding", () => {
  test("a run that has no worktree removes nothing", async () => {
    const world = createWorld();
    world.project.write({ "notes.txt": "mine" });
    await world.user.draft({ prompt: "Some day" });

    expect(await world.user.discard()).toMatchObject({ status: "done", outcome: "discarded" });

    expect(readdirSync(world.project.path).toSorted()).toEqual([".git", ".vibe", "README.md", "notes.txt"]);
    expect(world.project.git("status", "--porcelain", "--branch")).toBe("## main\n?? notes.txt");
  });

  test("never removes a folder only because the log names it", async () => {
    const world = createWorld();
    await world.user.run({ prompt: "Write a file" });
    const precious = world.folder("precious");
    precious.write({ "thesis.txt": "mine" });
    const file = world.log().file("events.jsonl");
    world.project.write({ [file]: world.project.read(file).replaceAll(world.worktree().path, precious.path) });
    rmSync(world.log().file("run.json"));

    expect(await world.user.discard()).toMatchObject({ outcome: "discarded" });

    expect(precious.read("thesis.txt")).toBe("mine");
  });

  test("keeps commits and uncommitted edits under a ref", async () => {
    const world = createWorld();
    await world.user.run({ prompt: "Write a file" });
    const worktree = world.worktree();
    worktree.write({ "by-hand.txt": "uncommitted" });

    const { kept_ref } = await world.user.discard();
    world.project.git("gc", "--quiet", "--prune=now");

    expect(kept_ref).toMatch(/^refs\/vibe\//);
    expect(world.project.git("show", `${kept_ref}:1a.txt`, `${kept_ref}:by-hand.txt`)).toBe("done\nuncommitted");
    expect(worktree.has(".")).toBe(false);
    expect(world.project.git("branch", "--format=%(refname:short)")).toBe("main");
  });

  test("a working run stops its agent, and keeps what it had written", async () => {
    const world = createWorld({ script: { turns: [[{ write: "a.txt", text: "a" }, { wait: "never" }]] } });
    const running = world.user.run({ prompt: "Hang" });
    await world.agent.reached("never");

    const { kept_ref } = await world.user.discard();
    await running;

    expect(world.project.git("show", `${kept_ref}:a.txt`)).toBe("a");
    expect(world.processes()).toEqual([]);
  });
});

test.for(["approve", "discard"] as const)(
  "the clean-up after %s removes a link, and not what it leads to",
  async (command) => {
    const world = createWorld({ files: { ".gitignore": "shared\n" } });
    const outside = world.folder("outside");
    outside.write({ "keep.txt": "mine" });
    await world.user.run({ prompt: "Write a file" });
    const worktree = world.worktree();
    symlinkSync(outside.path, worktree.file("shared"));

    await world.user[command]();

    expect(worktree.has(".")).toBe(false);
    expect(outside.read("keep.txt")).toBe("mine");
  },
);

test("looking at a run never locks or rewrites an index", async () => {
  const world = createWorld();
  await world.user.run({ prompt: "Write a file" });
  const checkouts = [world.project, world.worktree()];
  // With a file's time changed, a plain `git status` takes the lock to refresh the index.
  for (const checkout of checkouts) utimesSync(checkout.file("README.md"), 1, 1);
  const indexes = checkouts.map((checkout) => checkout.file(checkout.git("rev-parse", "--git-path", "index")));
  const stamps = () => indexes.map((index) => statSync(index).mtimeMs);
  const before = stamps();

  const host = await world.host();
  await host.call("project", {});
  await host.call("list", {});
  await host.call("files", { query: "" });
  await host.call("diff", { run: "1a" });
  await host.call("patch", { run: "1a" });

  expect(stamps()).toEqual(before);
});

test("after git clean removes .vibe, the work is still on its branch and its number is not reused", async () => {
  const world = createWorld();
  await world.user.run({ prompt: "Write a file" });
  const { branch } = world.log().state;
  world.project.git("clean", "-xdff");

  expect((await world.user.draft({ prompt: "Write a file" })).id).toBe("2a");
  expect(world.project.git("show", `${branch}:1a.txt`)).toBe("done");
});
