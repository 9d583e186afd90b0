import { requireAllowed } from "../../contract/decide.ts";
import { VibeError } from "../../contract/errors.ts";
import type { Parsed } from "../../contract/operations.ts";
import { notices } from "../../contract/transitions.ts";
import { saveImages } from "../../store/attachments.ts";
import { noticesAtStart, requireStartable, settingsFor, titleOf, withMergeGate } from "../../tasks/settings.ts";
import type { OwnerContext } from "./context.ts";

export async function edit(
  { project, workspace: { journal }, log }: OwnerContext,
  { run: id, seq, prompt, images, ...overrides }: Parsed<"edit">,
): Promise<void> {
  requireAllowed(journal.run, "edit");
  if (seq !== undefined && seq !== journal.run.seq) {
    throw new VibeError(
      "wrong_state",
      `Draft ${id} has changed since you read it, so nothing was saved. Look at it again.`,
    );
  }
  const { settings, warnings } = await settingsFor(project, { ...overrides, from: journal.run.settings.from }, true);
  if (overrides.folder === undefined) settings.folder = journal.run.settings.folder;
  if (project.store.runs(journal.run.task).length > 1) settings.gates = withMergeGate(settings.gates);
  // Only a new base has anything to add to what was said when the draft was made.
  const news = (overrides.base ?? settings.base) === journal.run.base ? [] : warnings;
  // Cutting a title could cut a key in two, after which it would not be masked.
  const title = titleOf(journal.secrets.mask(prompt));
  await log(
    { type: "draft_edited", title, prompt, images: saveImages(journal.folder, images), settings },
    ...notices(news),
  );
}

export async function start({ project, workspace, log }: OwnerContext): Promise<void> {
  const { run } = workspace.journal;
  requireAllowed(run, "start");
  await requireStartable(project, run.settings);
  await log({ type: "run_queued" }, ...notices(await noticesAtStart(project, run.settings)));
}
