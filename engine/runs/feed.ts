import type { FSWatcher } from "node:fs";
import { join } from "node:path";
import { detourOf } from "../contract/decide.ts";
import { messageOf } from "../contract/errors.ts";
import { openTrialOf } from "../contract/parts/evidence.ts";
import { hasIdleAgent } from "../contract/parts/session.ts";
import { compareRuns, isWorking, type Run } from "../contract/run.ts";
import type { FeedUpdate } from "../contract/seam.ts";
import { holderOf } from "../store/claim.ts";
import type { RunFolder } from "../store/layout.ts";
import { stampOf } from "../system/files.ts";
import { ownTurn, Wakeup, watchPath } from "../system/wakeup.ts";
import { asOnBase, hasLanded, stampOfBranches } from "../workflows/common/reverts.ts";
import { lostServices } from "../workspace/services/marks.ts";
import type { RunManager } from "./run-manager.ts";
import { PROBE_MS } from "./subscription.ts";

/** Reading a run blocks, and a project can have thousands. */
const READING_MS_PER_TURN = 8;

/** All that a feed remembers about a run. */
interface Seen {
  folder: RunFolder;
  /** Of the run's file in `changes/`, taken before the run was read. */
  stamp: string;
  state?: string;
  /** Whether a process has the run, and could die without a word. */
  isLive?: boolean;
  /** A run that has services, whose hosts could die too. */
  serving?: Run;
  warning?: string;
  /** A run that has landed, as its log has it. A move of its base can change its outcome. */
  landed?: Run;
  /** The commit that was last said to revert it. */
  revert?: string | null;
}

/** Every run that can be opened, oldest first, and a sentence about each that can't. */
export function listRuns(runs: RunManager): Promise<FeedUpdate> {
  return new Survey(runs).look(new Set());
}

export async function* feed(runs: RunManager, signal: AbortSignal): AsyncGenerator<FeedUpdate> {
  const survey = new Survey(runs);
  const wakeup = new Wakeup();
  let announced = new Set<string>();
  let watcher: FSWatcher | undefined;
  let warnings: string | undefined;
  try {
    while (!signal.aborted) {
      // The folder appears with the project's first run.
      watcher ??= watchPath(runs.project.store.changes, (id) => {
        if (id) announced.add(id);
        wakeup.ring();
      });
      const ids = announced;
      announced = new Set();
      const update = await survey.look(ids);
      if (update.runs.length + update.removed.length > 0 || update.warnings.join() !== warnings) yield update;
      warnings = update.warnings.join();
      await wakeup.sleep(PROBE_MS, signal);
    }
  } finally {
    watcher?.close();
  }
}

/** Finds the runs that have changed since its last look. */
class Survey {
  readonly #runs: RunManager;
  readonly #seen = new Map<string, Seen>();
  #storeStamp: string | undefined;
  #basesStamp = "";
  #sweepAt = 0;

  constructor(runs: RunManager) {
    this.#runs = runs;
  }

  /** @param announced Runs that a watcher has reported. The rest are swept now and then, in case it missed one. */
  async look(announced: Set<string>): Promise<FeedUpdate> {
    const due = new Set([...announced].flatMap((id) => this.#seen.get(id)?.folder ?? []));
    const removed = due.size < announced.size || Date.now() >= this.#sweepAt ? this.#sweep(due) : [];
    const changed: Run[] = [];
    let turnAt = performance.now();
    for (const folder of due) {
      if (performance.now() - turnAt > READING_MS_PER_TURN) turnAt = await ownTurn().then(() => performance.now());
      const run = await this.#read(folder);
      if (run) changed.push(run);
    }
    const warnings = [...this.#seen.values()].flatMap(({ warning }) => warning ?? []);
    return { runs: (await this.#withReverts(changed)).toSorted(compareRuns), removed, warnings };
  }

  /** The runs that have changed as their bases have them, and those that a revert by hand has changed. */
  async #withReverts(changed: Run[]): Promise<Run[]> {
    const { git } = this.#runs.project;
    const landed = [...this.#seen.values()].flatMap((seen) => seen.landed ?? []);
    if (landed.length === 0) return changed;
    const stamp = stampOfBranches(git, new Set(landed.map(({ base }) => base)));
    if (stamp === this.#basesStamp && !changed.some(hasLanded)) return changed;
    this.#basesStamp = stamp;
    const news = new Map(changed.map((run) => [run.id, run]));
    for (const run of await asOnBase(git, landed)) {
      const seen = this.#seen.get(run.id) as Seen;
      if (news.has(run.id) || seen.revert !== run.revert_commit) news.set(run.id, run);
      seen.revert = run.revert_commit;
    }
    return [...news.values()];
  }

  /** Adds the runs that need reading, and gives the ids of those that are gone. */
  #sweep(due: Set<RunFolder>): string[] {
    const { store } = this.#runs.project;
    this.#sweepAt = Date.now() + PROBE_MS / 2;
    for (const seen of this.#seen.values()) {
      const isOrphaned = seen.isLive && !holderOf(seen.folder.claims);
      if (isOrphaned || (seen.serving && lostServices(seen.folder, seen.serving).length > 0)) due.add(seen.folder);
    }
    const storeStamp = stampOf(store.tasks) + stampOf(store.changes);
    if (storeStamp === this.#storeStamp) return [];
    this.#storeStamp = storeStamp;
    const gone = new Set(this.#seen.keys());
    for (const folder of store.runs()) {
      const seen = this.#seen.get(folder.id);
      gone.delete(folder.id);
      if (seen?.folder.path !== folder.path) due.add(folder);
      else if (seen.stamp !== stampOf(join(store.changes, folder.id))) due.add(seen.folder);
    }
    for (const id of gone) this.#seen.delete(id);
    for (const folder of due) if (gone.has(folder.id)) due.delete(folder);
    return [...gone];
  }

  /** Undefined unless the run opens, and differs from the last time. */
  async #read(folder: RunFolder): Promise<Run | undefined> {
    const { state: before, revert } = this.#seen.get(folder.id) ?? {};
    const seen: Seen = { folder, revert, stamp: stampOf(join(folder.store.changes, folder.id)) };
    this.#seen.set(folder.id, seen);
    try {
      const run = await this.#runs.read(folder);
      seen.state = run && `${run.uuid} ${run.seq} ${run.status} ${run.services.length}`;
      seen.isLive =
        run && (isWorking(run) || hasIdleAgent(run) || openTrialOf(run) !== null || detourOf(run) !== undefined);
      seen.serving = run?.services.length ? run : undefined;
      seen.landed = run && hasLanded(run) ? run : undefined;
      return seen.state === before ? undefined : run;
    } catch (error) {
      seen.warning = `Run ${folder.id} can't be opened. ${messageOf(error)}`;
      return undefined;
    }
  }
}
