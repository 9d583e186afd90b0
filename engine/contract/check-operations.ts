// What a person can do about a run's checks, beside changing them with `set`.
import { z } from "zod";
import { decides } from "./access.ts";
import { LIMITS } from "./limits.ts";
import { Run } from "./run.ts";
import { Commit, RunRef } from "./values.ts";

const target = z.strictObject({ run: RunRef });

export const checkOperations = {
  check: {
    summary: "Run a change's checks again, with no turn of the agent. It then comes to its merge gate, or pauses",
    access: decides("have a run checked again"),
    input: target.extend({ setup: z.boolean().default(false) }),
    output: Run,
  },
  waive: {
    summary: "Let a stopped run go on to its merge gate though its checks fail",
    access: decides("waive a check"),
    input: target.extend({
      /** The run's `head` as the caller saw it. If it has moved, nothing is waived. */
      commit: Commit.optional(),
      comment: z.string().max(LIMITS.entryChars).optional(),
    }),
    output: Run,
  },
} as const;
