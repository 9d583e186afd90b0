import { expect, test } from "vitest";
import type { Input } from "../../engine/contract/operations.ts";
import type { Step } from "../support/scripted-agent.ts";
import { seen } from "../support/take-back.ts";
import { createWorld } from "../support/world.ts";

const APPROVE: Step[] = [{ say: '{"verdict":"approve","summary":"Good."}' }];
const FINDING = { path: "./feature.txt", line: 1, text: "Say two." };
const OBJECT: Step[] = [
  { say: `\`\`\`json\n${JSON.stringify({ verdict: "request_changes", findings: [FINDING] })}\n\`\`\`` },
];
const FULL: Input<"create"> = { prompt: "Add the feature", workflow: "full", gates: [] };
const RUN_FULL = ["run", FULL.prompt, "--workflow", "full", "--gates", "none", "--no-wait"];

function worldWith(reviews: Step[][]) {
  const builds = ["one", "two", "three", "four", "five"].map((text): Step[] => [
    { write: "feature.txt", text: `${text}\n` },
    { usage: { cost: 1 } },
  ]);
  const turns = [[{ say: "The spec" }], [{ say: "The plan" }], ...builds];
  const world = createWorld({ script: { turns }, config: { reviewer: "critic" } });
  return { world, critic: world.addAgent("critic", { turns: reviews }) };
}

test("a take-back and its undo need no second review", async () => {
  const { world, critic } = worldWith([APPROVE]);
  await world.user.run({ ...FULL, gates: ["merge"] });

  await world.user.drive("takeBack", await seen(world.user, "feature.txt"));
  const run = await world.user.drive("putBack", { run: "1a" });

  expect(run.approvals).toMatchObject([{ kind: "merge", commit: run.head }]);
  expect(critic.prompts).toHaveLength(1);
});

test("findings go back to the builder, and each review is a fresh conversation with the other agent", async () => {
  const { world, critic } = worldWith([
    [{ usage: { cost: 0.25 } }, ...OBJECT],
    [{ usage: { cost: 0.5 } }, ...APPROVE],
  ]);
  const { exitCode, stdout } = await world.vibe(...RUN_FULL);

  expect([exitCode, world.project.read("feature.txt")]).toEqual([0, "two\n"]);
  expect(stdout).toContain("feature.txt:1: Say two.");
  expect(world.agent.prompts[1]).toContain("The spec");
  expect(world.agent.prompts[3]).toContain("- feature.txt:1: Say two.");
  expect(critic.received("session/new")).toHaveLength(2);
  expect(critic.prompts[0]).toMatch(/Add the feature.*The spec.*The plan.*\+one/s);
  expect(critic.prompts[1]).toMatch(/Say two\..*\+two/s);
  expect(
    world
      .log()
      .all("agent_started")
      .map(({ agent, memory }) => `${agent} ${memory}`),
  ).toEqual(["scripted fresh", "critic fresh", "scripted resumed", "critic fresh"]);
  expect(world.log().state).toMatchObject({ review: { round: 2, approved: true }, usage: { cost: 1.75 } });
});

test("a malformed verdict gets one request to repair it", async () => {
  const { world, critic } = worldWith([[{ say: "Looks good to me!" }], APPROVE]);
  expect(await world.user.run(FULL)).toMatchObject({ status: "done" });
  expect(critic.prompts[1]).toContain("could not be read");
  expect(critic.received("session/new")).toHaveLength(1);
});

test("an unreadable verdict pauses and never approves, and resuming reviews again", async () => {
  const { world } = worldWith([[{ say: "approve" }], [{ say: '{"verdict":"yes"}' }], APPROVE]);
  expect(await world.user.run(FULL)).toMatchObject({ status: "paused" });
  expect(world.log().state).toMatchObject({ status: "paused", reason_code: "review_unreadable", review: null });
  expect([world.project.has("feature.txt"), world.processes()]).toEqual([false, []]);
  expect(await world.user.resume()).toMatchObject({ status: "done" });
});

test("after three rounds a person must judge, even with no gates", async () => {
  const { world } = worldWith([OBJECT, OBJECT, OBJECT, OBJECT]);
  await world.user.run(FULL);
  expect(world.log().state.reason_code).toBe("review_failed");
  expect(world.log().all("message_queued", { kind: "findings" })).toHaveLength(3);

  const resumed = await world.user.resume();
  expect([resumed.status, resumed.approvals[0].kind]).toEqual(["waiting", "merge"]);
  expect((await world.vibe("show", "1")).stdout).toContain("Say two.");
  await world.user.approve();
  expect(world.project.read("feature.txt")).toBe("four\n");
});

test("a run that was once brought to the merge gate comes to it again, even with no gates", async () => {
  const { world } = worldWith([OBJECT, OBJECT, OBJECT, OBJECT, APPROVE]);
  await world.user.run(FULL);
  await world.user.resume();
  const rejected = await world.user.reject("1a", { reason: "Explain it" });
  expect([rejected.status, world.project.has("feature.txt")]).toEqual(["waiting", false]);
  expect(world.log().state.review).toMatchObject({ approved: true });
});

test("the reason for denying a reviewer's request goes to the reviewer, and not to the builder", async () => {
  const { world, critic } = worldWith([[{ run: "true", ask: true }, { stop: "cancelled" }], APPROVE]);
  const running = world.start(...RUN_FULL);
  await world.log().event("approval_requested", { tool_kind: "execute" });
  await world.user.reject("1a", { reason: "Just read it" });
  await world.log().status("done");
  await running.printed("Merged");
  expect(critic.prompts[1]).toContain("Just read it");
  expect([world.agent.prompts.length, world.project.read("feature.txt")]).toEqual([3, "one\n"]);
});

test("a reviewer's edits never land, even if its host is killed", async () => {
  const tampering: Step = { shell: "echo tampered > feature.txt" };
  const { world, critic } = worldWith([
    [tampering, { wait: "never" }],
    [tampering, ...APPROVE],
  ]);
  const owner = world.start(...RUN_FULL);
  await critic.reached("never");
  await owner.stop("SIGKILL");
  expect(await world.user.resume()).toMatchObject({ status: "done" });
  expect(world.project.read("feature.txt")).toBe("one\n");
  expect(world.log().all("edits_set_aside")).toHaveLength(2);
});
