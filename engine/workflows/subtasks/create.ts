import { VibeError } from "../../contract/errors.ts";
import { isReady } from "../../contract/parts/checkout.ts";
import { order } from "../../contract/parts/order.ts";
import { inLevels, readPlan } from "../../contract/split-plan.ts";
import { documentText } from "../../store/attachments.ts";
import { loadRuns } from "../../store/other-runs.ts";
import { giveUpFolder } from "../../workspace/clean-up.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Splitter } from "../work.ts";

/** A subtask's own log names its parent, so one that was made just before a kill is found and not made again. */
export async function createSubtasks(splitter: Splitter, workspace: Workspace, signal: AbortSignal): Promise<void> {
  const { journal } = workspace;
  const plan = readPlan(documentText(journal.folder, journal.run.documents.plan));
  if ("problem" in plan) throw new VibeError("damaged", plan.problem);
  if (isReady(journal.run)) {
    await giveUpFolder(workspace);
    await journal.write({ type: "worktree_removed" });
  }
  const later = await loadRuns(journal.folder.store, (id) => Number.parseInt(id) > journal.run.task);
  const made = [...later.values()].filter(({ parent }) => parent === journal.run.id);
  const runOf = (id: string): string | undefined => journal.run.subtasks.find((known) => known.id === id)?.run;
  for (const planned of inLevels(plan.subtasks).flat()) {
    const { id, title } = planned;
    if (runOf(id)) continue;
    signal.throwIfAborted();
    const after = planned.after.flatMap((other) => runOf(other) ?? []);
    const subtask =
      made.find((run) => order.stateOf(run).subtask === id)?.id ?? (await splitter.create(journal.run, planned, after));
    await journal.write({ type: "subtask_created", id, subtask, title, after });
  }
  await journal.write({ type: "subtasks_started" });
}
