import { loadRun } from "../../store/snapshot.ts";
import type { HeldRun } from "../../workspace/workspace.ts";

/** The runs of a race are alternatives, so an approval doesn't outlast another's landing. True if that voided it. */
export async function cautionOnRivals({ project, journal }: HeldRun): Promise<boolean> {
  const { id, task, head, progress } = journal.run;
  const approvedAt = progress.approved === head ? progress.approved_at : null;
  let isVoid = false;
  for (const folder of project.store.runs(task).filter((other) => other.id !== id)) {
    // One that can't be read has trouble of its own.
    const rival = await loadRun(folder).catch(() => undefined);
    if (!rival || rival.revert_commit || !(rival.merged_commit ?? rival.progress.landing ?? rival.pull_request))
      continue;
    if (approvedAt && approvedAt > (rival.progress.delivered_at ?? "")) continue;
    const text = `${rival.id} has already won this race. This would be a second answer to the same task.`;
    if (approvedAt || !progress.cautions.includes(text)) journal.append({ type: "caution_raised", text });
    isVoid = true;
  }
  return isVoid;
}
