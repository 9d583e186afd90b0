import { expect, test } from "vitest";
import { queuedMessages } from "../../engine/contract/timeline/timeline.ts";
import type { Script, Step } from "../support/scripted-agent.ts";
import { userOf } from "../support/user.ts";
import { createWorld } from "../support/world.ts";

const WRITE: Step = { write: "a.txt", text: "a" };
const HELD: Step[] = [{ say: "Using Redux." }, { wait: "working" }];

async function inTurn(script: Script, entry: object = {}) {
  const world = createWorld({ script: { turns: [[...HELD, WRITE], [WRITE]], ...script } });
  world.data.write({ "agents.json": { agents: [{ id: "scripted", acp: { ...world.agent.acp, ...entry } }] } });
  const user = await userOf(world);
  await user.call("create", { prompt: "Add a store" });
  await world.agent.reached("working");
  return { world, user, log: world.log() };
}

test("a message sent now reaches an agent that offers it inside its turn, and only once", async () => {
  const { world, user, log } = await inTurn({ steering: "injected" });

  await user.call("send", { run: "1a", text: "STOP, not Redux", now: true });
  await log.event("message_steered");
  world.agent.signal("working");
  await log.gate();

  expect(world.agent.received("_session/steering")).toMatchObject([
    { prompt: [{ text: "STOP, not Redux" }], _meta: { steering: { idleBehavior: "promptRequired" } } },
  ]);
  expect(world.agent.prompts).toHaveLength(1);
});

test("an agent that fetches its messages gets them between its tools", async () => {
  const { world, user, log } = await inTurn(
    { turns: [[...HELD, { request: "own/pull" }, WRITE]] },
    { pulls_messages: "own/pull" },
  );

  await user.call("send", { run: "1a", text: "STOP, not Redux", now: true });
  world.agent.signal("working");
  await log.gate();

  expect(world.agent.received("result")).toEqual([
    { items: [{ content: [{ type: "text", text: "STOP, not Redux" }] }] },
  ]);
  expect(world.agent.prompts).toHaveLength(1);
});

test.for([{}, { steering: "failed" }, { stubborn: true }] as Script[])(
  "with %j the turn is stopped, and the next has only the message",
  async (script) => {
    const { world, user, log } = await inTurn(script);

    await user.call("send", { run: "1a", text: "STOP, not Redux", now: true });
    await log.gate();

    expect(log.all("turn_finished")).toMatchObject([{ stopped: true }, { complete: true }]);
    expect(world.agent.prompts[1]).toBe("STOP, not Redux");
  },
);

test.for(["stop", "cancel"] as const)(
  "after a person's %s, the agent keeps its conversation and isn't told to finish",
  async (name) => {
    const { world, user, log } = await inTurn({});

    const stopped = await user.call(name, { run: "1a" });
    await user.send("Use Zustand");

    expect([stopped.status, stopped.reason_code]).toEqual(
      name === "stop" ? ["paused", "stopped"] : ["cancelled", null],
    );
    expect(world.agent.prompts[1]).toBe("Use Zustand");
    expect(log.state.session?.memory).toBe("resumed");
    await expect(user.call("stop", { run: "1a" })).rejects.toThrow("not in a turn");
  },
);

test("queued messages can be edited, withdrawn and sent now, until the agent has them", async () => {
  const { world, user, log } = await inTurn({ steering: "injected" });
  for (const text of ["One", "Two", "Three"]) await user.call("send", { run: "1a", text });
  const [one, two, three] = queuedMessages(log.state).map(({ id }) => ({ run: "1a", message: id }));

  await user.call("editMessage", { ...one, text: "First" });
  await user.call("withdrawMessage", two);
  await user.call("hurryMessage", three);
  await log.event("message_steered");
  await expect(user.call("withdrawMessage", three)).rejects.toThrow("may have it already");
  world.agent.signal("working");
  await log.gate();

  expect(world.agent.received("_session/steering")).toMatchObject([{ prompt: [{ text: "Three" }] }]);
  expect(world.agent.prompts.slice(1)).toEqual(["First"]);
  expect((await user.call("brief", { run: "1a" })).text).toMatch(/Later requests\s+First\s+Three\s/);
});

test("a slash command has a turn to itself, with nothing before or after it", async () => {
  const { world, user, log } = await inTurn({ steering: "injected" });
  for (const text of ["One", "Two", "/compact briefly", "Three"]) await user.call("send", { run: "1a", text });
  world.agent.signal("working");
  await log.gate();

  expect(world.agent.prompts.slice(1)).toEqual(["One\n\n---\n\nTwo", "/compact briefly", "Three"]);
});

test("a brief and a note of a rewind wait for the turn after a command", async () => {
  const world = createWorld({ script: { reopen: "neither", turns: [[WRITE], [{ write: "b.txt", text: "b" }]] } });
  await world.user.run();
  await world.user.send("More");
  await world.user.rewind(1);

  await world.user.send("/review");
  await world.user.send("Go on");

  expect(world.agent.prompts[2]).toBe("/review");
  expect(world.agent.prompts[3]).toMatch(/taking over a task[^]*after turn 1[^]*Go on/);
});

test("the agent's commands are listed for its project, less those that its entry hides", async () => {
  const commands = [
    { name: "fix", description: "Fix an issue", input: { hint: "number" } },
    { name: "logout", description: "" },
  ];
  const { user } = await inTurn({ commands }, { hidden_commands: ["logout"] });

  await expect
    .poll(() => user.call("commands", { agent: "scripted" }))
    .toEqual([{ name: "fix", description: "Fix an issue", hint: "number" }]);
});

const QUESTION: Step = {
  request: "elicitation/create",
  params: {
    mode: "form",
    message: "Which database?",
    requestedSchema: {
      type: "object",
      properties: { db: { type: "string", title: "Database", enum: ["SQLite", "Postgres"] } },
    },
  },
};

async function asked(steps: Step[] = [WRITE]) {
  const world = createWorld({ script: { turns: [[{ say: "Hm." }, QUESTION, ...steps], [WRITE]] } });
  const user = await userOf(world);
  await user.call("create", { prompt: "Store it", permissions: "all" });
  const { approval } = await world.log().event("approval_requested");
  return { world, user, target: { run: "1a", approval } };
}

test("no policy and no bare yes answers a question, and a wrong answer leaves it open", async () => {
  const { world, user, target } = await asked();

  await expect(user.call("approve", target)).rejects.toMatchObject({ remedy: { action: "answer", target: "1a" } });
  await expect(user.call("answer", { ...target, answers: ["Oracle"] })).rejects.toThrow("takes one of: SQLite");
  await user.drive("answer", { ...target, answers: ["2"] });

  expect(world.agent.received("result")).toEqual([{ action: "accept", content: { db: "Postgres" } }]);
  expect(world.agent.prompts).toHaveLength(1);
});

test("a question that is skipped is declined", async () => {
  const { world, user } = await asked();

  await user.reject();

  expect(world.agent.received("result")).toEqual([{ action: "decline" }]);
});

test("an answer whose turn is cut short is given again", async () => {
  const { world, user, target } = await asked([{ wait: "thinking" }]);
  await user.call("answer", { ...target, answers: ["sqlite"] });
  await world.agent.reached("thinking");
  await user.host.close();

  await world.user.resume();

  expect(world.agent.prompts[1]).toContain("Which database?\nDatabase\n→ SQLite");
});
