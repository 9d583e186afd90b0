// What the tables of events are written with.
import { z } from "zod";
import { CallId, Changes, Commit, RunId } from "../values.ts";

const common = {
  run: RunId,
  /** The id of the inbox command that caused the event. */
  request: z.string().optional(),
};

// The return type is the schema itself, which only inference can spell.
// oxlint-disable-next-line typescript/explicit-function-return-type
export function event<const Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  meaning: string,
  shape: Shape,
) {
  return z.object({ type: z.literal(type), ...common, ...shape }).describe(meaning);
}

/** Names the whole of a value that was cut to fit an event. Relative to the project. */
export const whole = z.string().optional();

export const commandResult = {
  call: CallId,
  command: z.string(),
  passed: z.boolean(),
  exit_code: z.int().nullable(),
  duration_ms: z.number(),
  /** The end of the output. */
  preview: z.string(),
  output_file: z.string(),
};

export const headMoved = {
  commit: Commit,
  /** The commit of the base that the run's changes are measured from. */
  base_commit: Commit,
  /** The whole run's changes, not this commit's. */
  changes: Changes,
};
