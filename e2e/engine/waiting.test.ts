import { expect, onTestFinished, test, vi } from "vitest";
import { RETRY_MINUTES } from "../../engine/runs/limit-time.ts";
import { LIMIT } from "../support/plans.ts";
import type { Step } from "../support/scripted-agent.ts";
import { userOf } from "../support/user.ts";
import { createWorld, type WorldOptions } from "../support/world.ts";

const MINUTE = 60_000;
const WRITE: Step = { write: "{run}.txt", text: "x\n" };
const limited = (message: string): Step => ({ error: { code: 429, message } });

async function watched(options: WorldOptions) {
  const world = createWorld(options);
  const user = await userOf(world);
  user.host.keepWatch();
  return { world, user };
}

/** The date stands still but for `setSystemTime`. Timers run as usual. */
function stopClock(time: string): void {
  vi.useFakeTimers({ toFake: ["Date"], now: new Date(time) });
  onTestFinished(() => void vi.useRealTimers());
}

/** A feed looks for missed changes by the date, which then has to move a little. */
const advanceTo = (time: string | number) => vi.setSystemTime(new Date(time));

test("a run begins after another has landed, from the base as it then is", async () => {
  const { world, user } = await watched({ script: { turns: [[WRITE]] } });
  await user.run();
  await user.run();

  expect(await user.run({ after: ["1", "2a"] })).toMatchObject({
    status: "paused",
    reason_code: "after",
    after: ["1a", "2a"],
    worktree: null,
  });
  expect(await user.drive("send", { run: "3a", text: "And this" })).toMatchObject({ reason_code: "after" });
  await user.approve("1a");
  await user.approve("2a");
  await world.log("3a").event("approval_requested");

  expect(world.log("3a").state.base_commit).toBe(world.project.git("rev-parse", "main"));
  expect(await user.run({ after: ["1a"] })).toMatchObject({ status: "waiting" });
  await expect(user.run({ after: ["9"] })).rejects.toMatchObject({ code: "not_found" });
});

test("a run whose predecessor is discarded needs a person, who can start it all the same", async () => {
  const { world, user } = await watched({ script: { turns: [[WRITE]] } });
  await user.draft();
  await user.run({ after: ["1a"] });
  await expect(user.call("edit", { run: "1a", prompt: "Do it", after: ["2a"] })).rejects.toThrow(
    "only for earlier tasks",
  );

  await user.discard("1a");

  await world.log("2a").event("paused", { code: "after_failed" });
  expect(await user.resume("2a")).toMatchObject({ status: "waiting" });
});

test("a run begins at its time, once, and a cancelled one doesn't", async () => {
  stopClock("2030-03-01T22:00:00Z");
  const { world, user } = await watched({ script: { turns: [[WRITE]] } });
  (await world.host()).keepWatch();

  expect(await user.run({ at: "2am (UTC)" })).toMatchObject({
    reason_code: "scheduled",
    resumes_at: "2030-03-02T02:00:00.000Z",
  });
  await user.run({ at: "in 1 hour" });
  await user.cancel("2a");
  await expect(user.run({ at: "2030-02-01T00:00" })).rejects.toThrow("still to come");
  await expect(user.run({ at: "2am or whenever" })).rejects.toThrow("is no time");
  advanceTo("2030-03-02T07:00:00Z");
  await world.log().event("approval_requested");

  expect([world.log().all("run_queued").length, world.log().state.resumes_at, world.log("2a").state.status]).toEqual([
    1,
    null,
    "cancelled",
  ]);
  expect(await user.resume("2a")).toMatchObject({ status: "waiting" });
});

test("at a usage limit a run waits for the agent's time, others on its login wait unasked, and a script's run stays paused", async () => {
  stopClock("2030-03-01T20:00:00Z");
  const { world, user } = await watched({
    script: { turns: [[limited("You've hit your limit · resets 9:09pm (UTC)")], [WRITE]] },
  });
  const resumes_at = "2030-03-01T21:10:00.000Z";

  expect(await user.run({ at_limit: "wait" })).toMatchObject({ reason_code: "rate_limit", resumes_at });
  expect(await user.run({ at_limit: "wait" })).toMatchObject({ reason_code: "rate_limit", resumes_at, session: null });
  expect(await user.run()).toMatchObject({ reason_code: "rate_limit", resumes_at: null });
  await user.cancel("2a");
  advanceTo(resumes_at);
  await world.log().event("approval_requested");

  expect(world.log("3a").all("run_queued")).toEqual([]);
});

test("with no time it tries again at growing intervals, and then pauses for a person", async () => {
  stopClock("2030-03-01T20:00:00Z");
  const { world, user } = await watched({
    script: { replies: [{ to: "", steps: [LIMIT] }] },
    user: { at_limit: "wait" },
  });
  await user.run();
  const waits = [];

  for (let pauses = 2; world.log().state.resumes_at; pauses += 1) {
    const due = Date.parse(world.log().state.resumes_at!);
    waits.push((due - Date.now()) / MINUTE);
    advanceTo(due);
    await world.log().event("paused", {}, pauses);
  }

  expect(waits).toEqual(RETRY_MINUTES);
  expect(world.log().state.reason).toContain("after 8 more tries");
  expect((await user.resume()).resumes_at).toBe(new Date(Date.now() + MINUTE).toISOString());
});

test("a fallback is briefed and takes over at once, past one that is limited too", async () => {
  const world = createWorld({
    script: { turns: [[{ write: "half.txt", text: "x" }, LIMIT]] },
    user: { agent: "scripted", fallback: ["second", "third"] },
  });
  world.addAgent("second", { turns: [[LIMIT]] });
  const third = world.addAgent("third", { turns: [[WRITE]] });

  expect(await world.user.run()).toMatchObject({ status: "waiting", agent: "third", changes: { files: 2 } });
  expect(await world.user.run()).toMatchObject({ status: "waiting", agent: "third" });

  expect(third.prompts[0]).toMatch(/half\.txt[^]*Do it/);
  expect([world.log().types.includes("paused"), world.log("2a").all("agent_started").length]).toEqual([false, 1]);
  await expect(world.user.run({ fallback: ["nobody"] })).rejects.toMatchObject({ code: "unknown_agent" });
});

test("a run that waits for a person gives up its slot", async () => {
  const { world, user } = await watched({
    script: { turns: [[{ run: "touch {run}.txt", ask: true }]] },
    user: { concurrency: 1 },
  });

  for (const _ of ["1a", "2a"]) await user.call("create", { prompt: "Do it" });
  await Promise.all(["1a", "2a"].map((id) => world.log(id).event("approval_requested")));

  expect(await user.approve("1a")).toMatchObject({ approvals: [{ kind: "merge" }] });
});

test("when every fallback is at its limit too, the first to be free again takes over", async () => {
  stopClock("2030-03-01T20:00:00Z");
  const { world, user } = await watched({
    user: { at_limit: "wait" },
  });
  world.addAgent("soon", { turns: [[limited("Try again in 1 hour")]] });
  world.addAgent("late", { turns: [[limited("Try again in 3 days")]] });

  const { agent, resumes_at } = await user.run({ agent: "soon", fallback: ["late", "soon"] });
  expect([agent, resumes_at]).toEqual(["late", "2030-03-01T21:00:00.000Z"]);
  advanceTo(resumes_at!);

  await world.log().event("run_queued", { agent: "soon" });
});
