// The operations on a run's files.
import { z } from "zod";
import { READS } from "./access.ts";
import { LIMITS } from "./limits.ts";
import { Settings } from "./settings.ts";
import { RunRef } from "./values.ts";

const target = z.strictObject({ run: RunRef });

export const fileOperations = {
  file: {
    summary: "A text file as of a run's last checkpoint. `path` can be as an agent wrote it: whole, or only its end",
    access: READS,
    input: target.extend({ path: z.string().min(1).max(LIMITS.entryChars) }),
    output: z.object({ path: z.string(), text: z.string() }),
  },
  files: {
    summary: "Up to 50 of the project's paths that match, best first",
    access: READS,
    input: z.strictObject({
      query: z.string().max(255),
      /** The files that this run's agent has, or else those that a run from this base would get, in place of the checkout's. */
      run: RunRef.optional(),
      base: Settings.shape.base.optional(),
    }),
    output: z.array(z.string()),
  },
} as const;
