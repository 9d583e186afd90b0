import { remoteBranchOf } from "../../contract/parts/published.ts";
import type { Run } from "../../contract/run.ts";
import { approvedAt, gate } from "../../contract/stages/gate.ts";
import { merge } from "../../contract/stages/merge.ts";
import { pullRequest } from "../../contract/stages/pull-request.ts";
import type { Journal } from "../../store/journal.ts";
import { loadRun } from "../../store/snapshot.ts";

/** The runs of a race are alternatives, so an approval doesn't outlast another's landing. True if that voided it. */
export async function cautionOnRivals(journal: Journal): Promise<boolean> {
  if (remoteBranchOf(journal.run)) return false;
  const { id, task } = journal.run;
  const approved = approvedAt(journal.run);
  const { cautions } = gate.stateOf(journal.run);
  let isVoid = false;
  for (const folder of journal.folder.store.runs(task).filter((other) => other.id !== id)) {
    // One that can't be read has trouble of its own.
    const rival = await loadRun(folder).catch(() => undefined);
    const won = rival && wonAt(rival);
    if (!won || (approved && approved > won)) continue;
    const text = `${folder.id} has already won this race. This would be a second answer to the same task.`;
    if (approved || !cautions.includes(text)) journal.append({ type: "caution_raised", text });
    isVoid = true;
  }
  return isVoid;
}

/** When a run was last seen to land, or begin to, or to become a pull request. Null if it hasn't, or was undone. */
function wonAt(run: Run): string | null {
  if (run.revert_commit) return null;
  const { landing } = merge.stateOf(run);
  return landing.is === "to_come" ? pullRequest.stateOf(run).opened_at : landing.at;
}
