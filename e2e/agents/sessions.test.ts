import { describe, expect, test } from "vitest";
import type { Overrides } from "../../engine/contract/operations.ts";
import type { Script } from "../support/scripted-agent.ts";
import { createWorld, type World } from "../support/world.ts";

const turns: Script["turns"] = [[{ write: "heron.txt", text: "a" }, { say: "I chose a heron." }], [{ say: "Again." }]];

/** The follow-up has a new host, so it has to start a new agent process. */
async function runAndFollowUp(world: World, overrides: Overrides = {}) {
  await world.user.run({ prompt: "Name a bird", ...overrides });
  await world.user.send("Name another");
  return world.log().all("agent_started");
}

describe("a follow-up after a restart", () => {
  test.for(["resume", "load"] as const)("reopens the session by %s, and stores nothing twice", async (reopen) => {
    const world = createWorld({ script: { turns, reopen } });

    const [first, second] = await runAndFollowUp(world);

    expect(first).toMatchObject({ memory: "fresh" });
    expect(second).toMatchObject({ memory: "resumed", session: first!.session });
    expect(world.agent.received(`session/${reopen}`)).toMatchObject([{ sessionId: first!.session }]);
    expect(world.agent.prompts[1]).not.toContain("Name a bird");
    expect(world.log().text).toBe("I chose a heron.Again.");
    expect(world.log().all("tool_called")).toHaveLength(1);
  });

  test.for<[string, Script]>([
    ["can't reopen sessions", { reopen: "neither" }],
    ["has lost the session to resume", { reopen: "resume", forgetful: true }],
    ["has lost the session to load", { reopen: "load", forgetful: true }],
  ])("briefs an agent that %s, and says so", async ([, script]) => {
    const world = createWorld({ script: { turns, ...script } });

    const [first, second] = await runAndFollowUp(world);

    expect(second!.memory).toBe("briefed");
    expect(second!.session).not.toBe(first!.session);
    for (const known of ["Name a bird", "I chose a heron.", "Name another"]) {
      expect(world.agent.prompts[1]).toContain(known);
    }
  });

  test("never tries a stale session again, even if the new one fails to open", async () => {
    const world = createWorld({ script: { turns } });
    await world.user.run({ prompt: "Name a bird" });
    world.agent.follow({ turns, forgetful: true, before: { "session/new": [{ crash: 1 }] } });
    await world.user.send("Name another");
    expect(world.log().state).toMatchObject({ status: "failed", session: null });

    world.agent.follow({ turns });
    await world.user.resume();

    expect(world.agent.received("session/resume")).toHaveLength(1);
    expect(world.log().state.session).toMatchObject({ memory: "briefed" });
  });

  test.for([
    { fate: "passes", memory: "resumed" },
    { fate: "comes again", memory: "briefed" },
  ])("pauses for an error on reopening, and is $memory if that $fate", async ({ memory }) => {
    const error = { code: -32603, message: "database is locked" };
    const world = createWorld({ script: { turns: [[...turns[0]!, { stop: "max_tokens" }]] } });
    const [host, log] = [await world.host(), world.log()];
    await host.call("create", { prompt: "Name a bird" });
    await log.event("paused");
    world.agent.follow({ turns, before: { "session/resume": [{ error }] } });
    await host.call("resume", { run: "1a" });
    await expect.poll(() => log.all("paused")[1] ?? log.all("session_lost")[0]).toBeDefined();
    expect(log.state).toMatchObject({ reason: expect.stringContaining(error.message), session: { memory: "fresh" } });

    if (memory === "resumed") world.agent.follow({ turns });
    await host.call("resume", { run: "1a" });
    await log.gate();

    expect(log.state.session).toMatchObject({ memory });
  });

  test("keeps the session when reopening it only needs a sign-in", async () => {
    const signedOut = { "session/resume": [{ error: { code: -32000, message: "Authentication required" } }] };
    const world = createWorld({ script: { turns, before: signedOut } });
    await runAndFollowUp(world);
    expect(world.log().state.reason_code).toBe("sign_in");

    world.agent.follow({ turns });
    await world.user.resume();

    expect(world.log().state.session).toMatchObject({ memory: "resumed" });
  });
});

test("another agent that takes over a run is briefed", async () => {
  const world = createWorld({ script: { turns: [[...turns[0]!, { crash: 1 }]] } });
  const other = world.addAgent("other", {});
  await world.user.run({ prompt: "Name a bird" });

  await world.user.resume("1a", { agent: "other" });

  expect(world.log().all("agent_started")[1]).toMatchObject({ agent: "other", memory: "briefed" });
  expect(other.received("session/resume")).toEqual([]);
  expect(other.prompts[0]).toContain("Name a bird");
  expect(other.prompts[0]).toContain("I chose a heron.");
});

test("the asking mode and the model are set each time a session is opened", async () => {
  const world = createWorld();
  const script = { turns, modes: ["auto", "careful"], models: ["small", "large"] };
  const agent = world.addAgent("choosy", script, { acp: { ask_mode: "careful" } });

  const starts = await runAndFollowUp(world, { agent: "choosy", model: "large" });

  expect(agent.received("session/set_mode")).toMatchObject([{ modeId: "careful" }, { modeId: "careful" }]);
  expect(agent.received("session/set_config_option")).toMatchObject([{ value: "large" }, { value: "large" }]);
  expect(starts).toMatchObject([{ model: "large" }, { model: "large" }]);
});

test("a model that the agent doesn't offer fails the run, naming those that it does", async () => {
  const world = createWorld({ script: { models: ["small", "large"] } });

  await world.user.run({ prompt: "Name a bird", model: "huge" });

  expect(world.log().state).toMatchObject({ status: "failed", reason: expect.stringMatching(/huge.*small.*large/s) });
  expect(world.agent.prompts).toEqual([]);
});
