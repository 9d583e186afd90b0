import { z } from "zod";
import { decides, READS } from "./access.ts";
import { Diagnosis } from "./agents.ts";
import { RunnerName } from "./runners.ts";
import { Permissions } from "./settings.ts";

export const RunnerInfo = z.object({
  name: z.string(),
  kind: z.enum(["local", "sandbox", "ssh", "kubernetes"]),
  /** Where it leads, in a few words: its host, or its image, context and namespace. */
  target: z.string(),
  is_default: z.boolean(),
  /** How many runs work there at once. `local` and `sandbox` share one limit. */
  concurrency: z.int(),
  /** What a task gets there, unless it says otherwise. */
  permissions: Permissions,
});
export type RunnerInfo = z.infer<typeof RunnerInfo>;

export const RunnerTest = RunnerInfo.extend({
  /** The worst of its findings. What a built-in runner lacks is only a `note`, unless it is the default or was named. */
  verdict: Diagnosis.shape.verdict,
  /** A message can hold the runner's own words. */
  findings: z.array(Diagnosis.pick({ verdict: true, message: true })),
});
export type RunnerTest = z.infer<typeof RunnerTest>;

export const runnerOperations = {
  runners: {
    summary: "Where runs can work, by the user's config. It connects to none",
    access: READS,
    input: z.strictObject({}),
    output: z.array(RunnerInfo),
  },
  testRunners: {
    summary: "Try each runner, or one, in a folder or pod that is then removed, and say what it lacks",
    access: decides("test a runner"),
    input: z.strictObject({ runner: RunnerName.optional() }),
    output: z.array(RunnerTest),
  },
} as const;
