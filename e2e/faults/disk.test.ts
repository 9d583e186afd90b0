import { expect, test } from "vitest";
import type { Script } from "../support/scripted-agent.ts";
import { suite } from "../support/suite.ts";
import { shellTurns, userOf } from "../support/user.ts";
import { createWorld, type World } from "../support/world.ts";
import { mountSmallDisk, whyNoMounts } from "./mounts.ts";

const TALKATIVE: Script = {
  turns: [
    [
      { write: "first.txt", text: "first\n" },
      { daemon: "sleep 600" },
      { say: "Half way." },
      { wait: "go" },
      { say: "word ".repeat(2000), times: 100 },
      { wait: "never" },
    ],
    [{ write: "second.txt", text: "second\n" }],
  ],
};

function mountStore(world: World) {
  return mountSmallDisk(world.project.file(".vibe"));
}

function expectLandedOnce(world: World, ...files: string[]): void {
  const { envelopes } = world.log();
  expect(envelopes.map(({ seq }) => seq)).toEqual(envelopes.map((_, index) => index + 1));
  expect(world.landings()).toHaveLength(1);
  expect(world.project.git("show", "--name-only", "--format=").split("\n")).toEqual(files);
  expect(world.project.git("status", "--porcelain")).toBe("");
}

suite("a full disk", whyNoMounts(), () => {
  test("stops a working run and says why, and with space the run goes on from all that was shown", async () => {
    const world = createWorld({ script: TALKATIVE });
    const disk = mountStore(world);
    const owner = world.start("run", "Write two files", "--gates", "none");
    await world.agent.reached("go");
    const follower = world.start("events", "1a", "--follow");
    await follower.printed("Half way.");

    disk.fill();
    world.agent.signal("go");

    const { exitCode, stdout, stderr } = await owner.ended;
    expect(exitCode).not.toBe(0);
    expect(stdout + stderr).toMatch("Free some disk space");
    expect(await follower.ended).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining("Free some disk space"),
    });
    expect(world.processes()).toEqual([]);
    const stopped = { status: "interrupted", reason: expect.stringMatching(/^The run stopped .* The disk is full/) };
    expect(stdout + stderr).not.toContain("unexpectedly");
    expect((await world.vibe("show", "1a", "--json")).json).toMatchObject(stopped);

    disk.free();
    expect((await world.vibe("show", "1a", "--json")).json).toMatchObject(stopped);
    expect(world.log().state).toMatchObject(stopped);
    expect((await world.vibe("resume", "1a")).exitCode).toBe(0);
    expect(world.log().envelopes.slice(0, follower.envelopes.length)).toEqual(follower.envelopes);
    expectLandedOnce(world, "first.txt", "second.txt");
  });

  test("doesn't keep a killed owner's run from being shown as interrupted, or its agent from being stopped", async () => {
    const world = createWorld({ script: TALKATIVE });
    const disk = mountStore(world);
    const owner = world.start("run", "Write two files");
    await world.agent.reached("go");
    await owner.stop("SIGKILL");
    disk.fill();

    const [run] = (await world.vibe("list", "--json")).json;

    expect(run).toMatchObject({ status: "interrupted", reason: expect.stringContaining("Free some disk space") });
    expect(world.processes()).toEqual([]);
  });

  test("refuses a new task and a decision, which leave nothing behind", async () => {
    const world = createWorld();
    const disk = mountStore(world);
    await world.vibe("run", "Write a file", "--no-wait");
    const before = world.log().envelopes;
    disk.fill();

    for (const command of [
      ["add", "Another"],
      ["reject", "1a"],
    ]) {
      const { error } = (await world.vibe(...command, "--json")).json;
      expect(error).toMatchObject({ code: "storage", message: expect.stringContaining("Free some disk space") });
    }

    disk.free();
    expect(await world.vibe("list", "--json")).toMatchObject({ json: [{ status: "waiting" }], stderr: "" });
    expect(world.log().envelopes).toEqual(before);
    expect((await world.vibe("approve", "1a")).exitCode).toBe(0);
    expectLandedOnce(world, "1a.txt");
  });

  test("is given room by prune, which logs what it freed", async () => {
    const turn = [
      { write: "{run}.txt", text: "done\n" },
      { tool: "Read", output: "x".repeat(50_000) },
    ];
    const world = createWorld({ script: { turns: [turn] } });
    const disk = mountStore(world);
    await world.vibe("run", "Write a file", "--gates", "none");
    disk.fill();

    const { exitCode, json } = await world.vibe("prune", "--older-than", "0", "--json");

    expect({ exitCode, ...json }).toMatchObject({ exitCode: 0, runs: [{ id: "1a" }], warnings: [] });
    expect(json.bytes).toBeGreaterThanOrEqual(50_000);
    expect(world.log().all("pruned")).toMatchObject([{ bytes: json.bytes }]);
    expect(world.project.has(world.log().all("tool_returned").at(-1)!.output_file)).toBe(false);
  });

  test("under the repository lands nothing, and with space the approval still holds", async () => {
    const world = createWorld();
    const disk = mountSmallDisk(world.project.file(".git"));
    await world.vibe("run", "Write a file", "--no-wait");
    const tip = world.project.commit({ "newer.txt": "newer\n" });
    disk.fill();

    expect((await world.vibe("approve", "1a")).exitCode).not.toBe(0);
    expect(world.project.git("rev-parse", "main")).toBe(tip);

    disk.free();
    expect((await world.vibe("resume", "1a")).exitCode).toBe(0);
    expectLandedOnce(world, "1a.txt");
  });
});

suite("a disk that fills as Vibe's own programs write", whyNoMounts(), () => {
  test("in a merge of the base is named, and with space the half that was written is no edit", async () => {
    const world = createWorld();
    const disk = mountSmallDisk(world.data.file("worktrees"));
    const user = await userOf(world);
    await user.run();
    world.project.commit({ "a-large.txt": "large\n".repeat(50_000) });
    disk.fill();

    expect(await user.approve()).toMatchObject({ reason_code: "storage", reason: expect.stringContaining("is full") });

    disk.free();
    expect((await user.resume()).outcome).toBe("merged");
    expectLandedOnce(world, "1a.txt");
  });

  test("in a check costs the agent no turn", async () => {
    const world = createWorld({ config: { checks: ["seq 100000"] } });
    mountSmallDisk(world.project.file(".vibe/tool-output"));
    world.project.write({ ".vibe/tool-output/filler": "x".repeat(3_900_000) });

    expect((await (await userOf(world)).run()).reason).toContain("is full");
    expect(world.agent.prompts).toHaveLength(1);
  });
});

suite("a folder of the checkout that can't be written", whyNoMounts(), () => {
  test("is named before any file of the landing is written", async () => {
    const world = createWorld({
      files: { "z/file": "old\n" },
      script: shellTurns("echo new > a && echo new > z/file"),
    });
    const disk = mountSmallDisk(world.project.file("z"));
    const user = await userOf(world);
    await user.run();
    disk.remount("ro");

    expect((await user.approve()).reason).toContain(`${world.project.file("z")}, which can't be written`);
    expect(world.project.git("status", "--porcelain")).toBe("");

    disk.remount("rw");
    await user.resume();
    expectLandedOnce(world, "a", "z/file");
  });
});

suite("a read-only .vibe", whyNoMounts(), () => {
  test("can be looked at, refuses every change, and works again once it is writable", async () => {
    const world = createWorld();
    const disk = mountStore(world);
    await world.vibe("run", "Write a file", "--no-wait");
    disk.remount("ro");

    expect((await world.vibe("list", "--json")).json).toMatchObject([{ status: "waiting" }]);
    expect((await world.vibe("events", "1a")).envelopes).toEqual(world.log().envelopes);
    expect((await world.vibe("diff", "1a", "--json")).json.files).toMatchObject([{ path: "1a.txt" }]);
    for (const command of [
      ["add", "Another"],
      ["approve", "1a"],
      ["discard", "1a"],
    ]) {
      const { error } = (await world.vibe(...command, "--json")).json;
      expect(error).toMatchObject({ code: "storage", message: expect.stringContaining("Make the folder writable") });
    }

    disk.remount("rw");
    expect((await world.vibe("approve", "1a")).exitCode).toBe(0);
    expectLandedOnce(world, "1a.txt");
  });

  test("shows a killed owner's run as interrupted", async () => {
    const world = createWorld({ script: TALKATIVE });
    const disk = mountStore(world);
    const owner = world.start("run", "Write two files", "--gates", "none");
    await world.agent.reached("go");
    await owner.stop("SIGKILL");
    disk.remount("ro");

    const { json: run } = await world.vibe("show", "1a", "--json");

    expect(run).toMatchObject({ status: "interrupted", reason: expect.stringContaining("Make the folder writable") });
    expect(world.processes()).toEqual([]);
    disk.remount("rw");
    expect((await world.vibe("resume", "1a")).exitCode).toBe(0);
    expectLandedOnce(world, "first.txt", "second.txt");
  });
});
