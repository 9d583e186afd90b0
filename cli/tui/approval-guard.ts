import { LIMITS } from "../../engine/contract/limits.ts";

/** Lets a key answer only an approval that was already on the screen when the person chose to press it. */
export class ApprovalGuard {
  readonly #onSettled: () => void;
  #shown: string | undefined;
  #wait: object | undefined;

  constructor(onSettled: () => void) {
    this.#onSettled = onSettled;
  }

  /** Whether this approval would take an answer now. */
  isSettled(approval: string | undefined): boolean {
    return approval !== undefined && approval === this.#shown && this.#wait === undefined;
  }

  /** Tells it, with each frame, which approval can be seen. */
  show(approval: string | undefined): void {
    if (approval === this.#shown) return;
    this.#shown = approval;
    this.#startWaiting();
  }

  /** A key was pressed to answer. Each press starts the wait again, so a held or doubled key answers once at most. */
  admit(approval: string | undefined): boolean {
    const isSettled = this.isSettled(approval);
    this.#startWaiting();
    return isSettled;
  }

  #startWaiting(): void {
    const wait = {};
    this.#wait = wait;
    const settle = (): void => {
      if (this.#wait !== wait) return;
      this.#wait = undefined;
      this.#onSettled();
    };
    // After a stall, timers fire before input is read. The keys that were typed meanwhile must come first.
    setTimeout(() => setImmediate(settle), LIMITS.settleMs);
  }
}
