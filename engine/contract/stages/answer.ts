import { z } from "zod";
import type { ErrorBody } from "../errors.ts";
import { isReady } from "../parts/checkout.ts";
import { refusal } from "../parts/part.ts";
import type { Run } from "../run.ts";
import { defineStage } from "./stage.ts";

/** The agent answers a question about the code, and changes nothing. */
export const answer = defineStage({
  name: "answer",
  phase: "answer",
  state: { schema: z.object({ replied: z.boolean() }), initial: { replied: false } },
  on: {
    // A run that was cut off after its answer has only to end. One that paused is to be asked again.
    run_queued: (_event, { run }) => (run.status === "paused" ? { state: { replied: false } } : {}),
    turn_finished: ({ complete }) => (complete ? { state: { replied: true } } : {}),
  },
  next: ({ queue }, { replied }) => (replied && queue.length === 0 ? "conclude" : "reply"),
  // The worktree stays for as long as the agent does.
  isUnfinished: (run) => run.outcome === "answered" && isReady(run),
  refuses: {
    handOver: changesNothing,
    rewind: changesNothing,
    pr: changesNothing,
    follow: changesNothing,
    sync: changesNothing,
    mergePullRequest: changesNothing,
    check: changesNothing,
    waive: changesNothing,
  },
});

function changesNothing(run: Run): ErrorBody {
  return refusal(run, "is a question, and changes no code.", { action: "carry_on", target: run.id });
}
