import { gate } from "../../contract/stages/gate.ts";
import { workOf } from "../work.ts";
import { askToMerge } from "./ask.ts";

export default workOf(gate, {
  steps: {
    gate: { needs: ["checkpoint"], perform: ({ workspace }) => askToMerge(workspace) },
    try_tests: {
      perform: async ({ workspace, signal }) => (await import("./try-tests.ts")).tryTests(workspace, signal),
    },
  },
});
