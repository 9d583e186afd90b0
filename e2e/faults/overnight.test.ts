import fc from "fast-check";
import { expect, test } from "vitest";
import { LIMIT, overnight } from "../support/plans.ts";
import { until } from "../support/until.ts";
import { createWorld } from "../support/world.ts";
import { DoomedHost, NEVER, type Moment } from "./doomed-host.ts";

const KILLS = Number(process.env.VIBE_TEST_PLAN_KILLS ?? 10);
const SEED = Number(process.env.VIBE_TEST_SEED ?? 1);

const anyMoment: fc.Arbitrary<Moment> = fc.record({
  step: fc.integer({ min: 1, max: 150 }),
  delayMs: fc.option(fc.nat(20), { nil: undefined, freq: 3 }),
});
/** The first kill of each plan comes as its subtasks are being made. */
const whileSplitting: fc.Arbitrary<Moment> = fc
  .constantFrom("split_started", "run_created", "subtask_created", "subtasks_started")
  .map((type) => ({ events: [type] }));

/** Takes a plan from its gate to the merge gate, with two hosts that are replaced as they die. Gives the number of kills. */
async function playPlan(seed: number, most: number): Promise<number> {
  const { parts, replies, check } = overnight();
  const world = createWorld({ script: { replies }, config: { checks: [check] } });
  world.addAgent("capped", { replies: [{ to: "", steps: [LIMIT] }] });
  world.addAgent("spare", { replies });
  world.env.VIBE_TEST_KEEPS_WATCH = "1";
  const { approvals } = await world.user.run({ workflow: "split", agent: "scripted", fallback: ["spare"] });
  const moments = [
    ...fc.sample(fc.noBias(anyMoment), { seed, numRuns: most - 1 }),
    ...fc.sample(fc.noBias(whileSplitting), { seed, numRuns: 1 }),
  ];
  const isAtGate = () => world.log().state.approvals[0]?.kind === "merge";
  const progress = () => world.log().state.subtasks.filter(({ outcome }) => outcome).length;
  let kills = 0;

  async function keepUp(isFirst: boolean): Promise<void> {
    for (let approves = isFirst; !isAtGate(); approves = false) {
      const isKilled = await new DoomedHost(world, moments.pop() ?? NEVER).live(async (host) => {
        if (approves) await host.call("approve", { run: "1a", approval: approvals[0]!.id });
        while (!isAtGate()) {
          await host.call("resumeAll", {});
          const [before, killsBefore] = [progress(), kills];
          await until(
            () => host.hasEnded || isAtGate() || progress() > before || kills > killsBefore,
            () =>
              `progress after ${JSON.stringify(
                world
                  .log()
                  .state.subtasks.map(({ run }) => world.log(run).state)
                  .map(({ id, status, reason }) => [id, status, reason]),
              )}`,
          );
        }
      });
      kills += Number(isKilled);
    }
  }
  await Promise.all([keepUp(true), keepUp(false)]);

  const [parent, ...subtasks] = await world.user.call("list", {});
  expect(subtasks.map(({ title, outcome }) => `${title} ${outcome}`).toSorted()).toEqual(
    parts.map(({ id }) => `Part ${id} merged`).toSorted(),
  );
  for (const { id } of subtasks) {
    expect([world.log(id).all("wait_ended").length, world.landings(id).length], id).toEqual([1, 1]);
  }
  expect(world.project.git("rev-list", "--count", `main..${parent!.branch}`)).toBe("12");
  expect(await world.user.approve()).toMatchObject({ outcome: "merged", changes: { files: 13 } });
  expect(world.project.read("shared.txt")).toBe("both\n");
  await world.close();
  return kills;
}

test(
  `${KILLS} kills of two hosts with seed ${SEED} start no subtask twice and lose none`,
  { timeout: 400_000 + KILLS * 20_000 },
  async () => {
    let [kills, plans] = [0, 0];
    for (; kills < KILLS; plans += 1) kills += await playPlan(SEED * 100_003 + plans, KILLS - kills);

    process.stdout.write(`Seed ${SEED}: ${kills} kills in ${plans} plans.\n`);
    expect(kills).toBe(KILLS);
  },
);
