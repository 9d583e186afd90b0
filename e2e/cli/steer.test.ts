import { describe, expect, test } from "vitest";
import { createWorld, type WorldOptions } from "../support/world.ts";

const TWO_TURNS = { turns: [[{ write: "note.txt", text: "one\n" }], [{ write: "note.txt", text: "two\n" }]] };

async function worldAtGate(options: WorldOptions = { script: TWO_TURNS }) {
  const world = createWorld(options);
  expect(await world.user.run({ prompt: "Write a note" })).toMatchObject({ status: "waiting" });
  return world;
}

test("add saves a draft that runs nothing, and start runs it", async () => {
  const world = createWorld();

  expect((await world.vibe("add", "Write a note", "--gates", "none")).stdout).toMatch(/1a: Draft\n.*vibe start 1a/);
  expect(world.agent.record).toEqual([]);

  expect((await world.vibe("start", "1")).exitCode).toBe(0);
  expect(world.project.has("1a.txt")).toBe(true);
});

describe("vibe approve", () => {
  test("with no owner, says what it approved and carries the run to its end", async () => {
    const world = await worldAtGate();
    const approved = await world.vibe("approve", "1a", "--commit-message", "Add the note", "--comment", "Good");

    expect(approved.exitCode).toBe(0);
    expect(approved.stdout).toMatch(/^Approved: merge 1a into main\n[^]*1a: Merged into main/);
    expect(world.project.git("log", "-1", "--format=%s")).toBe("Add the note");
    expect(world.log().all("approval_resolved", { kind: "merge" })).toMatchObject([{ by: "cli", comment: "Good" }]);
  });

  test("with --json, prints the events from the decision on", async () => {
    const world = await worldAtGate();
    const { seq } = world.log().state;

    expect((await world.vibe("approve", "1a", "--json")).envelopes).toEqual(world.log().envelopes.slice(seq));
  });

  test("with --json and a live owner, prints the decision and returns", async () => {
    const world = createWorld({ script: { turns: [[{ run: "true", ask: true }, { wait: "never" }]] } });
    world.start("run", "Run a command");
    await world.log().permission();

    const approved = await world.vibe("approve", "1a", "--json");

    expect(approved.exitCode).toBe(0);
    expect(approved.envelopes[0]!.event).toMatchObject({ type: "approval_resolved", approved: true });
  });

  test("a second time, says that it was already decided", async () => {
    const world = await worldAtGate();
    await world.vibe("approve", "1a");

    const again = await world.vibe("approve", "1a", "--json");

    expect(again.exitCode).toBe(1);
    expect(again.json.error.code).toBe("already_decided");
  });

  test("with several pending, lists them and needs --approval", async () => {
    const together = ["touch one", "touch two"].map((run) => ({ run, ask: true }));
    const world = createWorld({ script: { turns: [[{ together }]] } });
    world.start("run", "Touch files");
    const second = await world.log().permission(2);

    const unnamed = await world.vibe("approve", "1a");
    expect(unnamed.exitCode).toBe(2);
    expect(unnamed.stderr).toContain(`${second.approval}  ${second.command}`);
    expect((await world.vibe("show", "1a")).stdout).toContain(`--approval ${second.approval}`);

    const named = await world.vibe("approve", "1a", "--approval", second.approval);
    expect(named.stdout).toBe(`Approved: ${second.command}\n`);
    expect(world.log().state.approvals).toHaveLength(1);
  });

  test.each(["approve", "reject"])("%s is refused to an agent", async (command) => {
    const world = await worldAtGate();
    world.env.VIBE_RUN = "1a";

    const refused = await world.vibe(command, "1a", "--json");

    expect(refused.exitCode).toBe(1);
    expect(refused.json.error.code).toBe("forbidden");
    expect(world.log().state.status).toBe("waiting");
  });
});

describe("vibe reject", () => {
  test("gives the reason to the agent, and leaves at the next gate", async () => {
    const world = await worldAtGate();
    const rejected = await world.vibe("reject", "1a", "--reason", "Say two");

    expect(rejected.exitCode).toBe(3);
    expect(rejected.stdout).toMatch(/^Rejected: merge 1a into main\n[^]*1a: Ready to merge/);
    expect(world.agent.prompts[1]).toContain("Say two");
  });

  test("with no reason, pauses the run", async () => {
    const world = await worldAtGate();
    const rejected = await world.vibe("reject", "1a");

    expect(rejected.exitCode).toBe(3);
    expect(rejected.stdout).toContain("vibe send 1a TEXT");
    expect(world.log().state.status).toBe("paused");
  });
});

describe("vibe send", () => {
  test("with no owner, carries the run on to its next gate", async () => {
    const world = await worldAtGate();

    expect((await world.vibe("send", "1a", "Say", "two")).exitCode).toBe(3);
    expect(world.agent.prompts[1]).toContain("Say two");
    expect(world.worktree().read("note.txt")).toBe("two\n");
  });

  test("with a live owner, returns once the follow-up is queued", async () => {
    const world = createWorld({ script: { turns: [[{ wait: "never" }]] } });
    world.start("run", "Write a note");
    await world.agent.reached("never");

    expect((await world.vibe("send", "1a", "And more")).exitCode).toBe(0);
    expect(world.log().all("message_queued")).toMatchObject([{ text: "And more", by: "cli" }]);
  });
});

test("cancel stops another process's run, which exits with 130, and resume carries it on", async () => {
  const world = createWorld({ script: { turns: [[{ wait: "never" }], [{ write: "note.txt", text: "one\n" }]] } });
  const run = world.start("run", "Write a note", "--gates", "none");
  await world.agent.reached("never");

  const cancelled = await world.vibe("cancel", "1a", "--json");
  expect(cancelled).toMatchObject({ exitCode: 0, json: { id: "1a", status: "cancelled" } });
  expect((await run.ended).exitCode).toBe(130);

  expect((await world.vibe("resume", "1a")).exitCode).toBe(0);
  expect(world.project.read("note.txt")).toBe("one\n");
});

test("resume --agent hands the run over, and says that the new agent was briefed", async () => {
  const world = createWorld({ script: { turns: [[{ say: "Starting." }, { crash: 1 }]] } });
  world.addAgent("other", TWO_TURNS);
  await world.vibe("run", "Write a note");

  const resumed = await world.vibe("resume", "1a", "--agent", "other");

  expect(resumed.exitCode).toBe(3);
  expect(resumed.stdout).toContain("briefed from the run's log");
  expect(world.log().state.agent).toBe("other");
});

test("resume at a gate changes nothing, and exits with 3", async () => {
  const world = await worldAtGate();
  const { seq } = world.log().state;

  const resumed = await world.vibe("resume", "1a");

  expect(resumed.exitCode).toBe(3);
  expect(resumed.stdout).toContain("vibe approve 1a");
  expect(world.log().state.seq).toBe(seq);
});

test("discard removes the worktree, and names the ref that keeps the work", async () => {
  const world = await worldAtGate();
  const discarded = await world.vibe("discard", "1a");

  expect(discarded.exitCode).toBe(0);
  expect(world.project.git("show", `${/refs\/vibe\/\S+\w/.exec(discarded.stdout)![0]}:note.txt`)).toBe("one");
  expect(world.worktree().has(".")).toBe(false);
});
