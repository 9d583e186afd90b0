import { commitTree, setRef, treeOfWorktree } from "../../git/commit.ts";
import { commitOfRef, tipOf } from "../../git/repository.ts";
import { statusOf } from "../../git/status.ts";
import type { HeldRun } from "../held-run.ts";

/** Puts all that the run's branch and worktree hold now under a ref, on top of whatever the ref held. */
export async function keepUnder({ journal, git, worktree }: HeldRun, ref: string): Promise<void> {
  const { head, progress } = journal.run;
  const status = worktree.isWhole ? await statusOf(worktree.git, progress.copied) : undefined;
  const known = [await commitOfRef(git, ref), head, await tipOf(git, worktree.branch), status?.head];
  const parents = [...new Set(known.flatMap((commit) => commit ?? []))];
  const [first] = parents;
  if (!first) return;
  if (parents.length === 1 && !status?.changed.length) return setRef(git, ref, first);
  const tree = status ? await treeOfWorktree(worktree, status) : `${first}^{tree}`;
  await setRef(git, ref, await commitTree(git, tree, parents, "Edits left in the worktree"));
}
