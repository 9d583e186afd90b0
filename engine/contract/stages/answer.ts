import { z } from "zod";
import type { ErrorBody } from "../errors.ts";
import { isReady } from "../parts/checkout.ts";
import { refusal } from "../parts/part.ts";
import { isActive, type Run } from "../run.ts";
import { defineStage } from "./stage.ts";

/** The agent answers a question about the code, and changes nothing. */
export const answer = defineStage({
  name: "answer",
  phase: "answer",
  state: { schema: z.object({ replied: z.boolean() }), initial: { replied: false } },
  on: {
    run_queued: (_event, { run }) => (isActive(run) || run.outcome === "answered" ? {} : { state: { replied: false } }),
    turn_finished: ({ complete }) => (complete ? { state: { replied: true } } : {}),
  },
  next: ({ queue }, { replied }) => (replied && queue.length === 0 ? "conclude" : "reply"),
  // The worktree stays for as long as the agent does.
  isUnfinished: (run) => run.outcome === "answered" && isReady(run),
  refuses: { handOver: changesNothing, rewind: changesNothing, pr: changesNothing },
});

function changesNothing(run: Run): ErrorBody {
  return refusal(run, "is a question, and changes no code.", { action: "carry_on", target: run.id });
}
