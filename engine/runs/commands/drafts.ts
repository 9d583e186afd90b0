import { requireAllowed } from "../../contract/decide.ts";
import { VibeError } from "../../contract/errors.ts";
import type { Parsed } from "../../contract/operations.ts";
import { LOCAL, runnerOf } from "../../contract/runners.ts";
import { notices } from "../../contract/transitions.ts";
import { saveImages } from "../../store/attachments.ts";
import { noticesAtStart, requireStartable, settingsFor, titleOf, withMergeGate } from "../../tasks/settings.ts";
import { withTopic, type Task } from "../../tasks/topic.ts";
import type { OwnerContext } from "./context.ts";

export async function edit(
  { project, workspace: { journal }, log }: OwnerContext,
  { run: id, seq, prompt: typed, images, ...given }: Parsed<"edit">,
): Promise<void> {
  requireAllowed(journal.run, "edit");
  if (seq !== undefined && seq !== journal.run.seq) {
    throw new VibeError(
      "wrong_state",
      `Draft ${id} has changed since you read it, so nothing was saved. Look at it again.`,
    );
  }
  const before = journal.run.settings;
  const task: Task = { prompt: typed, overrides: given };
  const isSameTopic = given.issue === before.issue && given.pr === before.pr && typed.trim() !== "";
  const { prompt, overrides, title: topic } = isSameTopic ? task : await withTopic(project, task);
  // Work that was kept off this machine doesn't come onto it unasked.
  const kept = { from: before.from, runner: overrides.runner ?? before.runner };
  const { settings, warnings } = await settingsFor(project, { ...overrides, ...kept }, true);
  // So no runs can wait for each other.
  const later = [...(settings.after ?? []), settings.stacked_on ?? ""].find(
    (other) => Number.parseInt(other) >= journal.run.task,
  );
  if (later)
    throw new VibeError(
      "invalid_input",
      `A run can wait only for earlier tasks, and ${later} is not before ${journal.run.id}.`,
    );
  if (overrides.folder === undefined) settings.folder = journal.run.settings.folder;
  if (project.store.runs(journal.run.task).length > 1) settings.gates = withMergeGate(settings.gates);
  // Only a new base has anything to add to what was said when the draft was made.
  const news = (overrides.base ?? settings.base) === journal.run.base ? [] : warnings;
  // Cutting a title could cut a key in two, after which it would not be masked.
  const title = prompt === journal.run.prompt ? journal.run.title : titleOf(journal.secrets.mask(topic ?? prompt));
  await log(
    { type: "draft_edited", title, prompt, images: saveImages(journal.folder, images), settings },
    ...notices(news),
  );
}

export async function start({ project, workspace, log }: OwnerContext): Promise<void> {
  const { run } = workspace.journal;
  requireAllowed(run, "start");
  // An owner opens its workspace once, and lets go of a draft after each edit.
  if (workspace.venue.isLocal !== (runnerOf(run.settings) === LOCAL))
    throw new VibeError("wrong_state", `Draft ${run.id} was given another runner just now. Start it again.`);
  await requireStartable(project, run.settings);
  await log({ type: "run_queued" }, ...notices(await noticesAtStart(project, run.settings)));
}
