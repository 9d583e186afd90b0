import { operations } from "../../contract/operations.ts";
import { discard } from "../../contract/stages/discard.ts";
import { command, workOf } from "../work.ts";
import { discardRun, keepWork } from "./discard.ts";

export default workOf(discard, {
  steps: {},
  commands: { discard: command(operations.discard.input, discardRun) },
  recovery: { finish: async (workspace) => workspace.journal.write(...(await keepWork(workspace))) },
});
