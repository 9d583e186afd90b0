import { z } from "zod";
import type { Envelope } from "./events.ts";
import type { Input, OperationName, Output } from "./operations.ts";
import { Run } from "./run.ts";
import type { WatchTarget } from "./service-operations.ts";
import type { ScreenUpdate } from "./services.ts";

export const FeedUpdate = z.object({
  /** Every run in the first update; after that, those that changed. */
  runs: z.array(Run),
  /** Ids of runs whose files are gone. */
  removed: z.array(z.string()),
  /** All the runs that can't be opened now, one sentence each. */
  warnings: z.array(z.string()),
});
export type FeedUpdate = z.infer<typeof FeedUpdate>;

/**
 * One project, as every interface sees it. Failures are `VibeError`s.
 *
 * The streams are pulled: a reader that falls behind costs no memory and slows nobody. They end without an error when
 * `signal` aborts or the host closes.
 */
export interface Seam {
  call<Name extends OperationName>(name: Name, input: Input<Name>): Promise<Output<Name>>;
  /** Every event after `after`, then live ones, in batches, with no gap and no repeat. */
  subscribe(run: string, after: number, signal: AbortSignal): AsyncIterable<Envelope[]>;
  /** The project's runs, then each one again when it changes. Streamed text alone is not a change. */
  feed(signal: AbortSignal): AsyncIterable<FeedUpdate>;
  /**
   * What a shell's terminal shows now, then its output until it ends. For a run, the same of each of its dev servers in
   * turn. A reader that falls behind skips ahead.
   */
  watch(target: WatchTarget, signal: AbortSignal): AsyncIterable<ScreenUpdate>;
}
