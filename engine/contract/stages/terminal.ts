import { z } from "zod";
import { refusal } from "../parts/part.ts";
import { defineStage } from "./stage.ts";

/** The run is with the agent's own CLI, in the user's terminal. */
export const terminal = defineStage({
  name: "terminal",
  commands: ["handOver"],
  state: {
    /** `ticket` names the launch that has the run. */
    schema: z.object({ ticket: z.uuid().nullable() }),
    initial: { ticket: null },
  },
  on: {
    terminal_opened: ({ ticket }) => ({ state: { ticket } }),
    terminal_closed: () => ({ state: { ticket: null } }),
  },
  isUnfinished: (_run, { ticket }) => ticket !== null,
  refuses: {
    handOver(run, { ticket }) {
      if (run.status === "done")
        return refusal(run, "is done, and its worktree is gone. Launch the agent in the project instead.");
      return !!ticket && refusal(run, "is already open in a terminal. Exit the agent there, or resume the run.");
    },
    pr: (run, { ticket }) => !!ticket && refusal(run, "is open in a terminal. Let it come to its merge gate first."),
    check: (run, { ticket }) => !!ticket && refusal(run, "is open in a terminal. Take it back, and it is checked."),
    waive: (run, { ticket }) => !!ticket && refusal(run, "is open in a terminal. Take it back first."),
  },
});
