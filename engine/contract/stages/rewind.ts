import { z } from "zod";
import { Rewind } from "../events.ts";
import { refusal } from "../parts/part.ts";
import { turnCount } from "../parts/session.ts";
import { defineStage } from "./stage.ts";

/** Takes the run's files back to the end of an earlier turn. */
export const rewind = defineStage({
  name: "rewind",
  commands: ["rewind"],
  state: { schema: z.object({ target: Rewind.nullable() }), initial: { target: null } },
  on: {
    rewind_started: ({ turn, commit, base_commit, changes, ref }) => ({
      state: { target: { turn, commit, base_commit, changes, ref } },
    }),
    rewind_abandoned: () => ({ state: { target: null } }),
    rewound: () => ({ state: { target: null } }),
  },
  isUnfinished: (_run, { target }) => target !== null,
  refuses: {
    rewind(run) {
      if (run.outcome === "discarded")
        return refusal(run, "is discarded. Bring it back first.", { action: "undo", target: run.id });
      return turnCount(run) === 0 && refusal(run, "has had no turn yet, so there is nothing to rewind.");
    },
  },
});
