import { drawnStatus } from "./later.ts";
import { compareRuns, isActive, isQuestion, type Run } from "./run.ts";
import type { Status } from "./values.ts";

const GROUP_NAMES = ["Needs you", "Working", "Drafts", "Done"] as const;
export type GroupName = (typeof GROUP_NAMES)[number];

const GROUP_OF: Record<Status, GroupName> = {
  waiting: "Needs you",
  paused: "Needs you",
  interrupted: "Needs you",
  failed: "Needs you",
  running: "Working",
  queued: "Working",
  draft: "Drafts",
  cancelled: "Done",
  done: "Done",
};

/** A question holds no work that could be lost, so it never counts among the runs that need a person. */
export function groupOf(run: Run): GroupName {
  const group = GROUP_OF[drawnStatus(run)];
  if (group !== "Needs you" || !isQuestion(run)) return group;
  return isActive(run) ? "Working" : "Done";
}

/** The groups that have runs. The newest task comes first, and in Done the last to end. */
export function groupRuns(runs: Iterable<Run>): { name: GroupName; runs: Run[] }[] {
  const newestFirst = [...runs].toSorted(compareRuns).toReversed();
  return GROUP_NAMES.map((name) => {
    const members = newestFirst.filter((run) => groupOf(run) === name);
    if (name === "Done")
      members.sort((first, second) =>
        (second.ended_at ?? second.updated_at).localeCompare(first.ended_at ?? first.updated_at),
      );
    return { name, runs: members };
  }).filter((group) => group.runs.length > 0);
}
