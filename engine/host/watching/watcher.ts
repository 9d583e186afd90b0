import type { Run } from "../../contract/run.ts";
import type { FeedUpdate } from "../../contract/seam.ts";
import { feed, listRuns } from "../../runs/feed.ts";
import type { RunManager } from "../../runs/run-manager.ts";
import { holderOf, tryClaim, type Claim } from "../../store/claim.ts";
import { Wakeup } from "../../system/wakeup.ts";
import type { Duty } from "./duty.ts";
import { ForgeDuty } from "./forge-duty.ts";
import { scheduleDuty } from "./schedule-duty.ts";
import { TurnDuty } from "./turn-duty.ts";

/** Another host may act meanwhile, or give up the watch, and a laptop's timers stand still while it sleeps. */
const TICK_MS = 1000;

/** Acts on what comes due in a project. Of all the hosts that have it open, one does, under a claim. */
export class Watcher {
  readonly #manager: RunManager;
  readonly #duties: Duty[];
  readonly #runs = new Map<string, Run>();
  /** A slow forge holds up no other duty. */
  readonly #underWay = new Map<Duty, Promise<unknown>>();
  readonly #wakeup = new Wakeup();
  #claim: Claim | undefined;

  constructor(manager: RunManager) {
    this.#manager = manager;
    this.#duties = [new TurnDuty(manager), new ForgeDuty(manager), scheduleDuty(manager)];
  }

  /**
   * Watches until the host closes. It never rejects.
   *
   * @param isDone Is asked whenever this host has nothing to watch, and may end the watch sooner.
   */
  async watch(isDone = (): boolean => false): Promise<void> {
    const done = new AbortController();
    const signal = AbortSignal.any([this.#manager.closing, done.signal]);
    let hasRead = false;
    const reading = this.#read(signal, () => (hasRead = true)).catch(() => done.abort());
    while (!signal.aborted) {
      try {
        this.#attend(signal);
        if (hasRead && !this.#claim && isDone() && !(await this.#isNeeded()) && isDone()) done.abort();
      } catch {
        // As on a full disk. The next tick tries again.
      }
      await this.#wakeup.sleep(TICK_MS, signal);
    }
    await Promise.all([reading, ...this.#underWay.values()]);
    this.#letGo();
  }

  async #read(signal: AbortSignal, onUpdate: () => void): Promise<void> {
    for await (const update of feed(this.#manager, signal)) {
      this.#note(update);
      onUpdate();
      this.#wakeup.ring();
    }
  }

  #note({ runs, removed }: FeedUpdate): void {
    for (const id of removed) this.#runs.delete(id);
    for (const run of runs) this.#runs.set(run.id, run);
  }

  #attend(signal: AbortSignal): void {
    const { store } = this.#manager.project;
    const wanted = this.#duties.filter((duty) => duty.isWanted(this.#runs));
    if (wanted.length + this.#underWay.size === 0) return this.#letGo();
    if (!this.#claim) store.ensure();
    if (!(this.#claim ??= tryClaim(store.watcher))) return;
    for (const duty of wanted.filter((each) => !this.#underWay.has(each))) {
      const attending = duty.attend(this.#runs, signal).catch(() => {});
      this.#underWay.set(
        duty,
        attending.finally(() => this.#underWay.delete(duty)),
      );
    }
  }

  /** Looks afresh, since the feed may not yet have told of a run of this host's that has just begun to wait. */
  async #isNeeded(): Promise<boolean> {
    const runs = new Map((await listRuns(this.#manager)).runs.map((run) => [run.id, run]));
    return !holderOf(this.#manager.project.store.watcher) && this.#duties.some((duty) => duty.isWanted(runs));
  }

  #letGo(): void {
    this.#claim?.release();
    this.#claim = undefined;
  }
}
