import { messageOf } from "../../contract/errors.ts";
import { LIMITS } from "../../contract/limits.ts";
import { runnerOf } from "../../contract/runners.ts";
import { notices } from "../../contract/transitions.ts";
import type { Worktree } from "../../git/worktree.ts";
import { keptFolderFor } from "../keep-files.ts";
import { tearDownIn } from "../teardown.ts";
import type { Ground, Venue } from "../venue.ts";
import { cloneRecordOf, forgetClone, noteOnClone } from "./clone-record.ts";
import { CloneVenue } from "./clone-venue.ts";
import type { Clone } from "./clone.ts";
import { keepStrays, nameStrays } from "./keep-strays.ts";
import type { Lease } from "./lease.ts";
import { ScratchVenue } from "./scratch-venue.ts";

/** The clone of a run's own worktree. Its edits are fetched, and the log says what becomes of its place. */
export class RunnerVenue extends CloneVenue implements Venue {
  protected readonly name = "work";
  #timer: NodeJS.Timeout | undefined;
  #fetchFailure: unknown;

  enter(signal: AbortSignal): Promise<Ground> {
    const { guest } = this.stay;
    return this.stay.exclusively(async () => {
      const lease = await this.stay.enter(signal);
      const clone = await this.cloneIn(lease);
      const warnings = await this.furnish(lease, clone, signal);
      if (warnings ?? (await guest.run()).place.where === null)
        guest.tell({ type: "place_entered", where: lease.link.where, folder: clone.path }, ...notices(warnings ?? []));
      this.#timer ??= setTimeout(() => void this.#exchange(), LIMITS.exchangeMs);
      signal.throwIfAborted();
      return this.groundIn(lease, clone);
    }, signal);
  }

  async fetch(when?: "before_removal"): Promise<void> {
    const record = cloneRecordOf(this.worktree);
    if (!record || !(record.may_have_edits || when)) return;
    this.#fetchFailure = undefined;
    await this.stay
      .exclusively(async () => {
        const lease = await this.stay.reenter();
        const clone = lease && (await this.cloneIn(lease));
        const isThere = await this.fetchFrom(clone);
        if (when) return;
        const { queue, services } = await this.stay.guest.run();
        if (isThere && record.has_author && services.length === 0) noteOnClone(this.worktree, { has_author: false });
        if (isThere) return clone?.tellConflicts();
        // After a turn that was cut short, the agent goes on and sees to what is missing.
        if (queue.length > 0 || !record.has_author) return;
        const text = `The run's last edits ${record.where} were lost, so the change may be incomplete.`;
        this.stay.guest.tell({ type: "caution_raised", text });
      })
      .catch((error: unknown) => {
        throw (this.#fetchFailure = error);
      });
  }

  async strays(): Promise<string[]> {
    let names: string[] = [];
    await this.stay.ifInside(async (lease) => {
      if (cloneRecordOf(this.worktree)) names = await nameStrays(await this.cloneIn(lease));
    });
    return names;
  }

  async reclaim(): Promise<void> {
    const { stay } = this;
    await stay.exclusively(async () => stay.runner?.isFleeting && stay.reenter()).catch(() => {});
  }

  beside(worktree: Worktree): Venue {
    return new ScratchVenue(this.home, this.stay, worktree);
  }

  async leave(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    await this.stay.leave(() => this.#lockUp());
  }

  async remove(): Promise<void> {
    const { stay } = this;
    const run = await stay.guest.run();
    const record = cloneRecordOf(this.worktree);
    const removing = stay.exclusively(async () => {
      if (this.#fetchFailure) throw this.#fetchFailure;
      if (!record && run.place.where === null && !stay.lease && !stay.runner?.isFleeting) return;
      const lease = await stay.reenter();
      const clone = lease && (await this.cloneIn(lease));
      // With no record or no files at home, the last fetch had nowhere to write.
      if (!record || !this.worktree.isWhole) await clone?.keepUnfetched();
      await this.#giveUp(clone);
    });
    await removing.catch((error: unknown) => {
      const where = record?.where ?? run.place.where;
      if (!where) return;
      const edits = record?.may_have_edits ? ", with any edit that was not fetched" : "";
      const fact = `The run's files ${where} could not be removed, and are still there${edits}.`;
      stay.guest.tell(...notices([`${fact} The runner "${runnerOf(run.settings)}" says: ${messageOf(error)}`]));
    });
  }

  /** For the last to leave. */
  async #lockUp(): Promise<void> {
    const { lease, runner } = this.stay;
    if (!cloneRecordOf(this.worktree)) {
      // Nobody has worked there, but the runner may have begun to make the place.
      if (runner?.isFleeting && (await this.stay.guest.run()).place.where === null) await this.stay.removePlace();
      return;
    }
    if (!lease) return;
    const clone = await this.cloneIn(lease);
    if (!(await this.fetchFrom(clone))) return;
    if (!runner?.isFleeting) {
      noteOnClone(this.worktree, { may_have_edits: false });
      // A worktree that is made again has no record, and takes all since the clone's head for new edits.
      return clone.send();
    }
    // The place goes while its run stays. Setup runs again in the next.
    const { guest } = this.stay;
    await tearDownIn(await this.groundIn(lease, clone), await guest.run(), guest.tell);
    await this.#giveUp(clone).catch((error: unknown) => {
      const fact = `The run's place ${lease.link.where} could not be given up, and stays until the run ends.`;
      this.stay.guest.tell(...notices([`${fact} ${messageOf(error)}`]));
    });
  }

  async #giveUp(clone: Clone | undefined): Promise<void> {
    const { place } = await this.stay.guest.run();
    const where = cloneRecordOf(this.worktree)?.where ?? place.where;
    if (clone) this.stay.guest.tell(...(await keepStrays(clone, keptFolderFor(this.home.dataDir, this.worktree))));
    forgetClone(this.worktree);
    await this.stay.removePlace();
    // Only now, since nobody looks for a place that the log has given up.
    if (where) this.stay.guest.tell({ type: "place_left", where });
  }

  /** Keeps the two alike while programs run, so that little is lost with the place and a dev server shows edits made here. */
  async #exchange(): Promise<void> {
    const timer = this.#timer;
    const exchange = async (lease: Lease): Promise<void> => {
      const clone = cloneRecordOf(this.worktree) && (await this.cloneIn(lease));
      if (clone && (await this.fetchFrom(clone))) await clone.send();
    };
    // A failure that lasts is met again by the next step, which reports it.
    await this.stay.ifInside(exchange).catch(() => {});
    if (this.#timer === timer) timer?.refresh();
  }

  /** If there had been a clone and is none, the log says so. */
  protected override async fetchFrom(clone: Clone | undefined): Promise<boolean> {
    const record = cloneRecordOf(this.worktree);
    if (await super.fetchFrom(clone)) return true;
    if (!record) return false;
    const { where, fetched_at, may_have_edits } = record;
    this.stay.guest.tell(may_have_edits ? { type: "place_lost", where, fetched_at } : { type: "place_left", where });
    return false;
  }
}
