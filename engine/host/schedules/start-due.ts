import { existsSync } from "node:fs";
import { join } from "node:path";
import { VibeError } from "../../contract/errors.ts";
import { groupOf } from "../../contract/groups.ts";
import { withCommand } from "../../contract/remedies.ts";
import type { Occurrence } from "../../contract/schedules.ts";
import { listRuns } from "../../runs/feed.ts";
import type { RunManager } from "../../runs/run-manager.ts";
import { tryClaim } from "../../store/claim.ts";
import { scheduleFolders, type Definition, type Progress, type ScheduleFolder } from "../../store/schedules.ts";
import type { Project } from "../../tasks/project.ts";
import { nextTime } from "./cron.ts";

/** A clock that goes back by less only makes a schedule wait. By more, it was wrong, and so is the next time. */
const CORRECTION_MS = 3 * 60 * 60_000;

/** The schedules that have a time to come. A project that has been moved or deleted has none. */
export function pendingSchedules(project: Project): { folder: ScheduleFolder; dueAt: number }[] {
  const pending = scheduleFolders(project).flatMap((folder) => {
    const schedule = folder.read();
    if (!schedule?.next_at) return [];
    return [{ folder, dueAt: isAheadOfClock(schedule) ? 0 : Date.parse(schedule.next_at) }];
  });
  return pending.length > 0 && existsSync(join(project.root, ".git")) ? pending : [];
}

function isAheadOfClock({ corrected_at, last, created_at }: Definition & Progress): boolean {
  return Date.parse(corrected_at ?? last?.at ?? created_at) > Date.now() + CORRECTION_MS;
}

/** Acts on each schedule whose time has come. Any number of hosts may call it, and be killed in it. */
export async function startDueSchedules(runs: RunManager): Promise<void> {
  for (const { folder, dueAt } of pendingSchedules(runs.project)) {
    // One that can't write its files must not hold up the others. It stays due, and is shown so.
    if (dueAt <= Date.now()) await attend(runs, folder).catch(() => {});
  }
}

async function attend(runs: RunManager, folder: ScheduleFolder): Promise<void> {
  const claim = tryClaim(folder.claims);
  if (!claim) return;
  try {
    const schedule = folder.read();
    const due = schedule?.next_at;
    if (!due) return;
    const now = new Date();
    const next_at = await nextTime(schedule.cron, schedule.time_zone, now.getTime()).catch(() => undefined);
    if (next_at === undefined) {
      const error = `${folder.file} has a bad cron expression or time zone. Remove the schedule, and add it again.`;
      return folder.record({ last: { at: now.toISOString(), result: "failed", error }, next_at: null });
    }
    if (isAheadOfClock(schedule))
      return folder.record({ last: schedule.last, next_at, corrected_at: now.toISOString() });
    if (Date.parse(due) > Date.now()) return;
    const last = await occur(runs, { id: folder.id, due }, schedule);
    // All the times that were missed up to here are made up for by this one.
    const handled = Math.max(Date.parse(due), Date.parse(last.at));
    folder.record({ last, next_at: await nextTime(schedule.cron, schedule.time_zone, handled) });
  } finally {
    claim.release();
  }
}

/** A run's first event names its schedule and its time, so the logs say whether a host that died had started it. */
async function occur(runs: RunManager, schedule: { id: string; due: string }, task: Definition): Promise<Occurrence> {
  const at = new Date().toISOString();
  const own = (await listRuns(runs)).runs.filter(({ settings }) => settings.schedule?.id === schedule.id);
  const started = own.find(({ settings }) => settings.schedule?.due === schedule.due);
  if (started) return { at: started.created_at, result: "started", run: started.id };
  const open = own.findLast((run) => groupOf(run) !== "Done");
  if (open) return { at, result: "skipped", run: open.id };
  try {
    // No caller of the seam can give `schedule`, so the input's type lacks it.
    const input = { ...task.settings, prompt: task.prompt, schedule, entrants: [{}], draft: false };
    const [run] = await runs.create(input, "schedule");
    return { at, result: "started", run: run?.id };
  } catch (error) {
    // The time is then left to the next host.
    if (runs.closing.aborted) throw error;
    return { at, result: "failed", error: withCommand(VibeError.from(error)) };
  }
}
