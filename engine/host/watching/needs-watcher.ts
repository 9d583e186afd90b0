import { mayComeDue } from "../../contract/due.ts";
import { whyOnlyShown } from "../../contract/later.ts";
import type { Run } from "../../contract/run.ts";
import { nextAskAt } from "../../contract/waking.ts";

/** Whether a run, or for a subtask the whole, can go on without a person if a host watches for that. */
export function needsWatcher(run: Run): boolean {
  return run.parent !== null || mayComeDue(run) || (isAskedAbout(run) && !isSignedOut(run));
}

/** Whether a host that watches would ask the run's forge. */
export function isAskedAbout(run: Run): boolean {
  return run.pull_request !== null && !whyOnlyShown(run) && nextAskAt(run, undefined) !== undefined;
}

export function isSignedOut({ pull_request }: Run): boolean {
  return pull_request?.trouble?.kind === "signed_out";
}
