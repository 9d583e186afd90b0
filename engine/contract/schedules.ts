import { z } from "zod";
import { decides, READS } from "./access.ts";
import { clockTime } from "./digest.ts";
import { LIMITS } from "./limits.ts";
import { Settings } from "./settings.ts";
import { RunId } from "./values.ts";

export const ScheduleId = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[0-9a-f]{6}$/, "Name a schedule by its id, such as 3f9a2c.");

/** What a schedule's runs set for themselves. The config supplies the rest, as it is when each starts. */
export const ScheduledSettings = Settings.pick({
  agent: true,
  profile: true,
  model: true,
  effort: true,
  options: true,
  workflow: true,
  base: true,
  land: true,
  gates: true,
  permissions: true,
  checks: true,
  folder: true,
  reviewer: true,
  reviewer_profile: true,
  reviewer_model: true,
  budget: true,
  at_limit: true,
  fallback: true,
  runner: true,
}).partial();
export type ScheduledSettings = z.infer<typeof ScheduledSettings>;

/** What became of the latest time that came: a run began, or an earlier one was still `open`, or none could start. */
export const Occurrence = z.object({
  at: z.string(),
  result: z.enum(["started", "skipped", "failed"]),
  /** The run that began, or the one that was in the way. */
  run: RunId.optional(),
  error: z.string().optional(),
});
export type Occurrence = z.infer<typeof Occurrence>;

export const Timing = z.object({
  cron: z.string(),
  /** An IANA name, in which `cron` and `words` are to be read. */
  time_zone: z.string(),
  words: z.string(),
  /** In the past if it was missed, and is yet to be made up for. Null if there is none. */
  next_at: z.string().nullable(),
});
export type Timing = z.infer<typeof Timing>;

export const Schedule = Timing.extend({
  id: ScheduleId,
  title: z.string(),
  prompt: z.string(),
  settings: ScheduledSettings,
  last: Occurrence.nullable(),
  /** Why it needs a person: its latest run could not start, or its file can't be read. */
  problem: z.string().nullable(),
  /** Whether a live host is there to start its runs. */
  is_watched: z.boolean(),
});
export type Schedule = z.infer<typeof Schedule>;

/** Without a `time_zone`, it is the host's. */
const when = z.strictObject({ cron: z.string().max(255), time_zone: z.string().trim().min(1).max(255).optional() });

export const scheduleOperations = {
  schedules: {
    summary: "The user's schedules for this project, oldest first",
    access: READS,
    input: z.strictObject({}),
    output: z.array(Schedule),
  },
  timing: { summary: "A cron expression in words, and its next time", access: READS, input: when, output: Timing },
  addSchedule: {
    summary: "Start a run of this task at each time that a cron expression names",
    access: decides("add a schedule"),
    input: when.extend({
      ...ScheduledSettings.shape,
      prompt: z
        .string()
        .max(LIMITS.schedulePromptChars, "The text is over 20,000 characters. Put the rest in a file of the project.")
        .refine((text) => text.trim() !== "", "The prompt is empty. Say what the agent should do."),
    }),
    output: Schedule,
  },
  removeSchedule: {
    summary: "Remove a schedule. The runs that it has started go on",
    access: decides("remove a schedule"),
    input: z.strictObject({ id: ScheduleId }),
    output: Schedule,
  },
} as const;

/** It names the time zone unless that is the reader's. */
export function describeTiming({ words, time_zone }: Timing): string {
  const isOwn = time_zone === "" || time_zone === Intl.DateTimeFormat().resolvedOptions().timeZone;
  return isOwn ? words : `${words} (${time_zone})`;
}

/** In the reader's time zone. */
export function describeNext({ next_at }: Timing, now: number): string {
  if (!next_at) return "never";
  return Date.parse(next_at) > now ? clockTime(next_at, now) : `due since ${clockTime(next_at, now)}`;
}

export function describeOccurrence({ at, result, run, error }: Occurrence, now: number): string {
  const time = clockTime(at, now);
  if (result === "failed") return `Could not start its run (${time}). ${error}`;
  return result === "skipped" ? `Skipped (${time}), as ${run} was still open.` : `Started ${run} (${time}).`;
}
