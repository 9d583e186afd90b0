import { VibeError } from "../contract/errors.ts";
import { Result, type History, type HistoryRun, type Totals } from "../contract/history.ts";
import type { Parsed } from "../contract/operations.ts";
import type { Run } from "../contract/run.ts";
import { addCosts } from "../contract/spending.ts";
import type { Share } from "../contract/values.ts";
import type { Git } from "../git/git.ts";
import { revertedCommits } from "../git/revert.ts";
import { listRuns } from "../runs/feed.ts";
import type { RunManager } from "../runs/run-manager.ts";

type Spent = Pick<Totals, "tokens" | "costs" | "tokens_incomplete" | "costs_incomplete">;
type Entry = HistoryRun & { shares: Share[] };

/** git's dates are whole seconds, and can come from another machine's clock. */
const CLOCK_SLACK_MS = 24 * 60 * 60_000;

export async function historyOf(
  runs: RunManager,
  { since = "", agent, time_zone }: Parsed<"history">,
): Promise<History> {
  const calendar = calendarOf(time_zone);
  const { runs: all, warnings } = await listRuns(runs);
  const chosen = all.filter(
    (run) => run.status !== "draft" && dayOf(calendar, run.created_at) >= since && (!agent || run.agent === agent),
  );
  const reverted = await revertedByHand(runs.project.git, chosen);
  const entries = chosen.map((run): Entry => {
    const { id, title, created_at, active_ms, changes, shares } = run;
    const result = reverted.has(run) ? "reverted" : resultOf(run);
    const day = dayOf(calendar, created_at);
    return { id, title, agent: run.agent, result, created_at, day, active_ms, changes, ...spentIn(shares), shares };
  });
  const shares = entries.flatMap((entry) => entry.shares);
  return {
    time_zone: calendar.resolvedOptions().timeZone,
    total: totalsOf(entries),
    by_agent: distinct([...entries, ...shares].map((item) => item.agent)).map((name) => {
      const isOwn = (item: { agent: string }): boolean => item.agent === name;
      return { agent: name, ...totalsOf(entries.filter(isOwn), shares.filter(isOwn)) };
    }),
    by_day: distinct(entries.map(({ day }) => day)).map((day) => ({
      day,
      ...totalsOf(entries.filter((entry) => entry.day === day)),
    })),
    runs: entries.map(({ shares: _shares, ...entry }) => entry),
    warnings: [...warnings, ...chosen.flatMap((run) => run.warning ?? [])],
  };
}

function calendarOf(timeZone: string | undefined): Intl.DateTimeFormat {
  try {
    return new Intl.DateTimeFormat("en", { timeZone, year: "numeric", month: "2-digit", day: "2-digit" });
  } catch {
    throw new VibeError("invalid_input", `There is no time zone ${timeZone}. Name one such as Europe/Paris or UTC.`);
  }
}

function dayOf(calendar: Intl.DateTimeFormat, at: string): string {
  const parts = calendar.formatToParts(Date.parse(at) || 0);
  return ["year", "month", "day"].map((type) => parts.find((part) => part.type === type)?.value).join("-");
}

function resultOf({ outcome, status }: Run): Result {
  return outcome ?? (status === "failed" || status === "cancelled" ? status : "open");
}

/** The merged runs that somebody took back with `git revert`, which their logs can't know. */
async function revertedByHand(git: Git, runs: Run[]): Promise<Set<Run>> {
  const merged = runs.filter(({ outcome }) => outcome === "merged");
  const since = new Date((Date.parse(merged[0]?.created_at ?? "") || 0) - CLOCK_SLACK_MS);
  const found = new Set<Run>();
  for (const base of distinct(merged.map((run) => run.base))) {
    const commits = await revertedCommits(git, base, since);
    for (const run of merged) if (run.base === base && commits.has(run.merged_commit ?? "")) found.add(run);
  }
  return found;
}

function totalsOf(entries: Entry[], shares = entries.flatMap((entry) => entry.shares)): Totals {
  const counts = Result.options.map((name) => [name, entries.filter(({ result }) => result === name).length]);
  return {
    runs: entries.length,
    results: Object.fromEntries(counts),
    active_ms: entries.reduce((total, entry) => total + entry.active_ms, 0),
    ...spentIn(shares),
  };
}

function spentIn(shares: Share[]): Spent {
  const counts = shares.flatMap(({ tokens }) => tokens ?? []);
  return {
    tokens: counts.length > 0 ? counts.reduce((total, tokens) => total + tokens) : null,
    costs: addCosts(shares.flatMap(({ costs }) => costs)),
    tokens_incomplete: counts.length < shares.length,
    costs_incomplete: shares.some(({ costs }) => costs.length === 0),
  };
}

function distinct(names: string[]): string[] {
  return [...new Set(names)].toSorted();
}
