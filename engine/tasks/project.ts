import type { Installation } from "../agents/installation.ts";
import { knownKeys } from "../agents/profiles/keys.ts";
import type { Forges } from "../forges/forges.ts";
import type { Git } from "../git/git.ts";
import type { Store } from "../store/layout.ts";
import type { Places } from "../workspace/runners/places.ts";

/** One repository, as a host has it open. */
export interface Project extends Installation {
  root: string;
  /** The folder below the top that this process was started in. Its new tasks are given from there. */
  folder?: string;
  store: Store;
  /** Runs in the user's checkout. */
  readonly git: Git;
  forges: Forges;
  places: Places;
}

/** What must be in no log or trace. */
export function secretsOf(project: Project): string[] {
  return [...knownKeys(project), ...Object.values(project.forges.tokens)];
}
