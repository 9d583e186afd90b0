import type { OperationName } from "../../engine/contract/operations.ts";
import type { Seam } from "../../engine/contract/seam.ts";

/** These only read Vibe's own files, so a slow shell need not keep a run from the screen. */
const NEED_NO_PROGRAM = new Set<OperationName>(["list", "show", "events", "trace", "output", "attachment"]);

/** Holds every other operation until the user's environment is known, since it may look for a program or start one. */
export function afterLogin(seam: Seam, environmentKnown: Promise<void>): Seam {
  return {
    ...seam,
    async call(name, input) {
      if (!NEED_NO_PROGRAM.has(name)) await environmentKnown;
      return seam.call(name, input);
    },
  };
}
