import { whyOnlyShown } from "../contract/later.ts";
import type { Run } from "../contract/run.ts";
import { nextAskAt } from "../contract/waking.ts";
import { feed } from "../runs/feed.ts";
import type { RunManager } from "../runs/run-manager.ts";
import { readAsked } from "../store/asked.ts";
import { tryClaim, type Claim } from "../store/claim.ts";
import type { RunFolder } from "../store/layout.ts";
import { Wakeup } from "../system/wakeup.ts";
import { syncRun } from "./sync.ts";

/** Another host may ask meanwhile, or give up the watch, and a laptop's timers stand still while it sleeps. */
const TICK_MS = 1000;
const AFTER_FAILURE_MS = 5 * 60_000;

interface Watched {
  run: Run;
  folder: RunFolder;
  /** Of this host's last try. */
  failure?: { at: number; seq: number };
}

export function isSignedOut({ pull_request }: Run): boolean {
  return pull_request?.trouble?.kind === "signed_out";
}

function isMended(run: Run, { seq }: { seq: number }): boolean {
  return run.seq > seq && !isSignedOut(run);
}

/** Whether a run can go on without a person, if a host watches for that. */
export function canComeDue(run: Run): boolean {
  return !whyOnlyShown(run) && nextAskAt(run, undefined) !== undefined;
}

/** Acts on what comes due in a project. Of all the hosts that have it open, one does, under a claim. */
export class Watcher {
  readonly #runs: RunManager;
  readonly #watched = new Map<string, Watched>();
  readonly #wakeup = new Wakeup();
  #claim: Claim | undefined;

  constructor(runs: RunManager) {
    this.#runs = runs;
  }

  /**
   * Watches until the host closes. It never rejects.
   *
   * @param isDone Is asked whenever this host has nothing to watch, and may end the watch sooner.
   */
  async watch(isDone = (): boolean => false): Promise<void> {
    const done = new AbortController();
    const signal = AbortSignal.any([this.#runs.closing, done.signal]);
    let hasRead = false;
    const reading = this.#read(signal, () => (hasRead = true)).catch(() => done.abort());
    while (!signal.aborted) {
      await this.#attend(signal).catch(() => {});
      if (hasRead && !this.#claim && isDone()) done.abort();
      await this.#wakeup.sleep(TICK_MS, signal);
    }
    this.#letGo();
    await reading;
  }

  async #read(signal: AbortSignal, onUpdate: () => void): Promise<void> {
    for await (const { runs, removed } of feed(this.#runs, signal)) {
      for (const id of removed) this.#watched.delete(id);
      for (const run of runs) {
        const known = this.#watched.get(run.id);
        if (!canComeDue(run)) this.#watched.delete(run.id);
        else if (known) known.run = run;
        else this.#watched.set(run.id, { run, folder: this.#runs.project.store.locate(run.id) });
      }
      onUpdate();
      this.#wakeup.ring();
    }
  }

  async #attend(signal: AbortSignal): Promise<void> {
    const { store } = this.#runs.project;
    const watched = [...this.#watched.values()].filter(
      ({ run, failure }) => !failure || failure.at + AFTER_FAILURE_MS < Date.now() || isMended(run, failure),
    );
    // A host that is signed out makes way for one that may not be.
    if (watched.length === 0) return this.#letGo();
    if (!this.#claim) store.ensure();
    if (!(this.#claim ??= tryClaim(store.watcher))) return;
    for (const each of watched) {
      if (signal.aborted || (nextAskAt(each.run, readAsked(each.folder)?.at) ?? Infinity) > Date.now()) continue;
      const run = await syncRun(this.#runs, each.run.id, "vibe").catch(() => undefined);
      each.failure = run && !isSignedOut(run) ? undefined : { at: Date.now(), seq: (run ?? each.run).seq };
    }
  }

  #letGo(): void {
    this.#claim?.release();
    this.#claim = undefined;
  }
}
