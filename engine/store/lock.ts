import { accessSync, constants } from "node:fs";
import { join } from "node:path";
import lockfile from "proper-lockfile";
import { systemCode, VibeError } from "../contract/errors.ts";

const STALE_MS = 5000;

/**
 * Runs a short section under the lock of a folder that exists. Hold it for milliseconds only: proper-lockfile takes
 * over a lock by its age, which is unsafe for anything that a sleeping laptop could stretch.
 */
export async function withLock<Result>(folder: string, section: () => Result | Promise<Result>): Promise<Result> {
  const lockfilePath = join(folder, "lock");
  // proper-lockfile retries after any error, so on a read-only disk it would take half a minute to fail.
  accessSync(folder, constants.W_OK);
  const release = await lockfile
    .lock(folder, {
      lockfilePath,
      stale: STALE_MS,
      retries: { retries: 600, minTimeout: 5, maxTimeout: 50, randomize: true },
      // The default throws from a timer, which would take the whole host down.
      onCompromised: () => {},
    })
    .catch((error: unknown) => {
      if (systemCode(error) !== "ELOCKED") throw error;
      throw new VibeError("storage", `Another Vibe process is holding ${lockfilePath}. Try again in a moment.`);
    });
  try {
    return await section();
  } finally {
    // Releasing fails only if the lock was taken over, and then it isn't ours to remove.
    await release().catch(() => {});
  }
}
