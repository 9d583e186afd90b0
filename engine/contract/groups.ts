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

export interface Group {
  name: GroupName;
  runs: Run[];
  /** The subtasks among them that are listed under their parent, which they follow. */
  nested: ReadonlySet<Run>;
}

/**
 * The groups that have runs. The newest task comes first, and in Done the last to end. A subtask is under its parent,
 * unless it needs the user, or works while its parent is stopped.
 *
 * @param isWanted Whether to list a subtask that has ended, has yet to begin, or was stopped with its parent.
 */
export function groupRuns(runs: Iterable<Run>, isWanted: (subtask: Run) => boolean = () => false): Group[] {
  const oldestFirst = [...runs].toSorted(compareRuns);
  const byId = new Map(oldestFirst.map((run) => [run.id, run]));
  const under = new Map<Run, Run[]>();
  const own: Run[] = [];
  for (const run of oldestFirst) {
    const parent = byId.get(run.parent ?? "");
    if (!parent || standsAlone(run, parent)) own.push(run);
    else if (!isQuiet(run, parent) || isWanted(run)) under.set(parent, [...(under.get(parent) ?? []), run]);
  }
  own.reverse();
  const placeOf = (run: Run): GroupName =>
    under.get(run)?.some((subtask) => groupOf(subtask) === "Working") ? "Working" : groupOf(run);
  return GROUP_NAMES.map((name) => {
    const members = own.filter((run) => placeOf(run) === name);
    if (name === "Done")
      members.sort((first, second) =>
        (second.ended_at ?? second.updated_at).localeCompare(first.ended_at ?? first.updated_at),
      );
    return {
      name,
      runs: members.flatMap((run) => [run, ...(under.get(run) ?? [])]),
      nested: new Set(members.flatMap((run) => under.get(run) ?? [])),
    };
  }).filter((group) => group.runs.length > 0);
}

function standsAlone(subtask: Run, parent: Run): boolean {
  const group = groupOf(subtask);
  return group === "Needs you" || (group === "Working" && !["Working", "Waiting"].includes(groupOf(parent)));
}

function isQuiet({ status, reason_code }: Run, parent: Run): boolean {
  return status === "cancelled" ? parent.reason_code !== "subtasks" : status === "done" || reason_code === "after";
}

/** A run's id in a list, with its parent's if that isn't just above it. */
export function listedId({ id, parent }: Run, isNested: boolean): string {
  return parent && !isNested ? `${id}, part of ${parent}` : id;
}
