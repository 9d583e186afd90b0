import { createHash } from "node:crypto";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { awaitFastForwards } from "../../git/fast-forward.ts";
import { tryClaim, type Claim } from "../../store/claim.ts";
import type { Project } from "../../tasks/project.ts";

const POLL_MS = 25;

/** The sole right to land on one base branch, among all processes. */
export class BaseClaim {
  /** Names this base in this project. */
  readonly key: string;
  readonly #folder: string;
  #claim: Claim | undefined;

  constructor({ root, store }: Project, base: string) {
    this.key = createHash("sha256").update(`${root}\0${base}`).digest("hex").slice(0, 16);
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

  release(): void {
    this.#claim?.release();
    this.#claim = undefined;
  }
}
