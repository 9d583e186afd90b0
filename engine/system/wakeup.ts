import { watch, type FSWatcher } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";

/** Lets one loop sleep until something happens. A ring while it is awake ends its next sleep at once. */
export class Wakeup {
  #rung = false;
  #wake: (() => void) | undefined;

  readonly ring = (): void => {
    this.#rung = true;
    this.#wake?.();
  };

  /** Returns after a ring, the timeout or an abort, whichever is first. Never throws. */
  async sleep(timeoutMs: number, signal?: AbortSignal): Promise<void> {
    if (!this.#rung && !signal?.aborted) {
      const timer = setTimeout(this.ring, timeoutMs);
      signal?.addEventListener("abort", this.ring);
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
      clearTimeout(timer);
      signal?.removeEventListener("abort", this.ring);
    }
    this.#rung = false;
  }
}

/**
 * Calls back when a file or folder changes. Undefined if the system won't watch it, which is why every caller also
 * looks on a timer: a watcher makes things prompt, and is never what makes them correct.
 */
export function watchPath(path: string, onChange: (name: string | null) => void): FSWatcher | undefined {
  try {
    return watch(path, (_kind, name) => onChange(name)).on("error", () => onChange(null));
  } catch {
    return undefined;
  }
}

export const TIMED_OUT = Symbol("timed out");

/** Waits for the work, but no longer than the timeout. Rejects if the signal aborts first. */
export function within<Result>(
  timeoutMs: number,
  work: Promise<Result>,
  signal?: AbortSignal,
): Promise<Result | typeof TIMED_OUT> {
  let timer: NodeJS.Timeout;
  const timeout = new Promise<typeof TIMED_OUT>((resolve) => {
    timer = setTimeout(resolve, timeoutMs, TIMED_OUT);
  });
  return unlessAborted(Promise.race([work, timeout]), signal).finally(() => clearTimeout(timer));
}

/** Stops waiting for the work when the signal aborts. The work itself goes on. */
export function unlessAborted<Result>(work: Promise<Result>, signal: AbortSignal | undefined): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal?.reason);
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    void work.then(resolve, reject).finally(() => signal?.removeEventListener("abort", abort));
  });
}

let lastTurn = Promise.resolve();

/**
 * Resolves in a turn of the event loop that no other caller gets. Await it before work that blocks for milliseconds, such
 * as starting a process: many runs doing that in one turn would stall every stream.
 */
export function ownTurn(): Promise<void> {
  lastTurn = lastTurn.then(() => nextTurn());
  return lastTurn;
}
