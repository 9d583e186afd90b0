// The operations that look back at runs, take them back and tidy up after them.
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
  /** Oldest first, without drafts. For one agent, they are those that it worked in, each with what that agent spent. */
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
  /** If the run was split: the subtask that wrote the line, which `writer` is then about. */
  subtask: Run.optional(),
  /** The whole prompt, then each later request from a person. */
  prompts: z.array(z.string()),
  /** The indexes in `prompts` of the requests whose work was rewound, and didn't land. */
  rewound: z.array(z.int()),
  /**
   * Who made the run's checkpoint that first had the line. `cause` is as in the event `committed`, and `agent` and `model`
   * are those at work then. Null if git no longer has the checkpoints.
   */
  writer: z.object({ cause: z.string(), agent: z.string(), model: z.string().nullable() }).nullable(),
  /** The checks that failed, and that a person let the run land despite. */
  waiver: z
    .object({ commands: z.array(z.string()), by: z.string(), at: z.string(), comment: z.string().nullable() })
    .nullable(),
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
  /** Whether the run's files are now as they were then. */
  current: z.boolean(),
  /** The files in which going back to it would take away a person's own edits. */
  hand_edits: z.array(z.string()),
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

const NOT_BY_AN_AGENT: Partial<Record<string, string>> = {
  outside: "A person, by hand in the worktree",
  checks: "A check",
  hook: "A commit hook",
  branch: "Somebody who pushed to the pull request's branch",
};

/** @param nameOf Gives an agent's name for its id. */
export function describeWriter({ writer }: Origin, run: Run, nameOf = (id: string): string => id): string {
  const agents = run.shares.length > 0 ? run.shares.map(({ agent }) => agent) : [run.agent];
  if (!writer && agents.length > 1) return `One of ${agents.map(nameOf).join(", ")}`;
  const { cause = "agent", agent = run.agent, model = run.session?.model ?? run.settings.model } = writer ?? {};
  const worker = model ? `${nameOf(agent)} (${model})` : nameOf(agent);
  return NOT_BY_AN_AGENT[cause] ?? (cause === "terminal" ? `${worker}, or a person, in a terminal` : worker);
}
