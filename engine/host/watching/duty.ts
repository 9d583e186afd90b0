import type { Run } from "../../contract/run.ts";

/** Every run of the project, by its id. */
export type KnownRuns = ReadonlyMap<string, Run>;

/** One kind of thing that can come due. Neither of its methods may rely on being called at any exact time. */
export interface Duty {
  /** Whether something could come due, so that a host must stay. */
  isWanted: (runs: KnownRuns) => boolean;
  /** Does what is due now. Only the host with the watcher's claim calls it, and never twice at once. */
  attend: (runs: KnownRuns, signal: AbortSignal) => Promise<void>;
}
