import { operations } from "../../contract/operations.ts";
import { undo } from "../../contract/stages/undo.ts";
import { BaseClaim } from "../common/base-claim.ts";
import { command, workOf } from "../work.ts";
import { settleRevert, undoRun } from "./undo.ts";

export default workOf(undo, {
  steps: {},
  commands: { undo: command(operations.undo.input, undoRun) },
  recovery: {
    canWait: true,
    async finish(workspace) {
      await new BaseClaim(workspace.journal).outwaitMoves();
      await settleRevert(workspace);
    },
  },
});
