import { expect, test } from "vitest";
import { hasIdleAgent } from "../../engine/contract/parts/session.ts";
import { serve } from "../server/serve.ts";
import type { Script, Step } from "../support/scripted-agent.ts";
import { userOf } from "../support/user.ts";
import { createWorld, type World } from "../support/world.ts";

const LONG = 600_000;
const WORK: Step[] = [{ shell: "echo more >> {run}.txt" }, { say: "Done." }];

async function keeping(script: Script = { replies: [{ to: "", steps: WORK }] }, limits = { most: 2, ms: LONG }) {
  const world = createWorld({ script });
  return { world, user: await userOf(world, limits), log: world.log() };
}

const agentsOf = (world: World) => world.processes().filter(({ command }) => command.includes("scripted-agent"));

test("follow-ups at a gate, after a pause and after an answer all reach the process that is up", async () => {
  const { world, user } = await keeping();
  await user.run();
  await user.send();
  await user.reject();
  await user.send();
  await user.ask();
  await user.send("More", "2a");

  expect(world.agent.prompts).toHaveLength(5);
  expect(world.agent.received("start")).toHaveLength(2);
});

test("a stop keeps the process too", async () => {
  const { world, user } = await keeping({ turns: [[{ say: "Hm." }, { wait: "working" }], WORK] });
  await user.call("create", { prompt: "Do it" });
  await world.agent.reached("working");

  await user.call("stop", { run: "1a" });

  expect((await user.send()).status).toBe("waiting");
  expect(world.agent.received("start")).toHaveLength(1);
});

test("what it left running by itself is ended at the gate", async () => {
  const { world, user } = await keeping({ turns: [[{ shell: "nohup sleep 600 >/dev/null 2>&1 &" }, ...WORK]] });

  await user.run();

  expect(world.processes().map(({ command }) => command)).toEqual([expect.stringContaining("scripted-agent")]);
});

test.for(["approve", "cancel", "discard", "rewind", "close"] as const)("it is stopped by %s", async (how) => {
  const { world, user, log } = await keeping();
  await user.run();
  expect(agentsOf(world)).toHaveLength(1);

  await (how === "close" ? user.host.close() : how === "rewind" ? user.rewind(0) : user[how]());

  expect([agentsOf(world), hasIdleAgent(log.state)]).toEqual([[], false]);
  const after = log.types.slice(log.types.indexOf("agent_stopped"));
  if (how === "approve") expect(after).toContain("landing_started");
  if (how === "close") expect(log.state.status).toBe("waiting");
});

test("the one that has waited longest makes room, and each has its time", async () => {
  const { world, user, log } = await keeping(undefined, { most: 1, ms: LONG });
  await user.run();
  await user.run();
  await log.event("agent_stopped");
  expect(agentsOf(world)).toHaveLength(1);

  const brief = await userOf(world, { most: 1, ms: 1 });
  await brief.ask();
  await world.log("3a").event("worktree_removed");
  expect(agentsOf(world)).toHaveLength(1);
  expect((await user.send()).session?.memory).toBe("resumed");
});

test("one that died while it waited, or whose model has changed, is started again with its memory", async () => {
  const { world, user, log } = await keeping({ models: ["small", "large"], replies: [{ to: "", steps: WORK }] });
  await user.run();
  process.kill(world.agent.record[0].pid, "SIGKILL");
  await expect.poll(() => agentsOf(world)).toEqual([]);

  expect((await user.send()).status).toBe("waiting");
  await user.call("set", { run: "1a", model: "large" });
  await user.send();

  expect(log.all("agent_started")).toMatchObject([{}, { memory: "resumed" }, { memory: "resumed", model: "large" }]);
  expect(agentsOf(world)).toHaveLength(1);
});

test("an edit by hand while it waits is still a person's", async () => {
  const { world, user, log } = await keeping();
  await user.run();
  world.worktree().write({ "mine.txt": "mine" });

  await user.approve();

  expect(log.all("committed").map(({ cause }) => cause)).toEqual(["agent", "outside"]);
  expect(log.state.status).toBe("waiting");
});

test("a command follows a stopped run whose agent another host keeps, as it would its own", async () => {
  const { world, user } = await keeping({ turns: [[{ say: "One." }], [{ say: "Two." }]] });
  await user.ask();

  const { stdout, exitCode } = await world.vibe("send", "1a", "More");

  expect([exitCode, world.agent.received("start").length]).toEqual([0, 1]);
  expect(stdout).toMatch(/Two\.[^]*1a: Answered/);
});

test("after its host is killed, the next reader ends it and gives up a question's worktree", async () => {
  const world = createWorld({ script: { stubborn: true, turns: [[{ say: "One." }]] } });
  const { client, command } = await serve(world);
  await client.call("ask", { prompt: "Why?" });
  await world.log().status("done");
  await command.stop("SIGKILL");

  const run = await world.user.show();

  expect([run.outcome, hasIdleAgent(run), agentsOf(world), world.worktree().has(".")]).toEqual([
    "answered",
    false,
    [],
    false,
  ]);
});
