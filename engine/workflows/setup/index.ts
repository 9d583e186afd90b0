import { setup } from "../../contract/stages/setup.ts";
import { prepare } from "../../workspace/prepare.ts";
import { workOf } from "../work.ts";

export default workOf(setup, {
  steps: {
    prepare: {
      needs: ["no_agent", "slot"],
      perform: ({ workspace, processes, signal }) => prepare(workspace, processes, signal),
    },
    prepare_again: {
      needs: ["no_agent", "slot", "checkpoint"],
      perform: ({ workspace, processes, signal }) => prepare(workspace, processes, signal),
    },
  },
});
