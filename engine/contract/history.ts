// The operations that look back at runs, take them back, publish them and tidy up after them.
import { z } from "zod";
import { decides, READS, WRITES } from "./access.ts";
import { LIMITS } from "./limits.ts";
import { Run } from "./run.ts";
import { Changes, Commit, Cost, Outcome, RunId, RunRef } from "./values.ts";

/** How a run stands in the history. `open` is any run that has neither an outcome nor a failure or a cancel. */
export const Result = z.enum([...Outcome.options, "failed", "cancelled", "open"]);
export type Result = z.infer<typeof Result>;

/** Reads `FILE:LINE`, with or without the column that compilers and grep add. */
export function parsePlace(text: string): { path: string; line: number } | undefined {
  const [, path, line] = /^(.+?):(\d{1,9})(?::\d+)?:?$/s.exec(text) ?? [];
  return path ? { path, line: Number(line) } : undefined;
}

const Day = z.iso.date("Give a day as YYYY-MM-DD.");

const spent = {
  /** Null if no agent reported any. */
  tokens: z.number().nullable(),
  /** An amount for each currency. Empty if no agent reported any. */
  costs: z.array(Cost),
  /** Whether an agent worked and reported no tokens, or no cost, so that the true figure is higher. */
  tokens_incomplete: z.boolean(),
  costs_incomplete: z.boolean(),
};

export const HistoryRun = z.object({
  id: RunId,
  title: z.string(),
  agent: z.string(),
  result: Result,
  created_at: z.string(),
  /** The day on which it was created. */
  day: Day,
  active_ms: z.number(),
  changes: Changes,
  ...spent,
});
export type HistoryRun = z.infer<typeof HistoryRun>;

export const Totals = z.object({
  runs: z.int(),
  results: z.record(Result, z.int()),
  active_ms: z.number(),
  ...spent,
});
export type Totals = z.infer<typeof Totals>;

export const History = z.object({
  time_zone: z.string(),
  total: Totals,
  /** Runs and time count for the agent that built last. Tokens and cost count for the agent that reported them. */
  by_agent: z.array(Totals.extend({ agent: z.string() })),
  /** Oldest first. A day with no run has no entry. */
  by_day: z.array(Totals.extend({ day: Day })),
  /** Oldest first, without drafts. */
  runs: z.array(HistoryRun),
  /** The runs that can't be opened and aren't counted, one sentence each. */
  warnings: z.array(z.string()),
});
export type History = z.infer<typeof History>;

/** Where a line of code came from. */
export const Origin = z.object({
  path: z.string(),
  line: z.int(),
  text: z.string(),
  /** The commit that wrote the line, and where the line was in it. Null if the line isn't committed. */
  commit: z
    .object({ id: Commit, author: z.string(), at: z.string(), subject: z.string(), path: z.string(), line: z.int() })
    .nullable(),
  /** The run that the commit names, if any. */
  uuid: z.string().nullable(),
  /** Whether the commit undid that run, and so brought the line back. */
  undo: z.boolean(),
  /** Null too if the run's log isn't in this clone. */
  run: Run.nullable(),
  /** The whole prompt, then each later request from a person. */
  prompts: z.array(z.string()),
  /** `by` is the interface. Null if the run landed with no gate. */
  approval: z.object({ by: z.string(), at: z.string(), comment: z.string().nullable() }).nullable(),
});
export type Origin = z.infer<typeof Origin>;

/** A point that a run can be rewound to: the end of a turn, or for turn 0, the start of the run. */
export const Turn = z.object({
  turn: z.int(),
  at: z.string(),
  /** The first line of what the agent was told. */
  summary: z.string(),
  commit: Commit,
  base_commit: Commit,
  /** The whole run's changes at that point. */
  changes: Changes,
  /** Whether this is the run's latest checkpoint. */
  current: z.boolean(),
});
export type Turn = z.infer<typeof Turn>;

export const Pruning = z.object({
  runs: z.array(z.object({ id: RunId, trace_bytes: z.int(), worktree_bytes: z.int() })),
  bytes: z.int(),
  /** The runs that could not be pruned, one sentence each. */
  warnings: z.array(z.string()),
});
export type Pruning = z.infer<typeof Pruning>;

const target = z.strictObject({ run: RunRef });
const name = z.string().trim().min(1).max(255);

export const historyOperations = {
  history: {
    summary: "Outcomes, time, tokens and cost: for each run, by agent and by day. Days are the host's by default",
    access: READS,
    input: z.strictObject({ since: Day.optional(), agent: name.optional(), time_zone: name.optional() }),
    output: History,
  },
  why: {
    summary: "The commit and the run that wrote a line of a file in the project's checkout",
    access: READS,
    input: z.strictObject({
      path: z.string().min(1).max(LIMITS.entryChars),
      line: z.int().min(1, "Lines are counted from 1."),
    }),
    output: Origin,
  },
  undo: {
    summary: "Revert a merged run with a new commit, or bring back a discarded one, paused",
    access: decides("undo a run"),
    input: target,
    output: Run,
  },
  turns: {
    summary: "The points that a run can be rewound to, oldest first",
    access: READS,
    input: target,
    output: z.array(Turn),
  },
  rewind: {
    summary: "Take a run's files back to the end of a turn, and pause it. The agent is told with its next turn",
    access: WRITES,
    input: target.extend({ turn: z.int().min(0) }),
    output: Run,
  },
  pr: {
    summary: "Approve a change for a pull request in place of a merge. The run ends once `gh` has opened it",
    access: decides("open a pull request"),
    input: target.extend({
      /** The merge gate that this answers. A stopped run whose checks have passed has none. */
      approval: z.string().min(1).max(64).optional(),
      title: name.optional(),
      remote: name.optional(),
      /** The branch's name on the remote. */
      branch: name.optional(),
      draft: z.boolean().default(false),
    }),
    output: Run,
  },
  prune: {
    summary: "Remove the traces and leftover worktrees of runs that have been done for some days",
    access: WRITES,
    input: z.strictObject({ older_than_days: z.number().min(0).default(30), dry_run: z.boolean().default(false) }),
    output: Pruning,
  },
} as const;

/** `["$1.20", "0.40 EUR"]`. */
export function formatCosts(costs: readonly Cost[]): string[] {
  return costs.map(({ amount, currency }) =>
    currency === "USD" ? `$${amount.toFixed(2)}` : `${amount.toFixed(2)} ${currency ?? ""}`.trim(),
  );
}
