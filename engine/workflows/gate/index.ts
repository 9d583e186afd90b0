import { gate } from "../../contract/stages/gate.ts";
import { workOf } from "../work.ts";
import { askToMerge } from "./ask.ts";

export default workOf(gate, {
  steps: { gate: { needs: ["checkpoint"], perform: ({ workspace }) => askToMerge(workspace) } },
});
