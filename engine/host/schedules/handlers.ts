import { VibeError } from "../../contract/errors.ts";
import { LIMITS } from "../../contract/limits.ts";
import { describeOccurrence, type Schedule, type scheduleOperations } from "../../contract/schedules.ts";
import { holderOf } from "../../store/claim.ts";
import { rememberProject } from "../../store/known-projects.ts";
import { addSchedule, scheduleFolders, type ScheduleFolder } from "../../store/schedules.ts";
import { Secrets } from "../../system/secrets.ts";
import { secretsOf, type Project } from "../../tasks/project.ts";
import { requireRunnable, settingsFor, titleOf } from "../../tasks/settings.ts";
import type { Handlers } from "../caller.ts";
import { timingOf } from "./cron.ts";

export const scheduleHandlers: Pick<Handlers, keyof typeof scheduleOperations> = {
  schedules: ({ project }) => schedulesOf(project),
  timing: (_caller, { cron, time_zone }) => timingOf(cron, time_zone, Date.now()),

  async addSchedule({ project }, { cron, time_zone, prompt, ...given }) {
    const now = new Date();
    const { next_at, ...timing } = await timingOf(cron, time_zone, now.getTime());
    if (scheduleFolders(project).length >= LIMITS.schedules)
      throw new VibeError("too_large", `A project can have ${LIMITS.schedules} schedules at most. Remove one first.`);
    const { settings } = await settingsFor(project, given, true);
    if (settings.stacked_on)
      throw new VibeError(
        "invalid_input",
        `A schedule outlasts run ${settings.stacked_on}. Name a branch as its base.`,
      );
    await requireRunnable(project, settings);
    project.store.ensure();
    rememberProject(project.dataDir, project.root);
    const folder = addSchedule(project, {
      ...timing,
      prompt: new Secrets(secretsOf(project)).mask(prompt),
      // The base and the folder would otherwise be whatever is checked out at the time, and wherever the host was started.
      settings: { ...given, base: settings.base, folder: settings.folder ?? ".", at_limit: given.at_limit ?? "wait" },
      created_at: now.toISOString(),
      first_at: next_at as string,
    });
    return describe(project, folder);
  },

  removeSchedule({ project }, { id }) {
    const folders = scheduleFolders(project);
    const folder = folders.find((each) => each.id === id);
    if (!folder) {
      const others = folders.length > 0 ? `It has ${folders.map((each) => each.id).join(", ")}.` : "It has none.";
      throw new VibeError("not_found", `There is no schedule ${id} in this project. ${others}`);
    }
    const schedule = describe(project, folder);
    folder.remove();
    return { ...schedule, next_at: null };
  },
};

export function schedulesOf(project: Project): Schedule[] {
  return scheduleFolders(project)
    .map((folder) => ({ folder, added: folder.read()?.created_at ?? "" }))
    .toSorted((first, second) => first.added.localeCompare(second.added))
    .map(({ folder }) => describe(project, folder));
}

function describe({ store }: Project, folder: ScheduleFolder): Schedule {
  const known = { id: folder.id, is_watched: holderOf(store.watcher) !== undefined };
  const stored = folder.read();
  if (!stored) {
    const problem = `${folder.file} is damaged, unreadable or from a newer Vibe. Remove the schedule, and add it again.`;
    const blank = { cron: "", time_zone: "", words: "", next_at: null, prompt: "", settings: {}, last: null };
    return { ...known, ...blank, title: "Unreadable schedule", problem };
  }
  const { created_at: _created, first_at: _first, corrected_at: _corrected, ...shown } = stored;
  const problem = shown.last?.result === "failed" ? describeOccurrence(shown.last, Date.now()) : null;
  return { ...known, title: titleOf(shown.prompt), ...shown, problem };
}
