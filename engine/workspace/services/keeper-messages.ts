// What a host and the keeper of one of its shells say to each other.
import type { ScreenUpdate, TerminalSize } from "../../contract/services.ts";
import type { Exit, LaunchPlan } from "../../system/supervisor.ts";

export type ToKeeper =
  | { start: LaunchPlan; size: TerminalSize }
  | { keys: string }
  | { resize: TerminalSize }
  /** Asks for a viewer's next update. A new number is a new viewer. */
  | { pull: number }
  | { leave: number }
  | { hangUp: true };

export type FromKeeper =
  /** The first message: why node-pty can't load, or null if it has. */
  { problem: string | null } | { viewer: number; update: ScreenUpdate | null } | { exit: Exit };
