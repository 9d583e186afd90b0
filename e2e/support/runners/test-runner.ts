import type { UserConfig } from "../../../engine/contract/settings.ts";
import type { World } from "../world.ts";

/** A runner, as a test sets it up and disturbs it. */
export interface TestRunner {
  name: string;
  /** What the machine lacks, or null. */
  whyNot: string | null;
  /** Makes it ready for a world, whose scripted agents must be able to start there. It lasts until the test ends. */
  join(world: World): Promise<JoinedRunner>;
}

export interface JoinedRunner {
  /** For the user's config, beside `runner`. */
  config: UserConfig;
  /** The names of the runs' folders or pods that it has now. */
  places: () => Promise<string[]>;
  /** Ends every connection to it. New ones can be made. */
  cut?(): void | Promise<void>;
  /** Removes each place with all that runs there, as an eviction does. */
  destroy?(): Promise<void>;
}
