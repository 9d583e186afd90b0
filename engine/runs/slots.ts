import { unlessAborted } from "../system/wakeup.ts";

export type Release = () => void;

/** Limits how many runs work at once in a host. The rest wait in the order they came. */
export class Slots {
  readonly #limit: () => number;
  readonly #waiting = new Set<() => void>();
  #taken = 0;

  /** @param limit Asked each time, so that a change of config takes effect without a restart. */
  constructor(limit: () => number) {
    this.#limit = limit;
  }

  get isFree(): boolean {
    return this.#waiting.size === 0 && this.#taken < this.#limit();
  }

  async take(signal: AbortSignal): Promise<Release> {
    let grant = (): void => {};
    const granted = new Promise<void>((resolve) => {
      grant = resolve;
    });
    const release = (): void => {
      if (!this.#waiting.delete(grant)) this.#taken -= 1;
      this.admit();
    };
    this.#waiting.add(grant);
    this.admit();
    await unlessAborted(granted, signal).catch((error: unknown) => {
      release();
      throw error;
    });
    return release;
  }

  /** Lets waiting runs in while there is room. */
  admit(): void {
    for (const grant of this.#waiting) {
      if (this.#taken >= this.#limit()) return;
      this.#waiting.delete(grant);
      this.#taken += 1;
      grant();
    }
  }
}
