import type { Run } from "./run.ts";
import type { FeedUpdate } from "./seam.ts";

/** A project's runs, as far as its feed has told of them. */
export interface KnownRuns {
  runs: ReadonlyMap<string, Run>;
  /** The runs that can't be opened, a sentence each. */
  warnings: string[];
}

export const NO_RUNS: KnownRuns = { runs: new Map(), warnings: [] };

/** Pure. A run that the update doesn't name stays the same object. */
export function applyFeedUpdate(known: KnownRuns, update: FeedUpdate): KnownRuns {
  const runs = new Map(known.runs);
  for (const id of update.removed) runs.delete(id);
  for (const run of update.runs) runs.set(run.id, run);
  return { runs, warnings: update.warnings };
}

/** Whether the feed has yet to bring this state of a run, which an operation has just returned. */
export function isAhead({ runs }: KnownRuns, { id, uuid, seq }: Run): boolean {
  const known = runs.get(id);
  return !known || (known.uuid === uuid && known.seq < seq);
}

/** Adds runs that operations have just returned, unless the feed has already brought as much. */
export function withNewRuns(known: KnownRuns, made: Run[]): KnownRuns {
  const runs = made.filter((run) => isAhead(known, run));
  return applyFeedUpdate(known, { runs, removed: [], warnings: known.warnings });
}
