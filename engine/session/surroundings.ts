import type { Installation } from "../agents/installation.ts";
import type { Journal } from "../store/journal.ts";
import type { Environment } from "../system/environment.ts";

/** All that a conversation knows of the world. */
export interface Surroundings {
  project: Installation & { root: string };
  journal: Journal;
  /** The folder that the agent works in. */
  cwd: string;
  env: Environment;
  /** Aborts when the run is stopped. */
  signal: AbortSignal;
}
