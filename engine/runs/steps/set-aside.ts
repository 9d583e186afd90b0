import { commitTree, resetTo, setRef, treeOfWorktree } from "../../git/commit.ts";
import { changedFiles } from "../../git/diff.ts";
import type { WorktreeStatus } from "../../git/status.ts";
import type { HeldRun } from "../held-run.ts";
import { KEPT_REFS } from "./clean-up.ts";

/** Takes the worktree back to the run's head. What differed is first put under a ref, so it is not lost. */
export async function setEditsAside(
  { journal, git, worktree }: HeldRun,
  status: WorktreeStatus,
  head: string,
): Promise<void> {
  if (status.changed.length === 0 && status.head === head) return;
  const tree = await treeOfWorktree(worktree, status);
  const commit = await commitTree(git, tree, [status.head ?? head], "Edits made in a phase that only reads");
  const files = (await changedFiles(git, head, commit)).map(({ path }) => path);
  const { id, uuid, seq } = journal.run;
  const ref = `${KEPT_REFS}${id}-${uuid}-aside-${seq}`;
  await setRef(git, ref, commit);
  await journal.write({ type: "edits_set_aside", ref, commit, files });
  await resetTo(worktree, status, head);
}
