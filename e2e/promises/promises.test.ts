import { expect, onTestFinished, test } from "vitest";
import { messageOf } from "../../engine/contract/errors.ts";
import type { World } from "../support/world.ts";
import { BrokenPromise } from "./broken-promise.ts";
import { caseOf, describeSetting } from "./cases.ts";
import { Player } from "./player.ts";
import { Repositories } from "./repository.ts";

const SEED = Number(process.env.VIBE_TEST_SEED ?? 1);
const CASES = Number(process.env.VIBE_TEST_CASES ?? 10);
/** Plays only the cases with these numbers, such as `7` or `7,12`, and shows more of each. */
const REPLAYED = process.env.VIBE_TEST_REPLAY?.split(",").map(Number);
const KEEPS_GOING = process.env.VIBE_TEST_KEEP_GOING === "1";

const NUMBERS = REPLAYED ?? Array.from({ length: CASES }, (_, index) => index + 1);
const CASES_AT_ONCE = 2;
const TIMEOUT_MS = 120_000 + NUMBERS.length * 20_000;
/** Among this many cases, it is no chance if none lands. */
const ENOUGH_TO_LAND = 10;
const SHOWN = REPLAYED ? { lines: 200, characters: 1000 } : { lines: 10, characters: 240 };

/** The numbers of the cases, by how they ended or by the rule that they broke. */
type Tally = Map<string, number[]>;

const endings: Tally = new Map();
const failures: Tally = new Map();

function count(tally: Tally, key: string, number: number): void {
  tally.set(key, [...(tally.get(key) ?? []), number]);
}

async function playCase(repositories: Repositories, number: number): Promise<void> {
  const played = caseOf(SEED, number);
  const world = repositories.worldWith(played.features);
  const player = new Player(world, await world.host(), played);
  try {
    count(endings, await player.play(), number);
    if (REPLAYED) process.stdout.write(`\nCase ${number} passed.\n${player.story.join("\n")}\n`);
  } catch (error) {
    count(failures, error instanceof BrokenPromise ? error.rule : "the test could not go on", number);
    const heading = `FAILED: VIBE_TEST_SEED=${SEED} VIBE_TEST_REPLAY=${number} npm run promises`;
    process.stdout.write(`\n${heading}\n${describeSetting(played)}\n${describeFailure(world, player, error)}\n`);
  } finally {
    await world.close().catch((error: unknown) => count(failures, messageOf(error), number));
  }
}

function describeFailure(world: World, { story, scripts }: Player, error: unknown): string {
  const endOf = (lines: string[]) => lines.slice(-SHOWN.lines).map((line) => `  ${line.slice(0, SHOWN.characters)}`);
  const events = world.log().envelopes.map(({ event }) => JSON.stringify({ ...event, run: undefined }));
  return [
    ...story.map((step, index) => `  ${index + 1}. ${step}`),
    error instanceof Error && !(error instanceof BrokenPromise) ? error.stack : `✗ ${messageOf(error)}`,
    ...(REPLAYED ? ["The moves printed:", ...endOf(scripts.output.split("\n"))] : []),
    "The log ends:",
    ...endOf(events),
  ].join("\n");
}

test(`${NUMBERS.length} random cases with seed ${SEED} keep the promises`, { timeout: TIMEOUT_MS }, async () => {
  const repositories = new Repositories();
  onTestFinished(() => repositories.close());
  const left = [...NUMBERS];
  async function takeCases(): Promise<void> {
    while (left.length > 0 && (KEEPS_GOING || failures.size === 0)) await playCase(repositories, left.shift()!);
  }

  await Promise.all(Array.from({ length: CASES_AT_ONCE }, takeCases));

  const summary = [...endings].map(
    ([ending, numbers]) => `  ${numbers.length} ${ending}, such as case ${numbers[0]}\n`,
  );
  process.stdout.write(
    `\nSeed ${SEED}: ${NUMBERS.length - left.length} cases. Those that passed:\n${summary.join("")}`,
  );
  expect([...failures].map(([rule, numbers]) => `${rule}: cases ${numbers.join(",")}`)).toEqual([]);
  if (!REPLAYED && CASES >= ENOUGH_TO_LAND) expect([...endings.keys()]).toContain("merged");
});
