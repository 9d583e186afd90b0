import { Pause, STOPPED } from "../../contract/pause.ts";
import { build } from "../../contract/stages/build.ts";
import { workOf } from "../work.ts";
import { pauseBroken, pauseEmptied } from "./after-take-back.ts";
import { pauseUnchanged, turn } from "./turn.ts";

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
    pause_emptied: { needs: ["checkpoint"], perform: pauseEmptied },
    pause_broken: { perform: ({ workspace }) => pauseBroken(workspace.journal) },
  },
});
