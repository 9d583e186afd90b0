import { VibeError } from "../../contract/errors.ts";
import { brought } from "../../contract/parts/brought.ts";
import { listNames } from "../../contract/wording.ts";
import { commitTree } from "../../git/commit.ts";
import { changedPaths } from "../../git/diff.ts";
import { Git } from "../../git/git.ts";
import { replay } from "../../git/merge.ts";
import { PathSet } from "../../git/path-set.ts";
import { hasCommit } from "../../git/repository.ts";
import { statusOf } from "../../git/status.ts";
import { checkoutOf } from "../../git/worktree.ts";
import { keptRefOf } from "../../workspace/refs.ts";
import type { Workspace } from "../../workspace/workspace.ts";

/**
 * The commit that undoes a run, with the user's own edits that its landing replaced. Undefined if there were none. It
 * refuses if they can't be given back.
 */
export async function withEditsBack({ journal: { run }, git }: Workspace, revert: string): Promise<string | undefined> {
  const { replaced } = brought.stateOf(run);
  if (!replaced) return undefined;
  const refusal = (why: string): VibeError =>
    new VibeError(
      "wrong_state",
      `Run ${run.id} landed with your uncommitted edits, and undo can't give them back: ${why} Nothing was changed. They are at ${keptRefOf(run, "replaced")}.`,
    );
  const folder = await checkoutOf(git, run.base);
  if (!folder) throw refusal(`${run.base} is not checked out. Switch to it, then try again.`);
  const merge = (await hasCommit(git, replaced)) && (await replay(git, [`${replaced}^`, replaced], revert));
  if (!merge) throw refusal(`git no longer has them. Use "git revert" instead.`);
  if (merge.conflicts.length > 0)
    throw refusal(`later commits conflict with them in ${listNames(merge.conflicts)}. Use "git revert" instead.`);
  const written = new PathSet(await changedPaths(git, revert, merge.tree));
  const edited = (await statusOf(new Git(folder, git.env), new PathSet([]))).changed.filter((path) =>
    written.collidesWith(path),
  );
  if (edited.length > 0)
    throw refusal(`you have newer edits to ${listNames(edited)}. Commit, stash or move them, then try again.`);
  return commitTree(git, merge.tree, [revert], "Your uncommitted edits");
}
