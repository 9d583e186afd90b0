import { operations } from "../../contract/operations.ts";
import { checks } from "../../contract/stages/checks.ts";
import { command, workOf } from "../work.ts";
import { check, pauseUnsettled } from "./check.ts";
import { checkAgain, waive, Waiver } from "./commands.ts";

export default workOf(checks, {
  steps: {
    check: {
      needs: ["checkpoint"],
      keeps: ["agent", "base"],
      perform: check,
    },
    pause_unsettled: { perform: ({ workspace }) => pauseUnsettled(workspace) },
  },
  commands: { check: command(operations.check.input, checkAgain), waive: command(Waiver, waive) },
});
