import { describe, expect, test } from "vitest";
import type { EventType } from "../../engine/contract/events.ts";
import { holderOf } from "../../engine/store/claim.ts";
import { createLatch } from "../support/latch.ts";
import type { Script } from "../support/scripted-agent.ts";
import { createWorld } from "../support/world.ts";

const HALF_DONE: Script = {
  turns: [
    [{ write: "first.txt", text: "first\n" }, { say: "Half way." }, { wait: "never" }],
    [{ write: "second.txt", text: "second\n" }],
  ],
};

describe("when the owner is killed", () => {
  test("mid-turn, no event, decision or edit is lost, no process is left, and resuming lands once", async () => {
    const world = createWorld({
      script: {
        turns: [
          [{ run: "echo first > first.txt", ask: true }, { daemon: "sleep 600" }, { say: "word ", times: 10_000_000 }],
          [{ write: "second.txt", text: "second\n" }],
        ],
      },
    });
    const log = world.log();
    const owner = world.start("run", "Write two files", "--json");
    await log.permission();
    await world.vibe("approve", "1a");
    await owner.printed("word word");

    const shown = (await owner.stop("SIGKILL")).envelopes;

    expect((await world.vibe("show", "1a", "--json")).json).toMatchObject({ status: "interrupted" });
    expect(world.processes()).toEqual([]);
    expect(log.envelopes.slice(0, shown.length)).toEqual(shown);
    expect(log.all("approval_resolved")).toMatchObject([{ kind: "permission", approved: true, by: "cli" }]);

    expect((await world.vibe("resume", "1a")).exitCode).toBe(3);
    expect((await world.vibe("approve", "1a")).exitCode).toBe(0);
    expect(world.landings()).toHaveLength(1);
    expect(world.project.read("first.txt") + world.project.read("second.txt")).toBe("first\nsecond\n");
    expect(log.envelopes.map(({ seq }) => seq)).toEqual(log.envelopes.map((_, index) => index + 1));
  });

  test("at the gate, the same approval keeps waiting, and lands once", async () => {
    const world = createWorld();
    const log = world.log();
    const owner = world.start("run", "Write a file", "--json");
    const { approval } = await log.gate();
    await owner.printed("approval_requested");
    const shown = (await owner.stop("SIGKILL")).envelopes;

    expect(world.processes()).toEqual([]);
    expect((await world.vibe("resume", "1a")).exitCode).toBe(3);
    expect(log.envelopes.slice(0, shown.length)).toEqual(shown);
    expect(log.state).toMatchObject({ status: "waiting", approvals: [{ id: approval }] });

    expect((await world.vibe("approve", "1a")).exitCode).toBe(0);
    expect(world.landings()).toHaveLength(1);
    expect(world.agent.prompts).toHaveLength(1);
  });

  test("just after the approval, resuming lands without asking again", async () => {
    const world = createWorld();
    const latch = createLatch(world);
    world.project.write({ ".git/hooks/pre-commit": `#!/bin/sh\n${latch.command}\n` });
    const owner = world.start("run", "Write a file");
    await world.log().gate();
    await world.vibe("approve", "1a");
    await latch.reached();
    await owner.stop("SIGKILL");

    expect((await world.vibe("show", "1a", "--json")).json.status).toBe("interrupted");
    expect(world.processes()).toEqual([]);
    latch.open();
    expect((await world.vibe("resume", "1a")).exitCode).toBe(0);
    expect(world.log().all("approval_requested")).toHaveLength(1);
    expect(world.landings()).toHaveLength(1);
  });

  test("while the base is moving, git finishes and the change is not landed twice", async () => {
    const world = createWorld();
    const latch = createLatch(world);
    const hook = `#!/bin/sh\nif [ "$1" = prepared ] && grep -q refs/heads/main; then ${latch.command}; fi\n`;
    await world.vibe("run", "Write a file", "--no-wait");
    world.project.write({ ".git/hooks/reference-transaction": hook });
    const owner = world.start("approve", "1a");
    await latch.reached();
    await owner.stop("SIGKILL");

    const resuming = world.start("resume", "1a");
    await expect.poll(() => holderOf(world.log().file("claims"))?.pid).toBe(resuming.pid);
    latch.open();

    expect(await resuming.ended).toMatchObject({ exitCode: 0, stderr: "" });
    expect(world.log().state).toMatchObject({ status: "done", outcome: "merged" });
    expect(world.landings()).toHaveLength(1);
    expect(world.project.git("status", "--porcelain")).toBe("");
  });

  test.for(["setup", "checks"] as const)("during %s, the command is stopped, and runs again on resume", async (key) => {
    const world = createWorld();
    const latch = createLatch(world);
    world.project.commit({ ".vibe/config.json": { [key]: [latch.command] } });
    const owner = world.start("run", "Write a file", "--gates", "none");
    await latch.reached();
    await owner.stop("SIGKILL");

    expect((await world.vibe("list", "--json")).json).toMatchObject([{ status: "interrupted", checks: [] }]);
    expect(world.processes()).toEqual([]);
    latch.open();
    expect((await world.vibe("resume", "1a")).exitCode).toBe(0);
    expect(world.log().all(key === "setup" ? "setup_started" : "validation_started")).toHaveLength(2);
    expect(world.landings()).toHaveLength(1);
  });

  test("again and again, at each step of the pipeline, the change still lands once", async () => {
    const turn = [{ write: "a.txt", text: "a" }];
    const world = createWorld({
      config: { setup: ["true"], checks: ["test -e a.txt"] },
      script: { turns: Array.from({ length: 10 }, () => turn) },
    });
    const log = world.log();
    await world.vibe("add", "Write a file");

    async function killAtEach(...types: EventType[]): Promise<void> {
      for (const type of types) {
        // The last owner may have got further before the signal came.
        if (log.types.includes(type)) continue;
        const { status } = log.state;
        const owner = world.start(status === "draft" ? "start" : status === "waiting" ? "approve" : "resume", "1a");
        await log.event(type);
        await owner.stop("SIGKILL");
      }
    }
    await killAtEach("run_queued", "run_started", "setup_started", "worktree_ready", "turn_started", "tool_called");
    await killAtEach("turn_finished", "committed", "validation_started", "checks_passed", "approval_requested");
    world.project.commit({ "newer.txt": "newer" });
    await killAtEach("approval_resolved", "base_merged", "landing_started", "merged", "work_kept");
    await world.vibe("resume", "1a");

    expect(log.state).toMatchObject({ status: "done", outcome: "merged" });
    expect(world.landings()).toHaveLength(1);
    expect(world.project.git("ls-files")).toBe(".vibe/config.json\nREADME.md\na.txt\nnewer.txt");
    expect(world.project.git("status", "--porcelain")).toBe("");
    expect(world.project.git("worktree", "list").split("\n")).toHaveLength(1);
  });

  test("an agent that outlives it is stopped, with a command that left its group", async () => {
    const world = createWorld({ script: { stubborn: true, turns: [[{ daemon: "sleep 600" }, { wait: "never" }]] } });
    const owner = world.start("run", "Hang");
    const { pid } = await world.agent.reached("never");
    await owner.stop("SIGKILL");
    expect(world.processes().map((process) => process.pid)).toContain(pid);

    await world.vibe("list");

    expect(world.processes()).toEqual([]);
  });

  test("the processes of another run are left alone", async () => {
    const world = createWorld({ script: { turns: [[{ wait: "go-{run}" }, { write: "{run}.txt", text: "done" }]] } });
    const doomed = world.start("run", "First");
    await world.agent.reached("go-1a");
    const other = world.start("run", "Second", "--gates", "none");
    await world.agent.reached("go-2a");
    await doomed.stop("SIGKILL");

    expect((await world.vibe("list", "--json")).json).toMatchObject([{ status: "interrupted" }, { status: "running" }]);
    world.agent.signal("go-2a");
    expect((await other.ended).exitCode).toBe(0);
  });

  test("its open permission request and tool call are closed", async () => {
    const world = createWorld({ script: { turns: [[{ run: "touch ran", ask: true }]] } });
    const log = world.log();
    const owner = world.start("run", "Ask");
    const { approval, call } = await log.permission();
    await owner.stop("SIGKILL");

    expect((await world.vibe("approve", "1a", "--approval", approval)).exitCode).toBe(1);
    expect(log.state).toMatchObject({ status: "interrupted", approvals: [] });
    expect(log.all("approval_resolved")).toMatchObject([{ approval, approved: false, withdrawn: true }]);
    expect(log.all("tool_returned")).toMatchObject([{ call, abandoned: true }]);
    expect(world.worktree().has("ran")).toBe(false);
  });

  test("a subscriber in another process sees the run interrupted within two seconds", async () => {
    const world = createWorld({ script: HALF_DONE });
    const owner = world.start("run", "Write two files");
    await world.agent.reached("never");
    const subscriber = world.start("events", "1a", "--follow");
    await subscriber.printed("Half way.");

    await owner.stop("SIGKILL");
    const killedAt = Date.now();
    await subscriber.printed('"type":"interrupted"');

    expect(Date.now() - killedAt).toBeLessThan(2000);
  });

  test("the project feed of another host shows it", async () => {
    const world = createWorld({ script: HALF_DONE });
    const owner = world.start("run", "Write two files");
    await world.agent.reached("never");
    const statuses = new Set();

    for await (const { runs } of (await world.host()).feed(new AbortController().signal)) {
      for (const { status } of runs) statuses.add(status);
      if (statuses.has("interrupted")) break;
      await owner.stop("SIGKILL");
    }

    expect([...statuses]).toEqual(["running", "interrupted"]);
  });

  test("several processes that find it together recover it once, and none says that it is running", async () => {
    // An agent that is slow to die keeps the recovery going while the others look.
    const world = createWorld({ script: { ...HALF_DONE, stubborn: true } });
    const owner = world.start("run", "Write two files");
    await world.agent.reached("never");
    await owner.stop("SIGKILL");

    const shown = await Promise.all([1, 2, 3, 4].map(() => world.vibe("show", "1a", "--json")));

    expect(shown.map(({ json }) => json.status)).toEqual(Array(4).fill("interrupted"));
    expect(world.log().all("interrupted")).toHaveLength(1);
  });

  test("a follow-up that it had queued reaches the agent on resume", async () => {
    const world = createWorld({ script: HALF_DONE });
    const owner = world.start("run", "Write two files");
    await world.agent.reached("never");
    await world.vibe("send", "1a", "And mind the gap");
    await owner.stop("SIGKILL");

    await world.vibe("resume", "1a");

    expect(world.agent.prompts[1]).toContain("And mind the gap");
    expect(world.log().state).toMatchObject({ status: "waiting", queue: [] });
  });
});

test("a host that is told to end stops its agent and says that the run is interrupted", async () => {
  const world = createWorld({ script: HALF_DONE });
  const owner = world.start("run", "Write two files");
  await world.agent.reached("never");

  await owner.stop("SIGTERM");

  expect(world.log().state.status).toBe("interrupted");
  expect(world.processes()).toEqual([]);
  expect((await world.vibe("diff", "1a", "--json")).json.files).toMatchObject([{ path: "first.txt" }]);
});
