import { conflicts } from "../contract/parts/conflicts.ts";
import { commitTree } from "../git/commit.ts";
import { treeOfWorktree } from "../git/stage.ts";
import type { WorktreeStatus } from "../git/status.ts";
import { wholeList } from "../store/attachments.ts";
import { pendingMerge } from "./base-merge.ts";
import { pin } from "./refs.ts";
import type { Workspace } from "./workspace.ts";

/** Logs the conflicts that git has left in the worktree, with the files as it left them, unless the log has them. */
export async function noteConflicts(workspace: Workspace, status: WorktreeStatus): Promise<void> {
  const { journal, git, worktree } = workspace;
  const { head, base_commit } = journal.run;
  const files = [...status.unmerged.keys()];
  const merge = pendingMerge(worktree);
  const own = !merge || !worktree.mergeHeads.includes(merge.theirs);
  const known = new Set(
    conflicts
      .stateOf(journal.run)
      .past.flatMap((past) => (past.commit && past.head === head ? wholeList(journal.folder, past) : [])),
  );
  if (files.every((file) => known.has(file))) return;
  const tree = await treeOfWorktree(worktree, status, own ? (base_commit ?? "") : merge.tip);
  const commit = await commitTree(git, tree, [head ?? ""], "The conflicts, as git left them");
  await pin(workspace, commit, "conflict");
  const cause = own ? { own } : merge.pushed && { own: true, pushed: true };
  await journal.write({ type: "conflicts_found", files, commit, ...cause });
}
