import { operations } from "../../contract/operations.ts";
import { rewind } from "../../contract/stages/rewind.ts";
import { command, workOf } from "../work.ts";
import { beginRewind, finishRewind } from "./rewind.ts";

export default workOf(rewind, {
  steps: {},
  commands: { rewind: command(operations.rewind.input, beginRewind) },
  recovery: { finish: finishRewind },
});
