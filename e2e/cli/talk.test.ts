import { expect, test } from "vitest";
import type { Step } from "../support/scripted-agent.ts";
import { createWorld } from "../support/world.ts";

const WRITE: Step = { write: "a.txt", text: "a" };

test("ask prints the answer and exits with 0, and --from builds it with the user's edits", async () => {
  const replies = [
    { to: "Where?", steps: [{ say: "In tax.ts:3." }] },
    { to: "Build", steps: [WRITE] },
  ];
  const world = createWorld({ script: { replies, forks: true, options: { effort: ["low", "high"] } } });
  world.project.write({ "mine.txt": "mine\n" });

  const asked = await world.vibe("ask", "Where?", "--effort", "high");
  const built = await world.vibe("run", "Build", "--from", "1", "--with-changes", "--gates", "none");

  expect(asked).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/In tax\.ts:3\.[^]*1a: Answered[^]*vibe run --from 1a --with-changes TEXT/),
  });
  expect(built).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("forked the conversation of 1a") });
  expect(world.project.git("show", "--format=", "--name-only")).toBe("a.txt\nmine.txt");
  expect((await world.vibe("show", "2a")).stdout).toMatch(/Effort +high[^]*Carries on +1a/);
  expect((await world.vibe("send", "2a", "More")).stderr).toContain("vibe run --from 2a TEXT");
});

test("a question is answered, the queue is worked on, and the turn is stopped, from other processes", async () => {
  const requestedSchema = { type: "object", properties: { db: { type: "string", enum: ["SQLite", "Postgres"] } } };
  const question: Step = {
    request: "elicitation/create",
    params: { mode: "form", message: "Which database?", requestedSchema },
  };
  const world = createWorld({
    script: {
      steering: "injected",
      options: { effort: ["low", "high"] },
      turns: [[question, { say: "Fine." }, { wait: "working" }]],
    },
  });
  const owner = world.start("run", "Store it");
  await owner.printed("vibe answer 1a TEXT");
  expect(owner.stdout).toMatch(/Which database\?[^]*2 +Postgres/);

  expect(await world.vibe("approve", "1a")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("vibe answer 1a"),
  });
  await world.vibe("answer", "1a", "2");
  await world.agent.reached("working");
  await world.vibe("send", "1a", "Later");
  const [{ id }] = (await world.vibe("queue", "1a", "--json")).json;
  expect((await world.vibe("queue", "1a", "--edit", id, "Much later")).stdout).toContain("Much later");
  await world.vibe("send", "1a", "Now", "--now");
  await world.log().event("message_steered");
  expect((await world.vibe("set", "1a", "--effort", "high")).stdout).toMatch(/--effort +high +low, high/);
  await world.vibe("stop", "1a");

  expect(await owner.ended).toMatchObject({ exitCode: 3, stdout: expect.stringContaining("Stopped by you") });
  expect(world.agent.received("result")).toEqual([{ action: "accept", content: { db: "Postgres" } }]);
  expect(world.log().state.queue).toMatchObject([{ text: "Much later", sent: false }]);
});

test("sessions lists an agent's own, and --session finds the agent that has one", async () => {
  const world = createWorld();
  world.addAgent("other", {
    forks: true,
    turns: [[WRITE]],
    sessions: [{ sessionId: "abc", cwd: world.project.path, title: "Birds" }],
  });

  expect((await world.vibe("sessions")).stdout).toMatch(/abc +other +Birds/);
  await world.vibe("run", "Go on", "--session", "abc", "--no-wait");

  expect(world.log().state).toMatchObject({ agent: "other", session: { memory: "forked" } });
});

test("an agent can't loosen its own run, answer its own question, or add an agent", async () => {
  const world = createWorld({ script: { turns: [[WRITE]] } });
  await world.user.run();
  world.env.VIBE_RUN = "1a";

  for (const args of [
    ["set", "1a", "--permissions", "all"],
    ["answer", "1a", "yes"],
    ["agents", "add", "mine", "sh"],
  ])
    expect((await world.vibe(...args)).stderr).toContain("An agent can't");
});

test("show says how much of the context is used", async () => {
  const usage = { update: { sessionUpdate: "usage_update", used: 310, size: 1000 } };
  const world = createWorld({ script: { turns: [[usage, { write: "a.txt", text: "a" }]] } });
  await world.user.run();

  expect((await world.vibe("show", "1a")).stdout).toMatch(/^Context +31% used$/m);
});
