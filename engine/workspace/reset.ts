import type { NewEvent } from "../contract/events.ts";
import { commitTree, setRef } from "../git/commit.ts";
import { changedEntries, changedPaths } from "../git/diff.ts";
import { NO_HOOKS } from "../git/git.ts";
import { stage, treeOfWorktree } from "../git/stage.ts";
import type { WorktreeStatus } from "../git/status.ts";
import { alignSubmodules } from "../git/submodules.ts";
import { quitUnfinished } from "../git/unfinished.ts";
import { clearTheWay } from "./keep-files.ts";
import { keptRefOf } from "./refs.ts";
import type { Workspace } from "./workspace.ts";

/** Makes the worktree's files and its branch those of a commit. Put its edits under a ref first: the rest is kept here. */
export async function resetWorktree(workspace: Workspace, status: WorktreeStatus, commit: string): Promise<void> {
  const { journal, worktree } = workspace;
  // A reset removes only the new files that are staged.
  const { tree } = await stage(worktree, status, journal.run.base_commit ?? "");
  await clearTheWay(workspace, await changedEntries(worktree.git, tree, commit), true);
  await quitUnfinished(worktree);
  await worktree.attach();
  await worktree.git.run([...NO_HOOKS, "reset", "--hard", "--quiet", "--no-recurse-submodules", commit]);
  await alignSubmodules(worktree.git, worktree.project);
}

/** Takes the worktree back to the run's head. What differed is first put under a ref, which `announce` is to name. */
export async function setEditsAside(
  workspace: Workspace,
  status: WorktreeStatus,
  announce: (kept: { ref: string; commit: string; files: string[] }) => NewEvent,
): Promise<void> {
  const { journal, git, worktree } = workspace;
  const { head, base_commit, seq } = journal.run;
  if (!head || !base_commit || (status.changed.length === 0 && status.head === head)) return;
  const tree = await treeOfWorktree(worktree, status, base_commit);
  const commit = await commitTree(git, tree, [status.head ?? head], "Edits that were set aside");
  const ref = keptRefOf(journal.run, `aside-${seq}`);
  await setRef(git, ref, commit);
  await journal.write(announce({ ref, commit, files: await changedPaths(git, head, commit) }));
  await resetWorktree(workspace, status, head);
}
