import { setTimeout as sleep } from "node:timers/promises";

const TIMEOUT_MS = 60_000;
const PAUSE_MS = { least: 20, most: 100 };
/** A costly look, as at a terminal's screen, is taken less often, so that it doesn't hold up what it waits for. */
const PAUSE_PER_LOOK = 5;

/**
 * Resolves to the first truthy result of `look`, which may throw meanwhile. `wanted` completes "Still waiting for …" if
 * none comes.
 */
export async function until<Found>(look: () => Found, wanted: () => string): Promise<NonNullable<Found>> {
  for (const deadline = Date.now() + TIMEOUT_MS; ;) {
    const start = Date.now();
    const isLast = start > deadline;
    try {
      const found = look();
      if (found) return found;
    } catch (error) {
      if (isLast) throw error;
    }
    if (isLast) throw new Error(`Still waiting for ${wanted()}`);
    await sleep(Math.min(Math.max((Date.now() - start) * PAUSE_PER_LOOK, PAUSE_MS.least), PAUSE_MS.most));
  }
}
