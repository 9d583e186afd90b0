import { z } from "zod";
import { Commit, type MessageKind } from "../values.ts";
import { defineStage } from "./stage.ts";

/** Vibe's own messages, which are no sign that a person has steered. */
const ROUTINE: MessageKind[] = ["conflict", "check_failure", "build"];

/** A second agent reads each head that has passed its checks. */
export const review = defineStage({
  name: "review",
  phase: "review",
  fields: ["review"],
  state: {
    schema: z.object({
      /** The commit that needs no further review: the reviewer approved it, or it is left to a person. */
      settled: Commit.nullable(),
      /** Reviews whose findings went to the agent since a person last steered. */
      rounds: z.int(),
    }),
    initial: { settled: null, rounds: 0 },
  },

  on: {
    message_queued: ({ kind }, { state }) =>
      ROUTINE.includes(kind) ? {} : { state: { rounds: kind === "findings" ? state.rounds + 1 : 0 } },
    review_finished: ({ commit, agent, approved, summary, findings }, { run }) => ({
      review: { commit, agent, round: (run.review?.round ?? 0) + 1, approved, summary, findings },
      state: { settled: approved ? commit : null },
    }),
    base_merged: ({ commit }, { run, state }) => ({ state: { settled: state.settled === run.head ? commit : null } }),
    taken_back: keepsVerdict,
    put_back: keepsVerdict,
    rewound: () => ({ state: { settled: null } }),
    // The reviewer and the builder have had their rounds, so a person judges this commit.
    paused: ({ code }, { run }) => (code === "review_failed" ? { state: { settled: run.head } } : {}),
  },

  next: ({ head }, { settled }) => (settled === head ? undefined : "review"),
});

/** What a person takes back is their own choice, which a reviewer would only ask the agent to redo. */
function keepsVerdict(
  { before, after }: { before: string; after: string },
  { state }: { state: { settled: string | null } },
): { state?: { settled: string } } {
  return state.settled === before ? { state: { settled: after } } : {};
}
