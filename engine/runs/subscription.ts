import { parseInput, VibeError } from "../contract/errors.ts";
import type { Envelope } from "../contract/events.ts";
import { operations } from "../contract/operations.ts";
import { isWorking, type Run } from "../contract/run.ts";
import { holderOf } from "../store/claim.ts";
import type { RunFolder } from "../store/layout.ts";
import { LogReader } from "../store/log-reader.ts";
import { loadRun } from "../store/snapshot.ts";
import { Wakeup, watchPath } from "../system/wakeup.ts";
import type { RunManager } from "./run-manager.ts";

/** How often a reader looks whether a run's owner is still alive. */
export const PROBE_MS = 500;

/** Follows the log itself, so stored and live events are one stream, and it is the same whoever owns the run. */
export async function* subscribe(
  runs: RunManager,
  ref: string,
  after: number,
  signal: AbortSignal,
): AsyncGenerator<Envelope[]> {
  const { folder, run } = await runs.find(parseInput(operations.events.input, { run: ref, after }).run);
  // A reader that found the run already stranded has been told so, and still wants its events.
  const wasStranded = await isStranded(folder, run);
  const reader = await LogReader.near(folder, after);
  const wakeup = new Wakeup();
  const watcher = watchPath(folder.log, wakeup.ring);
  let stranded: Run | undefined;
  let probeAt = Date.now() + PROBE_MS;
  try {
    while (!signal.aborted) {
      for await (const batch of reader.read(after)) {
        if (signal.aborted) return;
        yield batch;
      }
      if (stranded) throw new VibeError("storage", `Run ${folder.id} has stopped. ${stranded.reason}`);
      await wakeup.sleep(PROBE_MS, signal);
      if (signal.aborted || Date.now() < probeAt) continue;
      probeAt = Date.now() + PROBE_MS / 2;
      const now = holderOf(folder.claims) ? undefined : await runs.read(folder);
      if (now && !wasStranded && (await isStranded(folder, now))) stranded = now;
    }
  } finally {
    watcher?.close();
  }
}

/** Whether a run has stopped where its log can't say so, as on a full disk. A follower would wait for ever. */
async function isStranded(folder: RunFolder, { status, seq }: Run): Promise<boolean> {
  const logged = status === "interrupted" ? await loadRun(folder) : undefined;
  return logged?.seq === seq && isWorking(logged);
}
