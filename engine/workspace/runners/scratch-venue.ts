import type { Worktree } from "../../git/worktree.ts";
import type { Ground, Venue } from "../venue.ts";
import { cloneRecordOf, forgetClone } from "./clone-record.ts";
import { CloneVenue } from "./clone-venue.ts";

/** A scratch worktree's clone, which holds nothing that anyone would miss. The run's own venue holds the place, and leaves it. */
export class ScratchVenue extends CloneVenue implements Venue {
  protected readonly name = "base";

  enter(signal: AbortSignal): Promise<Ground> {
    return this.stay.exclusively(async () => {
      const lease = await this.stay.enter(signal);
      const clone = await this.cloneIn(lease);
      await this.furnish(lease, clone, signal);
      signal.throwIfAborted();
      return this.groundIn(lease, clone);
    }, signal);
  }

  /** What stays goes with the place. */
  async remove(): Promise<void> {
    if (!cloneRecordOf(this.worktree)) return;
    const removing = this.stay.exclusively(async () => {
      const lease = await this.stay.reenter();
      if (lease) await (await this.cloneIn(lease)).ask('chmod -R u+rwX "$clone"; rm -rf "$clone" "$own"');
      forgetClone(this.worktree);
    });
    await removing.catch(() => {});
  }

  beside(worktree: Worktree): Venue {
    return new ScratchVenue(this.home, this.stay, worktree);
  }

  async strays(): Promise<string[]> {
    return [];
  }

  async fetch(): Promise<void> {}

  async reclaim(): Promise<void> {}

  async leave(): Promise<void> {}
}
