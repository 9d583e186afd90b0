import { LIMITS } from "../contract/limits.ts";
import { unlessAborted } from "../system/wakeup.ts";

/** One run's place among those that work at once. */
export interface Slot {
  /** While its agent waits for a person, another run may have the place. The answer then takes effect at once, over the limit. */
  lend: (isLent: boolean) => void;
  release: () => void;
}

/** Limits how many runs work at once in a host. The rest wait in the order they came. */
export class Slots {
  readonly #limit: () => number;
  readonly #waiting = new Map<Slot, () => void>();
  readonly #taken = new Set<Slot>();
  readonly #lent = new Set<Slot>();

  /** @param limit Asked each time, so that a change of config takes effect without a restart. */
  constructor(limit: () => number) {
    this.#limit = limit;
  }

  get isFree(): boolean {
    return this.#waiting.size === 0 && this.#hasRoom;
  }

  get #hasRoom(): boolean {
    return this.#taken.size - Math.min(this.#lent.size, LIMITS.parkedAgents) < this.#limit();
  }

  async take(signal: AbortSignal): Promise<Slot> {
    const slot: Slot = {
      lend: (isLent) => {
        if (isLent && this.#taken.has(slot)) this.#lent.add(slot);
        else this.#lent.delete(slot);
        this.admit();
      },
      release: () => {
        for (const group of [this.#waiting, this.#taken, this.#lent]) group.delete(slot);
        this.admit();
      },
    };
    const granted = new Promise<void>((grant) => {
      this.#waiting.set(slot, grant);
    });
    this.admit();
    await unlessAborted(granted, signal).catch((error: unknown) => {
      slot.release();
      throw error;
    });
    return slot;
  }

  /** Lets waiting runs in while there is room. */
  admit(): void {
    for (const [slot, grant] of this.#waiting) {
      if (!this.#hasRoom) return;
      this.#waiting.delete(slot);
      this.#taken.add(slot);
      grant();
    }
  }
}
