import { VibeError } from "../contract/errors.ts";
import { Result, type History, type HistoryRun, type Totals } from "../contract/history.ts";
import type { Parsed } from "../contract/operations.ts";
import type { Run } from "../contract/run.ts";
import { addCosts } from "../contract/spending.ts";
import type { Share } from "../contract/values.ts";
import { listRuns } from "../runs/feed.ts";
import type { RunManager } from "../runs/run-manager.ts";

type Spent = Pick<Totals, "tokens" | "costs" | "tokens_incomplete" | "costs_incomplete">;
type Entry = HistoryRun & { shares: Share[] };

export async function historyOf(
  runs: RunManager,
  { since = "", agent, time_zone }: Parsed<"history">,
): Promise<History> {
  const calendar = calendarOf(time_zone);
  const { runs: listed, warnings } = await listRuns(runs);
  const all = withoutSubtasks(listed);
  const isWanted = (item: { agent: string }): boolean => !agent || item.agent === agent;
  const chosen = all.filter(
    (run) => run.status !== "draft" && dayOf(calendar, run.created_at) >= since && [run, ...run.shares].some(isWanted),
  );
  const entries = chosen.map((run): Entry => {
    const { id, title, created_at, active_ms, changes } = run;
    const shares = run.shares.filter(isWanted);
    const day = dayOf(calendar, created_at);
    return {
      id,
      title,
      agent: run.agent,
      result: resultOf(run),
      created_at,
      day,
      active_ms,
      changes,
      ...spentIn(shares),
      shares,
    };
  });
  return {
    time_zone: calendar.resolvedOptions().timeZone,
    total: totalsOf(entries, agent),
    by_agent: distinct(
      entries.flatMap((entry) => [entry, ...entry.shares].filter(isWanted).map((item) => item.agent)),
    ).map((name) => ({ agent: name, ...totalsOf(entries, name) })),
    by_day: distinct(entries.map(({ day }) => day)).map((day) => ({
      day,
      ...totalsOf(
        entries.filter((entry) => entry.day === day),
        agent,
      ),
    })),
    runs: entries.map(({ shares: _shares, ...entry }) => entry),
    warnings: [...warnings, ...chosen.flatMap((run) => run.warning ?? [])],
  };
}

/** A split run's change counts once, with all that its subtasks spent. */
function withoutSubtasks(runs: Run[]): Run[] {
  const wholes = new Map(runs.filter(({ parent }) => !parent).map((run) => [run.id, run]));
  for (const part of runs) {
    const whole = wholes.get(part.parent ?? "");
    if (whole)
      wholes.set(whole.id, {
        ...whole,
        shares: [...whole.shares, ...part.shares],
        active_ms: whole.active_ms + part.active_ms,
      });
  }
  return [...wholes.values()];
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

/** For one agent, they are the runs that it built last, and what it spent in any. */
function totalsOf(all: Entry[], agent: string | undefined): Totals {
  const isOwn = (item: { agent: string }): boolean => !agent || item.agent === agent;
  const entries = all.filter(isOwn);
  const shares = all.flatMap((entry) => entry.shares).filter(isOwn);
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
