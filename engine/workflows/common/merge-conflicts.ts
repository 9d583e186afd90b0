import { conflicts } from "../../contract/parts/conflicts.ts";
import { filesWithMarkers } from "../../git/markers.ts";
import type { WorktreeStatus } from "../../git/status.ts";
import { noteConflicts } from "../../workspace/conflicts.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { askToResolve } from "./fix.ts";

/** What each side did, by the two letters of `git status`. The run's side is first. */
const UNMARKED: Record<string, string> = {
  UD: "you changed it, and the other side deleted it",
  DU: "you deleted it, and the other side changed it",
  UU: "both sides changed it, and git can't merge such a file",
  AA: "both sides added it, and git can't merge such a file",
};

/** Hands the conflicts of a merge that has just been made to the agent. */
export async function handOverMerge(workspace: Workspace, status: WorktreeStatus): Promise<void> {
  const { journal, git } = workspace;
  await noteConflicts(workspace, status);
  const files = [...status.unmerged.keys()];
  const marked = new Set(await filesWithMarkers(git, conflicts.stateOf(journal.run).past.at(-1)?.commit ?? "", files));
  const lines = [...status.unmerged].map(([file, sides]) =>
    marked.has(file) ? file : `${file} (no markers: ${UNMARKED[sides] ?? "the sides disagree on where it belongs"})`,
  );
  return askToResolve(workspace, files, lines);
}
