import { messageOf } from "../../contract/errors.ts";
import { LIMITS } from "../../contract/limits.ts";
import { isReady } from "../../contract/parts/checkout.ts";
import type { Pause } from "../../contract/pause.ts";
import { runnerOf } from "../../contract/runners.ts";
import { noticeOfRemains, notices } from "../../contract/transitions.ts";
import type { Git } from "../../git/git.ts";
import { asConfigured } from "../../git/wary.ts";
import type { Worktree } from "../../git/worktree.ts";
import { within } from "../../system/wakeup.ts";
import { keptFolderFor } from "../keep-files.ts";
import type { Ground, Venue } from "../venue.ts";
import { cloneRecordOf, forgetClone, noteOnClone } from "./clone-record.ts";
import { Clone } from "./clone.ts";
import { groundOf } from "./ground.ts";
import { keepStrays, nameStrays } from "./keep-strays.ts";
import type { Lease } from "./lease.ts";
import type { Stay } from "./stay.ts";

export interface Home {
  /** In the user's checkout, with their own settings for hooks. */
  git: Git;
  dataDir: string;
}

/** A worktree whose programs run in a clone. The worktree stays the truth, and all of Vibe's own git works on it alone. */
export class RunnerVenue implements Venue {
  readonly isLocal = false;
  readonly #home: Home;
  readonly #stay: Stay;
  readonly #worktree: Worktree;
  /** A scratch worktree's clone is `base`, and holds nothing that anyone would miss. */
  readonly #name: "work" | "base";
  #timer: NodeJS.Timeout | undefined;
  #fetchFailure: unknown;

  constructor(home: Home, stay: Stay, worktree: Worktree, name: "work" | "base" = "work") {
    this.#home = home;
    this.#stay = stay;
    this.#worktree = worktree;
    this.#name = name;
  }

  get keepsAgents(): boolean {
    return !this.#stay.runner?.isFleeting;
  }

  get lacksSetUp(): boolean {
    return !cloneRecordOf(this.#worktree)?.is_set_up;
  }

  get loss(): Pause | undefined {
    return this.#stay.loss;
  }

  enter(signal: AbortSignal): Promise<Ground> {
    const { tell } = this.#stay.guest;
    return this.#stay.exclusively(async () => {
      const lease = await this.#stay.enter(signal);
      const clone = await this.#cloneIn(lease);
      const hangUp = (): void => lease.lose("the run was stopped");
      const isThere = await this.#fetchFrom(clone);
      signal.throwIfAborted();
      // Sending a whole repository can take minutes.
      if (!isThere) signal.addEventListener("abort", hangUp);
      const warnings = isThere ? [] : await clone.make().finally(() => signal.removeEventListener("abort", hangUp));
      noteOnClone(this.#worktree, { may_have_edits: true });
      await clone.send();
      const { place } = await this.#stay.guest.run();
      if (this.#name === "work" && (!isThere || place.where === null))
        tell({ type: "place_entered", where: lease.link.where, folder: clone.path }, ...notices(warnings));
      if (this.#name === "work") this.#timer ??= setTimeout(() => void this.#exchange(), LIMITS.exchangeMs);
      signal.throwIfAborted();
      return this.#groundIn(lease, clone);
    }, signal);
  }

  async fetch(when?: "before_removal"): Promise<void> {
    const record = cloneRecordOf(this.#worktree);
    if (this.#name === "base" || !record || !(record.may_have_edits || when)) return;
    this.#fetchFailure = undefined;
    await this.#stay
      .exclusively(async () => {
        const lease = await this.#stay.reenter();
        const clone = lease && (await this.#cloneIn(lease));
        const isThere = await this.#fetchFrom(clone);
        if (when) return;
        const { queue, services } = await this.#stay.guest.run();
        if (isThere && record.has_author && services.length === 0) noteOnClone(this.#worktree, { has_author: false });
        if (isThere) return clone?.tellConflicts();
        // After a turn that was cut short, the agent goes on and sees to what is missing.
        if (queue.length > 0 || !record.has_author) return;
        const text = `The run's last edits ${record.where} were lost, so the change may be incomplete.`;
        this.#stay.guest.tell({ type: "caution_raised", text });
      })
      .catch((error: unknown) => {
        throw (this.#fetchFailure = error);
      });
  }

  async strays(): Promise<string[]> {
    let names: string[] = [];
    await this.#stay.ifInside(async (lease) => {
      if (cloneRecordOf(this.#worktree)) names = await nameStrays(await this.#cloneIn(lease));
    });
    return names;
  }

  async isThere(): Promise<boolean> {
    if (!cloneRecordOf(this.#worktree)) return false;
    return this.#stay.exclusively(() => this.#stay.reenter()).then(Boolean, () => false);
  }

  async reclaim(): Promise<void> {
    const stay = this.#stay;
    await stay.exclusively(async () => stay.runner?.isFleeting && stay.reenter()).catch(() => {});
  }

  noteSetUp(): void {
    if (cloneRecordOf(this.#worktree)) noteOnClone(this.#worktree, { is_set_up: true });
  }

  noteAuthor(): void {
    if (cloneRecordOf(this.#worktree)) noteOnClone(this.#worktree, { has_author: true });
  }

  renewHooks(): Promise<void> {
    return this.#stay.ifInside(async (lease) => (await this.#cloneIn(lease)).renewHooks());
  }

  beside(worktree: Worktree): Venue {
    return new RunnerVenue(this.#home, this.#stay, worktree, "base");
  }

  async leave(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    await this.#stay.leave(() => this.#lockUp());
  }

  async remove(): Promise<void> {
    const stay = this.#stay;
    const run = await stay.guest.run();
    const record = cloneRecordOf(this.#worktree);
    if (this.#name === "base" && !record) return;
    const removing = stay.exclusively(async () => {
      if (this.#fetchFailure) throw this.#fetchFailure;
      if (!record && run.place.where === null && !stay.lease && !stay.runner?.isFleeting) return;
      const lease = await stay.reenter();
      const clone = lease && (await this.#cloneIn(lease));
      if (this.#name === "base") await clone?.ask('chmod -R u+rwX "$clone"; rm -rf "$clone" "$own"');
      else await this.#giveUp(clone);
      forgetClone(this.#worktree);
    });
    await removing.catch((error: unknown) => {
      const where = record?.where ?? run.place.where;
      if (this.#name === "base" || !where) return;
      const edits = record?.may_have_edits ? ", with any edit that was not fetched" : "";
      const fact = `The run's files ${where} could not be removed, and are still there${edits}.`;
      stay.guest.tell(...notices([`${fact} The runner "${runnerOf(run.settings)}" says: ${messageOf(error)}`]));
    });
  }

  /** For the last to leave. */
  async #lockUp(): Promise<void> {
    const { lease, runner } = this.#stay;
    if (!cloneRecordOf(this.#worktree)) {
      // Nobody has worked there, but the runner may have begun to make the place.
      if (runner?.isFleeting && (await this.#stay.guest.run()).place.where === null) await this.#stay.removePlace();
      return;
    }
    if (!lease) return;
    const clone = await this.#cloneIn(lease);
    if (!(await this.#fetchFrom(clone))) return;
    if (!runner?.isFleeting) {
      noteOnClone(this.#worktree, { may_have_edits: false });
      // A worktree that is made again has no record, and takes all since the clone's head for new edits.
      return clone.send();
    }
    await this.#tearDown(await this.#groundIn(lease, clone));
    await this.#giveUp(clone).catch((error: unknown) => {
      const fact = `The run's place ${lease.link.where} could not be given up, and stays until the run ends.`;
      this.#stay.guest.tell(...notices([`${fact} ${messageOf(error)}`]));
    });
  }

  async #giveUp(clone: Clone | undefined): Promise<void> {
    const { place } = await this.#stay.guest.run();
    const where = cloneRecordOf(this.#worktree)?.where ?? place.where;
    if (clone) this.#stay.guest.tell(...(await keepStrays(clone, keptFolderFor(this.#home.dataDir, this.#worktree))));
    forgetClone(this.#worktree);
    if (where) this.#stay.guest.tell({ type: "place_left", where });
    await this.#stay.removePlace();
  }

  /** For a place that goes while its run stays. Setup runs again in the next. */
  async #tearDown(ground: Ground): Promise<void> {
    const run = await this.#stay.guest.run();
    for (const command of run.settings.teardown ?? []) {
      const plan = { command, args: [], cwd: ground.cwd, env: ground.environmentFor(run) };
      const child = ground.start(plan, run.uuid, run.settings.shell ?? true);
      child.pipes.stdin.end();
      child.pipes.stdout.resume();
      const exit = await within(LIMITS.teardownMs, child.exited).finally(() => child.stop());
      if (typeof exit === "symbol" || exit.code !== 0)
        this.#stay.guest.tell(noticeOfRemains("The teardown failed", command));
    }
  }

  /** Keeps the two alike while programs run, so that little is lost with the place and a dev server shows edits made here. */
  async #exchange(): Promise<void> {
    const timer = this.#timer;
    const exchange = async (lease: Lease): Promise<void> => {
      const clone = cloneRecordOf(this.#worktree) && (await this.#cloneIn(lease));
      if (clone && (await this.#fetchFrom(clone))) await clone.send();
    };
    // A failure that lasts is met again by the next step, which reports it.
    await this.#stay.ifInside(exchange).catch(() => {});
    if (this.#timer === timer) timer?.refresh();
  }

  /** False if there is no clone. If there had been one, the log says so. */
  async #fetchFrom(clone: Clone | undefined): Promise<boolean> {
    if (await clone?.fetch()) return true;
    const record = cloneRecordOf(this.#worktree);
    forgetClone(this.#worktree);
    if (!record || this.#name === "base") return false;
    const { where, fetched_at, may_have_edits } = record;
    this.#stay.guest.tell(may_have_edits ? { type: "place_lost", where, fetched_at } : { type: "place_left", where });
    return false;
  }

  async #cloneIn(lease: Lease): Promise<Clone> {
    const { guest, runner } = this.#stay;
    const worktree = this.#worktree;
    return new Clone({
      lease,
      name: this.#name,
      home: { journal: { folder: guest.folder, run: await guest.run() }, worktree },
      plain: asConfigured(this.#home.git, worktree),
      seesHome: runner?.seesHome ?? false,
      tell: guest.tell,
    });
  }

  async #groundIn(lease: Lease, { path: cwd }: Clone): Promise<Ground> {
    const run = await this.#stay.guest.run();
    const { setup, shell } = run.settings;
    const owed = { setup: this.lacksSetUp && isReady(run) ? setup : [], shell };
    return groundOf({ lease, cwd, owed, root: this.#stay.runner?.seesHome ? this.#home.git.cwd : undefined });
  }
}
