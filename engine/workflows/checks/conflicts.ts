// A conflict is resolved when somebody has chosen, and not merely when it has no markers.
import { conflicts, type PastConflict } from "../../contract/parts/conflicts.ts";
import { Pause } from "../../contract/pause.ts";
import { listNames } from "../../contract/wording.ts";
import { changedPaths } from "../../git/diff.ts";
import { changesOutsideMarkers, filesWithMarkers } from "../../git/markers.ts";
import { wholeList } from "../../store/attachments.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { askToResolve } from "../common/fix.ts";

/** Hands files that still have markers back to the agent, and pauses for those that nobody has chosen for. True if it did. */
export async function holdForConflicts(workspace: Workspace): Promise<boolean> {
  const { journal, git } = workspace;
  const { head } = journal.run;
  const { past: history } = conflicts.stateOf(journal.run);
  const files = new Set(history.flatMap((past) => wholeList(journal.folder, past)));
  const sides = [journal.run.base_commit, history[0]?.head].flatMap((commit) => commit ?? []);
  const marked = await filesWithMarkers(git, head ?? "", [...files], sides);
  if (marked.length > 0) {
    await askToResolve(workspace, marked, marked);
    return true;
  }
  for (const past of history.filter(({ shown }) => !shown)) {
    const { untouched } = await outcomeOf(workspace, past);
    if (untouched.length === 0) continue;
    const problem = `One side deleted these files or git can't merge them, and the agent made no choice: ${listNames(untouched)}.`;
    const advice =
      "Tell it which side to take, choose in the worktree, or go on to the merge gate with them as they are.";
    throw new Pause("conflict", `${problem} ${advice}`);
  }
  return false;
}

/** Makes sure that a person sees a resolution which drops the other side's work. */
export async function cautionOnConflicts(workspace: Workspace): Promise<void> {
  const { journal } = workspace;
  for (const past of conflicts.stateOf(journal.run).past) {
    const { untouched, undone } = await outcomeOf(workspace, past);
    const other = past.own ? "the other side" : journal.run.base;
    const caution = (files: string[], text: string): void => {
      if (files.length > 0) journal.append({ type: "caution_raised", text });
    };
    caution(
      untouched,
      `Nobody resolved the conflict with ${other} in ${listNames(untouched)}, so one side's change to it is dropped.`,
    );
    caution(undone, `Resolving the conflicts undid other changes that ${other} made to ${listNames(undone)}.`);
  }
}

async function outcomeOf(
  { journal, git }: Workspace,
  past: PastConflict,
): Promise<{ untouched: string[]; undone: string[] }> {
  const { head, base_commit } = journal.run;
  const wasAborted = !past.own && base_commit === past.base_commit;
  if (!head || !past.head || !past.commit || wasAborted) return { untouched: [], undone: [] };
  const files = new Set(wholeList(journal.folder, past));
  const resolved = new Set(await changedPaths(git, past.commit, head));
  const untouched = [...files].filter((file) => !resolved.has(file));
  if (past.own) return { untouched, undone: [] };

  // These are as they were before the merge, though the merge changed them.
  const differing = new Set(await changedPaths(git, past.head, head));
  const putBack = [...resolved].filter((file) => !differing.has(file));
  const undone = putBack.filter((file) => !files.has(file));
  for (const file of await filesWithMarkers(
    git,
    past.commit,
    putBack.filter((path) => files.has(path)),
  )) {
    if (await changesOutsideMarkers(git, past.head, past.commit, file)) undone.push(file);
  }
  return { untouched, undone };
}
