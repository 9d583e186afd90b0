import { checks } from "../../contract/stages/checks.ts";
import { workOf } from "../work.ts";
import { check, pauseUnsettled } from "./check.ts";

export default workOf(checks, {
  steps: {
    check: {
      needs: ["checkpoint"],
      keeps: ["agent", "base"],
      perform: ({ workspace, processes, baseClaim }) => check(workspace, processes, baseClaim.isHeld),
    },
    pause_unsettled: { perform: ({ workspace }) => pauseUnsettled(workspace) },
  },
});
