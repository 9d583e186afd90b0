import { isReady } from "../parts/checkout.ts";
import { refusal } from "../parts/part.ts";
import { defineStage } from "./stage.ts";

/** Makes the worktree, and makes it again whenever it is lost. */
export const setup = defineStage({
  name: "setup",
  next: (run) => (isReady(run) ? undefined : "prepare"),
  refuses: {
    handOver: (run) => !isReady(run) && refusal(run, "has no worktree ready. Start or resume it, then try again."),
  },
});
