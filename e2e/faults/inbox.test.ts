import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { createWorld, type World } from "../support/world.ts";

function hasLetter(world: World): boolean {
  return readdirSync(world.log().file("inbox")).some((name) => name.endsWith(".json"));
}

describe("two processes that answer one approval together", () => {
  test.for([
    { owner: "a live owner", flags: [] },
    { owner: "no owner", flags: ["--no-wait"] },
  ])("get one winner and one 'already decided', with $owner", async ({ flags }) => {
    const world = createWorld();
    const owner = world.start("run", "Write a file", ...flags);
    const { approval } = await world.log().gate();
    if (flags.length > 0) await owner.ended;

    const answers = await Promise.all([1, 2].map(() => world.vibe("approve", "1a", "--approval", approval, "--json")));

    const [winner, loser] = answers.toSorted((first, second) => first.exitCode! - second.exitCode!);
    expect([winner!.exitCode, loser!.exitCode]).toEqual([0, 1]);
    // A loser that took the run over has applied the winner's answer, and prints those events first.
    expect(loser!.envelopes.at(-1)).toEqual({
      error: { code: "already_decided", message: expect.stringContaining("already decided") },
    });
    await world.log().status("done");
    expect(world.log().all("approval_resolved")).toHaveLength(1);
    expect(world.landings()).toHaveLength(1);
  });

  test("one with yes and one with no, give the agent the winner's answer", async () => {
    const world = createWorld({ script: { turns: [[{ run: "touch ran", ask: true }]] } });
    const owner = world.start("run", "Ask", "--no-wait");
    const { approval } = await world.log().permission();

    const [yes, no] = await Promise.all([
      world.vibe("approve", "1a", "--approval", approval),
      world.vibe("reject", "1a", "--approval", approval),
    ]);
    await owner.ended;

    expect([yes.exitCode, no.exitCode]).toEqual(expect.arrayContaining([0, 1]));
    expect(world.agent.answers).toEqual([yes.exitCode === 0 ? "allow" : "deny"]);
  });
});

test("follow-ups sent from many processes at once each arrive once", async () => {
  const world = createWorld({ script: { turns: [[{ write: "a.txt", text: "a" }, { wait: "go" }]] } });
  world.start("run", "Write a file");
  await world.agent.reached("go");
  const notes = ["note-1", "note-2", "note-3", "note-4", "note-5"];

  await Promise.all(notes.map((note) => world.vibe("send", "1a", note)));
  world.agent.signal("go");
  await world.log().gate();

  expect(
    world.agent.prompts
      .join()
      .match(/note-\d/g)!
      .toSorted(),
  ).toEqual(notes);
});

test("the owner's refusal reaches the sender", async () => {
  const world = createWorld();
  world.start("run", "Write a file");
  await world.log().gate();

  const refused = await world.vibe("approve", "1a", "--approval", "nothing", "--json");

  expect(refused.json.error.code).toBe("not_found");
  expect(world.log().state.status).toBe("waiting");
  expect(readdirSync(world.log().file("inbox"))).toEqual([]);
});

describe("a suspended owner", () => {
  async function suspendAtGate(world: World) {
    const owner = world.start("run", "Write a file");
    await world.log().gate();
    await world.vibe("show", "1a");
    owner.signal("SIGSTOP");
    return owner;
  }

  test("keeps its run, and a command that times out names it and is never applied", async () => {
    const world = createWorld();
    const owner = await suspendAtGate(world);

    const { error } = (await world.vibe("approve", "1a", "--json")).json;
    expect(error.code).toBe("owner_unresponsive");
    expect(error.message).toContain(String(owner.pid));
    expect(error.message).toContain("--force");

    owner.signal("SIGCONT");
    expect((await world.vibe("reject", "1a")).stdout).toContain("Rejected");
    expect(world.log().all("approval_resolved")).toMatchObject([{ approved: false }]);
  });

  test("applies a waiting command when it wakes", async () => {
    const world = createWorld();
    const owner = await suspendAtGate(world);
    const sender = world.start("approve", "1a");
    await expect.poll(() => hasLetter(world)).toBe(true);

    owner.signal("SIGCONT");

    expect((await sender.ended).exitCode).toBe(0);
    expect((await owner.ended).exitCode).toBe(0);
    expect(world.landings()).toHaveLength(1);
  });

  test("that dies leaves the run to the sender, who carries it on", async () => {
    const world = createWorld();
    const owner = await suspendAtGate(world);
    const sender = world.start("approve", "1a");
    await expect.poll(() => hasLetter(world)).toBe(true);

    await owner.stop("SIGKILL");

    expect((await sender.ended).exitCode).toBe(0);
    expect(world.landings()).toHaveLength(1);
  });

  test("is ended by a forced cancel, with its agent, and the work is kept", async () => {
    const world = createWorld({ script: { turns: [[{ write: "a.txt", text: "a" }, { wait: "never" }]] } });
    const owner = world.start("run", "Hang");
    await world.agent.reached("never");
    owner.signal("SIGSTOP");

    const cancelled = await world.vibe("cancel", "1a", "--force", "--json");

    expect(cancelled.json).toMatchObject({ status: "cancelled" });
    expect(world.processes()).toEqual([]);
    expect(world.worktree().read("a.txt")).toBe("a");
  });
});

test("a forced cancel doesn't kill an owner that answers", async () => {
  const world = createWorld({ script: { turns: [[{ wait: "never" }]] } });
  const owner = world.start("run", "Hang");
  await world.agent.reached("never");

  await world.vibe("cancel", "1a", "--force");

  expect((await owner.ended).exitCode).toBe(130);
});
