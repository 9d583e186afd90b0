// The two ways to kill a story's hosts: after each type of event, and at moments that a seed picks.
import fc from "fast-check";
import { unfinishedStage } from "../../../engine/contract/decide.ts";
import { RunEvent, type EventType } from "../../../engine/contract/events.ts";
import { openTrialOf } from "../../../engine/contract/parts/evidence.ts";
import { hasIdleAgent } from "../../../engine/contract/parts/session.ts";
import { NEVER, type Moment } from "../doomed-host.ts";
import { Referee } from "./referee.ts";
import type { Story, Trial } from "./trial.ts";

/** `unreadable` is never written: a reader gives it in place of a damaged line. */
export const TYPES = RunEvent.options.map(({ shape }) => shape.type.value).filter((type) => type !== "unreadable");

const TRIALS_AT_ONCE = 2;
const STEPS_PER_HOST = 40;

/** After one of these, a resumed run has less to do. */
const MILESTONE =
  /^(run_created|worktree_ready|document_written|committed|changes_taken|message_.*|checks_passed|review_finished|.*merged)$/;

const anyChance = fc.record({
  fraction: fc.integer({ min: 1, max: 100 }).map((percent) => percent / 100),
  delayMs: fc.option(fc.nat(20), { nil: undefined, freq: 3 }),
  leavesRecovery: fc.constantFrom(true, false, false, false, false),
});

export class Tally {
  afterEvents = 0;
  atRandom = 0;
  /** Those that came to their end. */
  trials = 0;
  /** Those after which a host was killed. */
  readonly types = new Set<EventType>();

  add({ afterEvents, atRandom, trials, types }: Tally): void {
    this.afterEvents += afterEvents;
    this.atRandom += atRandom;
    this.trials += trials;
    for (const type of types) this.types.add(type);
  }

  toString(): string {
    const { afterEvents, atRandom, trials, types } = this;
    const swept = `${afterEvents} after ${types.size} of ${TYPES.length} types of event`;
    return `${afterEvents + atRandom} kills in ${trials} trials: ${swept}, and ${atRandom} at random`;
  }
}

/** Sweeps a story, and plays it again and again until this many hosts have been killed at random. */
export async function play(story: Story, seed: number, kills: number, tally: Tally): Promise<void> {
  const swept = story.swept ?? [() => story.begin(seed)];
  const isEnough = () => tally.atRandom >= kills;
  const failures: unknown[] = [];
  let next = 0;

  async function playTrial(index: number): Promise<void> {
    const trialSeed = seed * 100_003 + index;
    const trial: Trial = await (swept[index]?.() ?? story.begin(trialSeed));
    const referee = new Referee(trial);
    try {
      if (index < swept.length) await sweep(referee, story.sweeps, tally);
      else await killAtRandom(referee, trialSeed, tally, isEnough);
      await referee.checkEnding();
      tally.trials += 1;
    } catch (error) {
      failures.push(error);
      console.error(`VIBE_TEST_SEED=${seed} failed in trial ${index} of ${story.name}:\n${referee.describe()}`);
    } finally {
      await trial.world.close();
    }
  }

  async function takeTrials(): Promise<void> {
    while (failures.length === 0 && (next < swept.length || !isEnough()))
      await playTrial(next++).catch((error: unknown) => failures.push(error));
  }

  await Promise.all(Array.from({ length: TRIALS_AT_ONCE }, takeTrials));
  if (failures.length > 0) throw failures[0];
}

async function sweep(referee: Referee, sweeps: RegExp, tally: Tally): Promise<void> {
  const types = TYPES.filter((type) => sweeps.test(type));
  let left = new Set(types);
  let { chapter } = referee.trial;
  for (;;) {
    let logged = referee.mark();
    const wasKilled = await referee.killAt({ events: [...left] }, (host) => {
      if (referee.trial.chapter === chapter) return;
      ({ chapter } = referee.trial);
      left = new Set(types);
      logged = referee.mark();
      host.dieAfter(types);
    });
    if (!wasKilled) return;
    tally.afterEvents += 1;
    // Events that were written together can't be parted by a kill.
    const last = logged().filter((type) => left.delete(type));
    for (const type of last) tally.types.add(type);
    // These recoveries log events of their own, so they are left to the next host, which is killed in them.
    const isMidway =
      last.some((type) => /^(run_started|recovering|work_kept|teardown_.*|files_kept)$/.test(type)) ||
      referee.logs.some(({ state }) => unfinishedStage(state) ?? openTrialOf(state) ?? hasIdleAgent(state));
    if (!isMidway) await referee.checkRecovery();
  }
}

async function killAtRandom(referee: Referee, seed: number, tally: Tally, isEnough: () => boolean): Promise<void> {
  const chances = fc.sample(fc.noBias(anyChance), { seed, numRuns: 1000 });
  // The longer a story has been held back, the more steps its next host may be given.
  for (let setbacks = 0; ;) {
    const logged = referee.mark();
    const { chapter } = referee.trial;
    const { fraction, delayMs, leavesRecovery } = chances.pop()!;
    const moment: Moment = { step: Math.ceil(fraction * STEPS_PER_HOST * (setbacks + 1)), delayMs };
    if (!(await referee.killAt(isEnough() ? NEVER : moment))) return;
    tally.atRandom += 1;
    if (!leavesRecovery) await referee.checkRecovery();
    const hasMovedOn = referee.trial.chapter !== chapter || logged().some((type) => MILESTONE.test(type));
    setbacks = hasMovedOn ? 0 : setbacks + 1;
  }
}
