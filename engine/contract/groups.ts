import { drawnStatus } from "./later.ts";
import { draftsOf } from "./parts/discussion.ts";
import { compareRuns, isActive, isQuestion, waitsItsTurn, waitsOnForge, type Run } from "./run.ts";
import type { Status } from "./values.ts";

const GROUP_NAMES = ["Needs you", "Working", "Waiting", "Drafts", "Done"] as const;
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

/** A question holds no work that could be lost, so it needs a person only if it can't begin without one. */
export function groupOf(run: Run): GroupName {
  if (waitsItsTurn(run)) return "Waiting";
  if (waitsOnForge(run))
    return draftsOf(run).length > 0 || run.pull_request?.trouble?.kind === "signed_out" ? "Needs you" : "Waiting";
  const group = GROUP_OF[drawnStatus(run)];
  if (group !== "Needs you" || !isQuestion(run) || run.approvals[0]?.kind === "trust") return group;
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
