import { Pause, STOPPED } from "../../contract/pause.ts";
import { build } from "../../contract/stages/build.ts";
import { workOf } from "../work.ts";
import { endUnchanged } from "./end-unchanged.ts";
import { pauseUnchanged, turn } from "./turn.ts";

const EMPTIED = "You took the whole change back. Undo that, tell the agent what to do instead, or discard the run.";

export default workOf(build, {
  steps: {
    turn: {
      needs: ["slot", "checkpoint"],
      keeps: ["agent"],
      perform: ({ workspace, session }) => turn(workspace, session.builder),
    },
    stay_stopped: { needs: ["checkpoint"], perform: () => Promise.reject(new Pause("stopped", STOPPED)) },
    pause_unchanged: {
      needs: ["checkpoint"],
      perform: ({ workspace, session }) => pauseUnchanged(workspace, session.builder.lastWords),
    },
    end_unchanged: {
      needs: ["no_agent", "checkpoint"],
      perform: ({ workspace, session }) => endUnchanged(workspace, session.builder.lastWords),
    },
    pause_emptied: {
      needs: ["checkpoint"],
      perform: () => Promise.reject(new Pause("no_changes", EMPTIED, undefined, "Everything was taken back")),
    },
  },
});
