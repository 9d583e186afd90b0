// What the user's `notify` command is told, and when.
import { groupOf } from "./groups.ts";
import { draftsOf } from "./parts/discussion.ts";
import { waitsOnForge, type Run } from "./run.ts";

export type NotifyEvent = "needs_you" | "ended";

/** The JSON on the command's stdin. */
export interface Notification {
  event: NotifyEvent;
  /** One line that is fit to show. It can hold an agent's text. */
  text: string;
  project: { name: string; root: string };
  /** Opens the run on a paired device. Null unless a server has the project at a public address. */
  link: string | null;
  run: Run;
}

/** What a change of a run is worth telling the user, if anything. */
export function notifyEventOf(before: Run, after: Run): NotifyEvent | undefined {
  if (groupOf(after) === "Done") {
    // A scheduled run that changed nothing ends quietly.
    if (after.outcome === "unchanged") return undefined;
    // A subtask's end is only a step of its parent's work.
    return after.parent || ["Done", "Drafts"].includes(groupOf(before)) ? undefined : "ended";
  }
  const known = needsOf(before);
  return needsOf(after).some((need) => !known.includes(need)) ? "needs_you" : undefined;
}

/** A name for each thing that the run needs a person for, which stays the same while the need lasts. */
function needsOf(run: Run): string[] {
  if (groupOf(run) !== "Needs you") return [];
  if (run.approvals.length > 0) return run.approvals.map(({ id }) => id);
  if (!waitsOnForge(run)) return [`${run.status}/${run.reason_code}`];
  const replies = draftsOf(run).map(({ comment }) => `reply/${comment}`);
  return run.pull_request?.trouble?.kind === "signed_out" ? [...replies, "signed_out"] : replies;
}
