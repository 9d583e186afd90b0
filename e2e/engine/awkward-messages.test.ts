import { expect, test } from "vitest";
import { queuedMessages } from "../../engine/contract/timeline/timeline.ts";
import type { Script, Step } from "../support/scripted-agent.ts";
import { userOf } from "../support/user.ts";
import { createWorld } from "../support/world.ts";

const WRITE: Step = { write: "a.txt", text: "a" };
const HELD: Step[] = [{ say: "Using Redux." }, { wait: "working" }];
const SLOW: Step[] = [{ shell: "sleep 0.2" }, { say: "Done." }, WRITE];
const SLOW_TO_REOPEN: Script["before"] = { "session/resume": [{ wait: "reopening" }] };

async function begun(script: Script) {
  const world = createWorld({ script });
  const user = await userOf(world);
  const log = world.log();
  const withdrawLast = () =>
    user.drive("withdrawMessage", { run: "1a", message: queuedMessages(log.state).at(-1)!.id });
  return { world, user, log, withdrawLast };
}

async function inTurn(script: Script) {
  const scene = await begun(script);
  await scene.user.call("create", { prompt: "Add a store" });
  await scene.world.agent.reached("working");
  return scene;
}

test.for([
  ["One", "/compact"],
  ["/compact", "One"],
])("with %j waiting, %j that is sent now goes first, and neither is cut short", async ([waiting, urgent]) => {
  const { world, user, log } = await inTurn({ turns: [HELD, SLOW, SLOW] });

  await user.call("send", { run: "1a", text: waiting });
  await user.drive("send", { run: "1a", text: urgent, now: true });

  expect(world.agent.prompts.slice(1)).toEqual([urgent, waiting]);
  expect(log.all("turn_finished").map(({ complete }) => complete)).toEqual([false, true, true]);
});

test("a command that is sent now, before the agent has said anything, stops the task only once", async () => {
  const { world, user, log } = await inTurn({ turns: [[{ wait: "working" }], SLOW, SLOW] });

  await user.drive("send", { run: "1a", text: "/compact", now: true });

  expect(world.agent.prompts.slice(1)).toEqual([expect.stringContaining("Add a store"), "/compact"]);
  expect(log.all("turn_finished").map(({ complete }) => complete)).toEqual([false, true, true]);
});

test("a message that was taken in a turn that is cut short is given again, though a command waits before it", async () => {
  const { world, user, log } = await inTurn({ steering: "injected", turns: [HELD, [WRITE]] });
  await user.call("send", { run: "1a", text: "/compact" });
  await user.call("send", { run: "1a", text: "Not Redux", now: true });
  await log.event("message_steered");
  await user.host.close();

  await world.user.resume();

  expect(world.agent.prompts.slice(1)).toEqual([expect.stringMatching(/Add a store[^]*Not Redux/), "/compact"]);
});

test.for([
  ["at the gate", "run", { status: "waiting" }],
  ["answered", "ask", { outcome: "answered" }],
] as const)(
  "a run that was %s is so again if its message is withdrawn while the agent starts",
  async ([, how, state]) => {
    const { world, user, withdrawLast } = await begun({ before: SLOW_TO_REOPEN, turns: [[WRITE, { say: "Done." }]] });
    await user[how]();
    await user.call("send", { run: "1a", text: "Oops" });
    await world.agent.reached("reopening");

    const withdrawn = withdrawLast();
    await world.log().event("message_withdrawn");
    world.agent.signal("reopening");

    expect(await withdrawn).toMatchObject(state);
    expect(world.agent.prompts).toHaveLength(1);
  },
);

test.for(["stop", "now"] as const)(
  "work that was stopped by %s goes no further if the message that was to follow is withdrawn",
  async (how) => {
    const { world, user, withdrawLast } = await begun({
      before: SLOW_TO_REOPEN,
      stubborn: how === "now",
      turns: [[WRITE, ...HELD]],
    });
    await user.call("create", { prompt: "Add a store", gates: [] });
    await world.agent.reached("working");
    if (how === "stop") await user.call("stop", { run: "1a" });
    await user.call("send", { run: "1a", text: "Oops", now: true });
    await world.agent.reached("reopening");

    const withdrawn = withdrawLast();
    await world.log().event("message_withdrawn");
    world.agent.signal("reopening");

    expect(await withdrawn).toMatchObject({ status: "paused", reason_code: "stopped" });
    expect(world.agent.prompts).toHaveLength(1);
  },
);

test.for([
  ["changes nothing", [{ say: "Compacted." }], "paused"],
  ["edits a file", [{ write: "b.txt", text: "b" }], "waiting"],
] as [string, Step[], string][])("after a stop, a command that $0 leaves the run $2", async ([, steps, status]) => {
  const { user } = await inTurn({ turns: [[WRITE, ...HELD], steps] });
  await user.call("stop", { run: "1a" });

  expect((await user.send("/command")).status).toBe(status);

  if (status === "paused") expect((await user.drive("resume", { run: "1a" })).status).toBe("waiting");
  expect((await user.send("/compact")).status).toBe("waiting");
});
