import { createHash } from "node:crypto";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { awaitFastForwards } from "../../git/fast-forward.ts";
import { tryClaim, type Claim } from "../../store/claim.ts";
import type { Journal } from "../../store/journal.ts";

const POLL_MS = 25;
/** A slow post-merge hook must not hold up whoever found a run. Resuming waits for as long as it takes. */
export const MOVE_WAIT_MS = 10_000;

/** The sole right to land on one base branch, among all processes. */
export class BaseClaim {
  /** Names this base in this project. */
  readonly key: string;
  readonly #folder: string;
  #claim: Claim | undefined;

  constructor({ folder: { store }, run: { base } }: Journal) {
    this.key = createHash("sha256").update(`${store.root}\0${base}`).digest("hex").slice(0, 16);
    this.#folder = join(store.landings, this.key);
  }

  get isHeld(): boolean {
    return this.#claim !== undefined;
  }

  async take(signal: AbortSignal): Promise<void> {
    if (this.#claim) return;
    while (!(this.#claim = tryClaim(this.#folder))) await sleep(POLL_MS, undefined, { signal });
    // The last holder may have died while its git was still moving the base.
    await awaitFastForwards(this.key, signal);
  }

  /** For recovery, which doesn't take the claim: waits a while for a git that a dead host left moving the base. */
  outwaitMoves(): Promise<void> {
    return awaitFastForwards(this.key, AbortSignal.timeout(MOVE_WAIT_MS));
  }

  release(): void {
    this.#claim?.release();
    this.#claim = undefined;
  }
}
