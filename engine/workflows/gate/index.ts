import { gate } from "../../contract/stages/gate.ts";
import { workOf } from "../work.ts";
import { askToMerge } from "./ask.ts";
import { tryTests } from "./try-tests.ts";

export default workOf(gate, {
  steps: {
    gate: { needs: ["checkpoint"], perform: ({ workspace }) => askToMerge(workspace) },
    try_tests: { perform: ({ workspace, signal }) => tryTests(workspace, signal) },
  },
});
