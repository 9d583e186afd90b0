import { operations } from "../../contract/operations.ts";
import { takeBack } from "../../contract/stages/take-back.ts";
import { command, workOf } from "../work.ts";
import { edit, finishAfterCrash } from "./edit.ts";
import { planPutBack } from "./put-back.ts";
import { planTakeBack } from "./take-back.ts";

export default workOf(takeBack, {
  steps: {},
  commands: {
    takeBack: command(operations.takeBack.input, (context, input) =>
      edit(context, "takeBack", (files) => planTakeBack(context.workspace, input, files)),
    ),
    putBack: command(operations.putBack.input, (context, input) =>
      edit(context, "putBack", (files) => planPutBack(context.workspace, input, files)),
    ),
  },
  recovery: { finish: finishAfterCrash },
});
