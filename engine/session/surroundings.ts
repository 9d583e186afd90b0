import type { Installation } from "../agents/installation.ts";
import type { Journal } from "../store/journal.ts";
import type { Environment } from "../system/environment.ts";

/** All that a conversation knows of the world. */
export interface Surroundings {
  project: Installation & { root: string };
  journal: Journal;
  /** The folder that the agent works in. */
  cwd: string;
  /** This and the next are new each time that the run is set going. */
  env: () => Environment;
  /** It aborts when the run is stopped. */
  signal: () => AbortSignal;
}

/** As the reason of an abort: a person has stopped the turn, and the agent may stay up. */
export class TurnStopped extends Error {}
