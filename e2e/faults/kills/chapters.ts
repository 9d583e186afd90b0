import { expect } from "vitest";
import type { RunEvent } from "../../../engine/contract/events.ts";
import { isWorking, type Run } from "../../../engine/contract/run.ts";
import type { World } from "../../support/world.ts";
import { Refused, type DoomedHost } from "../doomed-host.ts";
import type { Trial } from "./trial.ts";

/** A chapter that takes as many goes round in a circle. */
const MOST_ACTS = 500;

/** What a chapter is given. `run` is the first of `runs`, or has no fields before there is one. */
export interface Scene {
  host: DoomedHost;
  runs: Run[];
  run: Run;
}

type Step = (scene: Scene) => unknown;

/** A part of a story. But for `whileWorking`, its members are called while every run is at rest. */
export type Chapter = {
  /** Called once. It may not use the host, since nothing repeats it after a kill. */
  before?: Step;
  /** Called until the chapter is over. */
  act: Step;
  /** In place of waiting for the next event. */
  whileWorking?: (scene: Scene) => Promise<void>;
  /** Checks what the chapter has led to. */
  after?: Step;
} & (
  | { isOver: (scene: Scene) => unknown }
  /** For an `act` that is one command: the event that it leaves, which ends the chapter. */
  | { logs: Partial<RunEvent> }
);

/** A trial in which the person goes through the chapters in order, and resumes whatever a kill has interrupted. */
export function inChapters(
  world: World,
  chapters: Chapter[],
  checks: Pick<Trial, "checkRecovered" | "checkEnding">,
): Trial {
  let hasBegun = false;
  let acts = 0;
  const trial = { world, acknowledged: [] as Partial<RunEvent>[], chapter: 0, act, ...checks };

  async function act(host: DoomedHost): Promise<boolean> {
    const runs = await host.call("list", {});
    const scene = { host, runs, run: runs[0] ?? ({} as Run) };
    const chapter = chapters[trial.chapter];
    if (runs.some(({ status }) => status === "interrupted"))
      expect((await host.call("resumeAll", {})).refused).toEqual([]);
    else if (runs.some(isWorking)) await (chapter?.whileWorking?.(scene) ?? host.changed(runs));
    else if (chapter) await carryOn(chapter, scene);
    else return false;
    return true;
  }

  async function carryOn(chapter: Chapter, scene: Scene): Promise<void> {
    if (!hasBegun) await chapter.before?.(scene);
    hasBegun = true;
    if ("logs" in chapter ? hasLogged(scene.runs, chapter.logs) : chapter.isOver(scene)) {
      await chapter.after?.(scene);
      trial.chapter += 1;
      [hasBegun, acts] = [false, 0];
      return;
    }
    expect(++acts, `acts in chapter ${trial.chapter}`).toBeLessThan(MOST_ACTS);
    try {
      await chapter.act(scene);
      if ("logs" in chapter) trial.acknowledged.push(chapter.logs);
    } catch (error) {
      // A watching host can move a run on between the person's look and their command.
      const isStale = scene.runs.some(({ id, seq }) => world.log(id).state.seq > seq);
      if (!(world.env.VIBE_TEST_KEEPS_WATCH && error instanceof Refused && isStale)) throw error;
    }
  }

  /** Only what the person has seen counts. */
  function hasLogged(runs: Run[], fields: Partial<RunEvent>): boolean {
    const events = runs.flatMap(({ id, seq }) => world.log(id).envelopes.slice(0, seq));
    return events.some(({ event }) => expect.objectContaining(fields).asymmetricMatch(event));
  }

  return trial;
}

export const gateOf = ({ approvals }: Run) => approvals.find(({ kind }) => kind === "merge");

/** Says yes to what the run asks. */
export function approve(host: DoomedHost, { id, approvals, status, reason }: Run): Promise<Run> {
  expect(approvals, `${id} is ${status}: ${reason}`).toHaveLength(1);
  return host.call("approve", { run: id, approval: approvals[0]!.id });
}

/** Expects a command to be refused with these words. */
export async function refusal(command: Promise<unknown>, words: string): Promise<void> {
  const error = await command.then(
    () => new Error(`Nothing said "${words}"`),
    (thrown: unknown) => thrown,
  );
  if (!(error instanceof Refused && error.message.includes(words))) throw error;
}
