import fc from "fast-check";
import { expect, test } from "vitest";
import { RunEvent, type EventType } from "../../engine/contract/events.ts";
import { forgeEvents } from "../../engine/contract/events/forge.ts";
import { orderEvents } from "../../engine/contract/events/order.ts";
import { runnerEvents } from "../../engine/contract/events/runners.ts";
import { NEVER, type Moment } from "./doomed-host.ts";
import type { Story } from "./story.ts";
import { TalkTrial } from "./talk-trial.ts";
import { Trial } from "./trial.ts";

const KILLS = Number(process.env.VIBE_TEST_KILLS ?? 160);
const SEED = Number(process.env.VIBE_TEST_SEED ?? 1);
const TALK_EVERY = 4;
const TRIALS_AT_ONCE = 2;
const TIMEOUT_MS = 600_000 + KILLS * 10_000;

/** These come of a person's commands about history and terminals, and not of driving a run. */
const NOT_OF_DRIVING = /^(terminal_|rewind_|rewound|revert|restored|pruned|unreadable)/;
/** `take-back.test.ts` and `trying.test.ts` kill a host at these. */
const OF_TRYING = /^(take_back_|taken_back|put_back|service_|dev_probed|checks_(requested|waived|excused)|tests_tried)/;
/** `forges/kills.test.ts` kills a host at these. */
const OF_FORGES = new Set<EventType>(forgeEvents.map(({ shape }) => shape.type.value));
/** `overnight.test.ts` kills hosts that have subtasks. */
const OF_ORDER = new Set<EventType>(orderEvents.map(({ shape }) => shape.type.value));
/** `runners/faults.test.ts` kills a host whose run is on a runner. */
const OF_RUNNERS = new Set<EventType>(runnerEvents.map(({ shape }) => shape.type.value));
const TYPES = RunEvent.options
  .map(({ shape }) => shape.type.value)
  .filter((type) => !NOT_OF_DRIVING.test(type) && !OF_TRYING.test(type))
  .filter((type) => !OF_FORGES.has(type) && !OF_ORDER.has(type) && !OF_RUNNERS.has(type));

/** After one of these, a resumed run has less to do. */
const MILESTONE =
  /^(run_created|worktree_ready|document_written|committed|changes_taken|message_.*|checks_passed|review_finished|.*merged)$/;

/** In each of these, a host is killed after the first event of every type. */
const SWEPT_STORIES: (Story | "talk")[] = [
  "talk",
  { workflow: "full", hasConflict: false, isMeddled: false, isForgetful: false, ending: "merged" },
  { workflow: "quick", hasConflict: true, isMeddled: true, isForgetful: true, ending: "merged" },
  { workflow: "plan", hasConflict: false, isMeddled: false, isForgetful: false, ending: "discarded" },
];

const anyStory: fc.Arbitrary<Story> = fc.record({
  workflow: fc.constantFrom("quick", "plan", "full"),
  hasConflict: fc.boolean(),
  isMeddled: fc.boolean(),
  isForgetful: fc.boolean(),
  ending: fc.constantFrom("merged", "merged", "merged", "discarded"),
});

const anyChance = fc.record({
  fraction: fc.integer({ min: 1, max: 100 }).map((percent) => percent / 100),
  delayMs: fc.option(fc.nat(20), { nil: undefined, freq: 3 }),
  leavesRecovery: fc.constantFrom(true, false, false, false, false),
});

const tally = { afterEvents: 0, atRandom: 0, types: new Set<EventType>(), merged: 0, discarded: 0 };

const typesOf = (trial: Trial | TalkTrial) => trial.envelopes.map(({ event }) => event.type);

async function killAfterEachType(trial: Trial | TalkTrial): Promise<void> {
  const left = new Set(TYPES);
  for (;;) {
    const before = typesOf(trial).length;
    if (!(await trial.killAt({ events: [...left] }))) return;
    tally.afterEvents += 1;
    // Events that were written together can't be parted by a kill.
    const logged = typesOf(trial).slice(before);
    const last = logged.slice(logged.findIndex((type) => left.has(type)));
    for (const type of last) {
      if (left.delete(type)) tally.types.add(type);
    }
    // These recoveries log events of their own, so they are left to the next host, which is killed in them.
    const isMidway = last.some((type) =>
      /^(run_started|landing_started|recovering|work_kept|teardown_.*|files_kept)$/.test(type),
    );
    const hasIdleAgent = typesOf(trial).findLast((type) => /^agent_(idled|stopped)$/.test(type)) === "agent_idled";
    if (!isMidway && !hasIdleAgent) await trial.checkRecovery();
  }
}

async function killAtRandom(trial: Trial | TalkTrial, seed: number): Promise<void> {
  const chances = fc.sample(fc.noBias(anyChance), { seed, numRuns: 1000 });
  const milestones = () => typesOf(trial).filter((type) => MILESTONE.test(type)).length;
  // The longer a run has been held back, the more steps its next host may be given.
  for (let setbacks = 0; ;) {
    const before = milestones();
    const { fraction, delayMs, leavesRecovery } = chances.pop()!;
    const moment: Moment = { step: Math.ceil(fraction * 40 * (setbacks + 1)), delayMs };
    if (!(await trial.killAt(isEnough() ? NEVER : moment))) return;
    tally.atRandom += 1;
    if (!leavesRecovery) await trial.checkRecovery();
    setbacks = milestones() > before ? 0 : setbacks + 1;
  }
}

function isEnough(): boolean {
  return tally.afterEvents + tally.atRandom >= KILLS;
}

async function runTrial(index: number): Promise<void> {
  const seed = SEED * 100_003 + index;
  const story =
    SWEPT_STORIES[index] ??
    (index % TALK_EVERY === 0 ? "talk" : fc.sample(fc.noBias(anyStory), { seed, numRuns: 1 })[0]!);
  const trial = story === "talk" ? new TalkTrial() : new Trial(story);
  try {
    if (index < SWEPT_STORIES.length) await killAfterEachType(trial);
    else await killAtRandom(trial, seed);
    await trial.checkEnding();
    tally[story === "talk" ? "merged" : story.ending] += 1;
  } catch (error) {
    const ending = trial.envelopes.slice(-25).map(({ event }) => JSON.stringify(event).slice(0, 240));
    console.error(`VIBE_TEST_SEED=${SEED} failed in trial ${index}: ${JSON.stringify(story)}\n${ending.join("\n")}`);
    throw error;
  } finally {
    await trial.world.close();
  }
}

test(`${KILLS} kills with seed ${SEED} lose nothing`, { timeout: TIMEOUT_MS }, async () => {
  let next = 0;
  const failures: unknown[] = [];
  async function takeTrials(): Promise<void> {
    while (failures.length === 0 && (next < SWEPT_STORIES.length || !isEnough())) {
      await runTrial(next++).catch((error: unknown) => failures.push(error));
    }
  }

  await Promise.all(Array.from({ length: TRIALS_AT_ONCE }, takeTrials));

  const { afterEvents, atRandom, types, merged, discarded } = tally;
  process.stdout.write(
    `Seed ${SEED}: ${afterEvents + atRandom} kills, ${afterEvents} of them after ${types.size} of ${TYPES.length} ` +
      `types of event and ${atRandom} at random. ${merged} runs landed, and ${discarded} were discarded.\n`,
  );
  if (failures.length > 0) throw failures[0];
  expect(TYPES.filter((type) => !types.has(type))).toEqual([]);
});
