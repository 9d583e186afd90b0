import { merge } from "../../contract/stages/merge.ts";
import { BaseClaim } from "../common/base-claim.ts";
import { finishDelivered } from "../common/finish.ts";
import { workOf } from "../work.ts";
import { land, settle } from "./land.ts";

export default workOf(merge, {
  steps: {
    land: {
      needs: ["no_agent", "base", "checkpoint"],
      perform: ({ workspace, processes, baseClaim, signal }) => land(workspace, processes, baseClaim, signal),
    },
    settle: { needs: ["base"], perform: ({ workspace }) => settle(workspace) },
    finish: { unstoppable: true, perform: ({ workspace }) => finishDelivered(workspace, "merged") },
  },
  recovery: {
    canWait: true,
    async finish(workspace) {
      await new BaseClaim(workspace.journal).outwaitMoves();
      if (await settle(workspace)) await finishDelivered(workspace, "merged");
    },
  },
});
