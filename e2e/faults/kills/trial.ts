import type { RunEvent } from "../../../engine/contract/events.ts";
import type { Run } from "../../../engine/contract/run.ts";
import type { World } from "../../support/world.ts";
import type { DoomedHost } from "../doomed-host.ts";

/** Something that a person does with Vibe, and that must come to the same end wherever its hosts are killed. */
export interface Story {
  name: string;
  /** The types of event after which a sweep kills a host, once in each chapter. */
  sweeps: RegExp;
  /** Sets the scene. The seed picks among any variants. */
  begin(seed: number): Promise<Trial>;
  /** The variants to sweep, if it has any. */
  swept?: (() => Promise<Trial>)[];
}

/** One playing of a story, in a world of its own. `Referee` checks what is true of every story. */
export interface Trial {
  readonly world: World;
  /** For each command that a host acknowledged, the event that it must have left. */
  readonly acknowledged: Partial<RunEvent>[];
  /** Rises as the story moves on, if it has chapters. */
  readonly chapter?: number;
  /** Does the person's next thing, and gives false once there is none. A kill can cut it short anywhere. */
  act(host: DoomedHost): Promise<boolean>;
  /** What must be true whenever no host is up, and the runs have been recovered. */
  checkRecovered?(runs: Run[]): void | Promise<void>;
  checkEnding(runs: Run[]): void | Promise<void>;
}
