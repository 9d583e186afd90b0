import { z } from "zod";
import { isReady } from "../parts/checkout.ts";
import { refusal } from "../parts/part.ts";
import { defineStage } from "./stage.ts";

/** Makes the worktree, and makes it again whenever it is lost. */
export const setup = defineStage({
  name: "setup",
  state: {
    schema: z.object({
      /** Whether a person has changed the setup, or asked for it, since it last passed. */
      is_stale: z.boolean(),
    }),
    initial: { is_stale: false },
  },
  on: {
    settings_changed: (change) => (change.setup ? { state: { is_stale: true } } : {}),
    checks_requested: (request) => (request.setup ? { state: { is_stale: true } } : {}),
    worktree_ready: () => ({ state: { is_stale: false } }),
  },
  next(run, { is_stale }) {
    if (!isReady(run)) return "prepare";
    return is_stale ? "prepare_again" : undefined;
  },
  refuses: {
    handOver: (run) => !isReady(run) && refusal(run, "has no worktree ready. Start or resume it, then try again."),
  },
});
