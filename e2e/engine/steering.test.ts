import { describe, expect, test } from "vitest";
import { createLatch } from "../support/latch.ts";
import { createWorld } from "../support/world.ts";

const write = (text: string) => ({ write: "a.txt", text });

describe("a follow-up", () => {
  test("sent mid-turn is the agent's next turn, before any gate", async () => {
    const world = createWorld({ script: { turns: [[write("one"), { wait: "go" }], [write("two")]] } });
    await (await world.host()).call("create", { prompt: "Write one" });
    await world.agent.reached("go");

    await world.user.call("send", { run: "1a", text: "Make it two" });
    world.agent.signal("go");

    const { commit } = await world.log().gate();
    expect(world.agent.prompts[1]).toContain("Make it two");
    expect(world.agent.prompts[1]).not.toContain("Write one");
    expect(world.project.git("show", `${commit}:a.txt`)).toBe("two");
    expect(world.agent.received("start")).toHaveLength(1);
  });

  test("sent during the checks is done before anything lands", async () => {
    const world = createWorld({ script: { turns: [[write("one")], [write("two")]] } });
    const latch = createLatch(world);
    const running = world.user.run({ prompt: "Write one", checks: [latch.command], gates: [] });
    await latch.reached();

    await world.user.call("send", { run: "1a", text: "Make it two" });
    latch.open();

    await running;
    expect(world.project.read("a.txt")).toBe("two");
  });

  test("sent at the gate withdraws it, so that the old approval can't land the new work", async () => {
    const world = createWorld({ script: { turns: [[write("one")], [write("two")]] } });
    await world.user.run({ prompt: "Write one" });
    const { approval } = await world.log().gate();

    await world.user.send("Make it two");

    expect(world.log().all("approval_resolved")).toMatchObject([{ approval, withdrawn: true }]);
    await expect(world.user.approve("1a", { approval })).rejects.toMatchObject({ code: "already_decided" });
    expect(world.log().state.status).toBe("waiting");
    expect(world.landings()).toEqual([]);
  });

  test("answers an agent that asked a question and changed nothing", async () => {
    const world = createWorld({ script: { turns: [[{ say: "Which file do you mean?" }], [write("one")]] } });

    expect(await world.user.run({ prompt: "Change the file" })).toMatchObject({ status: "paused" });
    expect(world.log().state).toMatchObject({ status: "paused", reason_code: "no_changes" });
    expect(world.log().state.reason).toContain("Which file do you mean?");

    await world.user.send("a.txt");
    expect(world.log().state.status).toBe("waiting");
  });

  test("is refused once the run is done", async () => {
    const world = createWorld();
    await world.user.run({ prompt: "Write a file", gates: [] });

    await expect(world.user.send("More")).rejects.toMatchObject({ code: "wrong_state" });
  });
});

describe("a rejection", () => {
  test("gives its reason to the agent, and the gate comes again with what changed since", async () => {
    const world = createWorld({ script: { turns: [[write("one")], [{ write: "b.txt", text: "test" }]] } });
    await world.user.run({ prompt: "Write one" });

    expect(await world.user.reject("1a", { reason: "Add a test" })).toMatchObject({ status: "waiting" });

    expect(world.agent.prompts[1]).toContain("Add a test");
    expect(await world.log().gate(2)).toMatchObject({ changes: { files: 2 } });
    expect(await world.user.changed("review")).toEqual(["b.txt"]);
  });

  test("gives line comments to the agent with their place and code", async () => {
    const world = createWorld();
    const host = await world.host();
    await host.call("create", { prompt: "Write a file" });
    const { approval } = await world.log().gate();

    const comment = { path: "1a.txt", line: 1, side: "new", code: "done", text: "Say more" } as const;
    await host.call("reject", { run: "1a", approval, comments: [comment] });

    await world.log().gate(2);
    expect(world.agent.prompts[1]).toMatch(/1a\.txt.*1.*done.*Say more/s);
  });

  test("with no reason pauses for the user's own edits", async () => {
    const world = createWorld();
    await world.user.run({ prompt: "Write a file" });
    await world.user.reject();
    expect(world.log().state).toMatchObject({ status: "paused", reason_code: "rejected" });

    world.worktree().write({ "1a.txt": "mine\n" });
    await world.user.resume();
    await world.user.approve();

    expect(world.project.read("1a.txt")).toBe("mine\n");
    expect(world.agent.prompts).toHaveLength(1);
  });
});

describe("cancelling", () => {
  test("with follow-ups queued stays stopped, and keeps them for a resume", async () => {
    const world = createWorld({ script: { turns: [[write("one"), { wait: "never" }]] } });
    const host = await world.host();
    await host.call("create", { prompt: "Write one" });
    await world.agent.reached("never");
    await host.call("send", { run: "1a", text: "Then two" });

    expect(await host.call("cancel", { run: "1a" })).toMatchObject({ status: "cancelled" });
    await host.close();

    expect(world.log().types.at(-1)).toBe("run_finished");
    expect(world.agent.received("session/cancel")).toHaveLength(1);
    expect(world.agent.prompts).toHaveLength(1);

    await world.user.resume();
    expect(world.agent.prompts[1]).toContain("Then two");
  });

  test("kills an agent that ignores it, and all that the agent started", async () => {
    const ignoring = "trap '' TERM; while :; do sleep 1; done";
    const world = createWorld({
      script: { stubborn: true, turns: [[{ daemon: ignoring }, { tool: "Think", open: true }, { wait: "never" }]] },
    });
    const host = await world.host();
    await host.call("create", { prompt: "Hang" });
    await world.agent.reached("never");

    expect((await world.user.cancel()).status).toBe("cancelled");

    expect(world.processes()).toEqual([]);
    expect(world.log().all("tool_returned")).toMatchObject([{ abandoned: true }]);
  });

  test("answers an open permission request as cancelled", async () => {
    const world = createWorld({ script: { turns: [[{ run: "touch ran", ask: true }]] } });
    await (await world.host()).call("create", { prompt: "Ask" });
    await world.log().permission();

    await world.user.cancel();

    expect(world.agent.answers).toEqual(["cancelled"]);
    expect(world.log().all("approval_resolved")).toMatchObject([{ withdrawn: true }]);
  });

  test("stops an agent that is still starting", async () => {
    const world = createWorld({ script: { before: { initialize: [{ wait: "never" }] } } });
    const running = world.user.run({ prompt: "Hang" });
    await world.agent.reached("never");

    await world.user.cancel();

    expect(await running).toMatchObject({ status: "cancelled" });
    expect(world.processes()).toEqual([]);
  });

  test("at the gate withdraws it, and resuming asks again with no new turn", async () => {
    const world = createWorld();
    await world.user.run({ prompt: "Write a file" });

    expect(await world.user.cancel()).toMatchObject({ status: "cancelled", approvals: [] });
    await world.user.resume();

    expect(world.log().state.approvals).toMatchObject([{ kind: "merge" }]);
    expect(world.agent.prompts).toHaveLength(1);
  });
});
