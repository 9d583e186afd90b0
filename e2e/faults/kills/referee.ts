import { existsSync, readdirSync, readFileSync } from "node:fs";
import { expect } from "vitest";
import type { Envelope, EventType } from "../../../engine/contract/events.ts";
import { hasIdleAgent } from "../../../engine/contract/parts/session.ts";
import { compareRuns, isWorking, type Run } from "../../../engine/contract/run.ts";
import type { Seam } from "../../../engine/contract/seam.ts";
import type { RunLog } from "../../support/run-log.ts";
import { until } from "../../support/until.ts";
import { DoomedHost, type Moment } from "../doomed-host.ts";
import type { Trial } from "./trial.ts";

const asJson = (value: unknown) => JSON.parse(JSON.stringify(value));

/** Gives a trial one host after another, and checks what must be true of any story. */
export class Referee {
  readonly trial: Trial;
  readonly #logs = new Map<string, RunLog>();
  readonly #logged = new Map<string, Envelope[]>();
  #reader: Seam | undefined;

  constructor(trial: Trial) {
    this.trial = trial;
  }

  /** A kill can leave a task's number taken by a run that has no event. */
  get logs(): RunLog[] {
    const { world } = this.trial;
    const tasks = world.project.file(".vibe/tasks");
    for (const task of existsSync(tasks) ? readdirSync(tasks) : []) {
      const id = `${Number.parseInt(task)}a`;
      if (!this.#logs.has(id)) this.#logs.set(id, world.log(id));
    }
    return [...this.#logs.values()].filter(({ envelopes }) => envelopes.length > 0);
  }

  /** Gives a function that lists the types of the events that have been logged since. */
  mark(): () => EventType[] {
    const lengths = new Map(this.logs.map(({ id, envelopes }) => [id, envelopes.length]));
    return () => this.logs.flatMap(({ id, types }) => types.slice(lengths.get(id)));
  }

  /** Carries the story on in a new host, and checks the logs that it leaves. False if the story ended before the moment. */
  async killAt(moment: Moment, beforeEachAct?: (host: DoomedHost) => void): Promise<boolean> {
    const host = new DoomedHost(this.trial.world, moment);
    const wasKilled = await host.live(async () => {
      do beforeEachAct?.(host);
      while (await this.trial.act(host));
    });
    const { logs } = this;
    expect(logs.map(({ id }) => id)).toEqual(expect.arrayContaining([...this.#logged.keys()]));
    for (const { id, envelopes } of logs) {
      const shown = host.shown.filter(({ event }) => event.run === id);
      const before = this.#logged.get(id) ?? [];
      expect(envelopes.slice(0, shown.length), "what the client saw").toEqual(shown);
      expect(envelopes.slice(0, before.length), "what was logged before").toEqual(before);
      expect(envelopes.map(({ seq }) => seq)).toEqual(envelopes.map((_, index) => index + 1));
      this.#logged.set(id, envelopes);
    }
    const events = logs.flatMap(({ envelopes }) => envelopes.map(({ event }) => event));
    for (const decision of this.trial.acknowledged) expect(events).toContainEqual(expect.objectContaining(decision));
    return wasKilled;
  }

  /** Looks at the runs from another host, which recovers them, and checks what is left on the machine. */
  async checkRecovery(): Promise<Run[]> {
    const { world } = this.trial;
    this.#reader ??= await world.host();
    const runs = await this.#reader.call("list", {});
    const busy = runs.filter((run) => isWorking(run) || hasIdleAgent(run) || run.services.length > 0);
    expect(busy, "runs shown with a process").toEqual([]);
    expect(runs).toMatchObject(asJson(this.logs.map(({ state }) => state).toSorted(compareRuns)));
    // A git that only reads is no run's, and ends by itself. What an agent started would stay for ten minutes.
    // A terminal is the user's, and outlives the host that opened it.
    if (runs.every(({ reason_code }) => reason_code !== "in_terminal"))
      await until(
        () => world.processes().length === 0,
        () => `the end of ${JSON.stringify(world.processes())}`,
      );
    expect(world.project.has(".git/index.lock"), "a lock on the user's index").toBe(false);
    await this.trial.checkRecovered?.(runs);
    return runs;
  }

  async checkEnding(): Promise<void> {
    await this.trial.checkEnding(await this.checkRecovery());
    for (const log of this.logs)
      expect(JSON.parse(readFileSync(log.file("run.json"), "utf8"))).toMatchObject(asJson(log.state));
    this.trial.world.project.git("fsck", "--no-dangling");
  }

  /** The last events of all runs, for a failure's report. */
  describe(): string {
    const all = this.logs.flatMap(({ envelopes }) => envelopes);
    const ending = all.toSorted((first, second) => first.at.localeCompare(second.at)).slice(-30);
    return ending.map(({ event }) => JSON.stringify(event).slice(0, 240)).join("\n");
  }
}
