import { z } from "zod";
import { stack, stackOrder } from "../../contract/stages/stack.ts";
import { command, workOf, type Step } from "../work.ts";
import { follow, leave, noteBelow, pauseBroken, waitBelow } from "./stack.ts";

const steps: Record<"follow_below" | "leave_stack" | "pause_broken", Step> = {
  follow_below: { needs: ["no_agent", "checkpoint"], perform: ({ workspace }) => follow(workspace) },
  leave_stack: { needs: ["no_agent", "checkpoint"], perform: ({ workspace, signal }) => leave(workspace, signal) },
  pause_broken: { perform: ({ workspace }) => pauseBroken(workspace) },
};

export default [
  workOf(stack, { steps, commands: { noteBelow: command(z.object({}), noteBelow) } }),
  workOf(stackOrder, {
    steps: { ...steps, wait_below: { needs: ["checkpoint"], perform: ({ workspace }) => waitBelow(workspace) } },
  }),
];
