import { parseInput } from "../contract/errors.ts";
import type { Envelope } from "../contract/events.ts";
import { operations } from "../contract/operations.ts";
import { holderOf } from "../store/claim.ts";
import { LogReader } from "../store/log-reader.ts";
import { Wakeup, watchPath } from "../system/wakeup.ts";
import type { Runs } from "./runs.ts";

/** How often a reader looks whether a run's owner is still alive. */
export const PROBE_MS = 500;

/** Follows the log itself, so stored and live events are one stream, and it is the same whoever owns the run. */
export async function* subscribe(
  runs: Runs,
  ref: string,
  after: number,
  signal: AbortSignal,
): AsyncGenerator<Envelope[]> {
  const { folder } = await runs.find(parseInput(operations.events.input, { run: ref, after }).run);
  const reader = await LogReader.near(folder, after);
  const wakeup = new Wakeup();
  const watcher = watchPath(folder.log, wakeup.ring);
  let probeAt = Date.now() + PROBE_MS;
  try {
    while (!signal.aborted) {
      for await (const batch of reader.read(after)) {
        if (signal.aborted) return;
        yield batch;
      }
      await wakeup.sleep(PROBE_MS, signal);
      if (signal.aborted || Date.now() < probeAt) continue;
      probeAt = Date.now() + PROBE_MS / 2;
      if (!holderOf(folder.claims)) await runs.read(folder);
    }
  } finally {
    watcher?.close();
  }
}
