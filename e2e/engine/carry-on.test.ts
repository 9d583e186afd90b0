import { expect, test } from "vitest";
import type { Script } from "../support/scripted-agent.ts";
import { createWorld } from "../support/world.ts";

const replies = [
  { to: "More", steps: [{ say: "No more." }] },
  { to: "Why?", steps: [{ say: "The bird is a KESTREL." }, { usage: { cost: 1 } }] },
  { to: "Build", steps: [{ shell: "ls > {run}.txt" }, { usage: { cost: 1.5 } }] },
];

async function answered(script: Script = {}) {
  const world = createWorld({ script: { replies, ...script } });
  const { session } = await world.user.ask();
  return { world, session: session!.id };
}

test("an agent that can fork gets a copy of the conversation in the new worktree, and the runs link to each other", async () => {
  const { world, session } = await answered({ forks: true });
  const tip = world.project.commit({ "newer.txt": "newer\n" });

  const run = await world.user.run({ prompt: "Build it", from: "1" });

  expect(run).toMatchObject({
    id: "2a",
    status: "waiting",
    base_commit: tip,
    settings: { from: "1a", workflow: "quick", gates: ["merge"] },
  });
  expect(world.agent.received("session/fork")).toMatchObject([{ sessionId: session, cwd: run.worktree }]);
  expect(world.log("2a").all("agent_started")).toMatchObject([{ memory: "forked", from_run: "1a" }]);
  expect(world.agent.prompts[1]).toContain(`in a new folder: ${run.worktree}`);
  expect(world.agent.prompts[1]).toContain("You may now change files.");
  expect((await world.user.show("1a")).carried_on_in).toEqual(["2a"]);
});

test("one that can only resume hands its conversation to the first task, and any other user of it is briefed", async () => {
  const { world, session } = await answered();

  const first = await world.user.run({ prompt: "Build it", from: "1a" });
  const second = await world.user.run({ prompt: "Build it", from: "1a" });
  const source = await world.user.send("More");

  expect(first).toMatchObject({ session: { id: session, memory: "resumed" }, usage: { cost: 0.5 } });
  expect([second, source].map((run) => run.session?.memory)).toEqual(["briefed", "briefed"]);
  expect(world.agent.prompts[2]).toMatch(/Why\?[^]*KESTREL[^]*Build it/);
  expect(world.agent.received("session/resume")).toHaveLength(1);
});

test("one whose conversations stay in their folder is never given one in another", async () => {
  const { world } = await answered({ forks: true });
  world.data.write({
    "agents.json": { agents: [{ id: "scripted", acp: { ...world.agent.acp, bound_to_folder: true } }] },
  });

  const run = await world.user.run({ prompt: "Build it", from: "1a" });

  expect(run.session?.memory).toBe("briefed");
  expect([...world.agent.received("session/fork"), ...world.agent.received("session/resume")]).toEqual([]);
});

test("a fork that fails falls back to a brief", async () => {
  const { world } = await answered({
    forks: true,
    before: { "session/fork": [{ error: { code: -32603, message: "Broken" } }] },
  });

  expect(await world.user.run({ prompt: "Build it", from: "1a" })).toMatchObject({
    status: "waiting",
    session: { memory: "briefed" },
  });
});

test("edits that the answer saw are brought, or the agent is told that they are gone", async () => {
  const world = createWorld({ script: { replies, forks: true } });
  world.project.write({ "mine.txt": "mine\n" });
  await world.user.ask();

  await world.user.run({ prompt: "Build it", from: "1a" });
  await world.user.run({ prompt: "Build it", from: "1a", with_changes: true });

  expect(world.agent.prompts[1]).toContain("edits that you saw in mine.txt are not in these files");
  expect(world.agent.prompts[2]).not.toContain("are not in these files");
  expect(["2a", "3a"].map((id) => world.worktree(id).has("mine.txt"))).toEqual([false, true]);
});

test("a merged run refuses a follow-up, naming the way on, and is carried on with its model", async () => {
  const world = createWorld({ script: { replies, forks: true, models: ["small", "large"] } });
  await world.user.run({ prompt: "Build", gates: [], model: "large" });
  await expect(world.user.send()).rejects.toMatchObject({
    code: "wrong_state",
    remedy: { action: "carry_on", target: "1a" },
  });

  const run = await world.user.run({ prompt: "Build more", from: "1a" });

  expect(run).toMatchObject({ session: { memory: "forked", model: "large" } });
  expect(world.worktree("2a").read("2a.txt")).toContain("1a.txt");
  expect(world.agent.prompts[1]).toContain("has been merged");
  await expect(world.user.run({ from: "9a" })).rejects.toMatchObject({ code: "not_found" });
});

const history = [
  { update: { sessionUpdate: "user_message_chunk", content: { type: "text", text: "Name a bird" } } },
  { say: "KESTREL" },
];

function withSessions(script: Script) {
  const world = createWorld();
  const sessions = [
    { sessionId: "old", cwd: world.project.path, title: "Old", updatedAt: "2026-01-01T00:00:00Z" },
    { sessionId: "own", cwd: world.project.path, title: "Birds", updatedAt: "2026-02-01T00:00:00Z", history },
    { sessionId: "of-a-run", cwd: world.data.file("worktrees/1a") },
    { sessionId: "elsewhere", cwd: world.home.path },
  ];
  world.agent.follow({ replies, sessions, ...script });
  return world;
}

test("the project's own sessions are listed, newest first, and an agent that can't list says so", async () => {
  const world = withSessions({});
  world.addAgent("plain", {});

  const { sessions, problems } = await world.user.call("sessions", {});

  expect(sessions.map(({ id, title }) => `${id} ${title}`)).toEqual(["own Birds", "old Old"]);
  expect(problems).toEqual([expect.stringContaining("plain doesn't list its sessions")]);
});

test("a session is forked into the worktree where the agent can", async () => {
  const world = withSessions({ forks: true });

  const run = await world.user.run({ prompt: "Build it", session: "own" });

  expect(world.agent.received("session/fork")).toMatchObject([{ sessionId: "own", cwd: run.worktree }]);
  expect(world.log().all("agent_started")).toMatchObject([{ memory: "forked", from_session: "own" }]);
});

test("otherwise it is replayed in its own folder, where the agent gets no prompt, and becomes a brief", async () => {
  const world = withSessions({ reopen: "load" });

  const run = await world.user.run({ prompt: "Build it", session: "own" });

  const { record } = world.agent;
  const loader = record.find(({ what }) => what === "session/load")!;
  expect(loader.detail).toMatchObject({ sessionId: "own", cwd: world.project.path });
  expect(record.filter(({ pid, what }) => pid === loader.pid && what === "session/prompt")).toEqual([]);
  expect(world.agent.prompts[0]).toMatch(/\[The user\]\nName a bird\n\n\[The agent\]\nKESTREL[^]*Build it/);
  expect(run).toMatchObject({ status: "waiting", session: { memory: "briefed" } });
  expect(world.log().text).toBe("");
});

test("a session that the agent doesn't have fails the run, and is not begun afresh in silence", async () => {
  const world = withSessions({ reopen: "load", forgetful: true });

  const run = await world.user.run({ session: "nope" });

  expect(run).toMatchObject({ status: "failed", reason_code: "not_found", remedy: { action: "sessions" } });
  expect(world.agent.prompts).toEqual([]);
});
