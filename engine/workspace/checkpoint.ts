import type { EventOf } from "../contract/events.ts";
import { checkout } from "../contract/parts/checkout.ts";
import { baseRefOf } from "../contract/parts/published.ts";
import type { Changes } from "../contract/values.ts";
import { shortCommit } from "../contract/wording.ts";
import { commitIndex } from "../git/commit.ts";
import { changedEntries, changedFiles, totalsOf } from "../git/diff.ts";
import { baseCommitOf, isCleanMerge } from "../git/merge.ts";
import { isAncestor } from "../git/repository.ts";
import { isSameChange } from "../git/same-change.ts";
import { stage } from "../git/stage.ts";
import type { WorktreeStatus } from "../git/status.ts";
import { alignSubmodules, secureCommits } from "../git/submodules.ts";
import { quitUnfinished } from "../git/unfinished.ts";
import { forgetMerge, pendingMerge, undoHalfMerge, type MergeNote } from "./base-merge.ts";
import { noteConflicts } from "./conflicts.ts";
import { mendWorktree, whileChanging } from "./mend.ts";
import { cautionOnUndoneBase, statusOnBranch } from "./on-branch.ts";
import { keptRefOf, pin } from "./refs.ts";
import { setEditsAside } from "./reset.ts";
import type { Workspace } from "./workspace.ts";
import { worktreeStatus } from "./worktree-status.ts";

type Cause = Exclude<EventOf<"committed">["cause"], "branch">;

const SUBJECTS: Record<Cause, string> = {
  agent: "Checkpoint after the agent's turn",
  outside: "Checkpoint of edits made outside a turn",
  checks: "Checkpoint of what the checks changed",
  hook: "Checkpoint of what a commit hook changed",
  terminal: "Checkpoint of edits made in a terminal",
};

/**
 * Commits whatever has changed in the worktree, by anyone's hand and in whatever state git was left, and logs it. True if
 * the run's head moved. After a turn that was only to read, it sets the changes aside instead.
 */
export async function checkpoint(workspace: Workspace, cause: Cause): Promise<boolean> {
  const { journal, worktree } = workspace;
  const { head: before, base_commit: known } = journal.run;
  if (!before || !known) return false;
  await mendWorktree(workspace);
  if (!worktree.isWhole) return false;
  await workspace.venue.fetch();

  await whileChanging(workspace, cause === "agent", async () => {
    let status = await statusOnBranch(workspace, before);
    if (checkout.stateOf(journal.run).read_only)
      return setEditsAside(workspace, status, (kept) => ({ type: "edits_set_aside", ...kept }));
    const merge = pendingMerge(worktree);
    if (merge && (await undoHalfMerge(workspace, status, merge))) status = await worktreeStatus(workspace);
    // Committing erases git's own record of a conflict, so the log must have it first.
    await noteConflicts(workspace, status);
    await quitUnfinished(worktree);
    // What a run stored before may have been committed under other rules, so it is looked at again before it lands.
    const isUnchanged = status.head === before && status.changed.length === 0 && !worktree.hasAdminFile("MERGE_HEAD");
    if (!isUnchanged || cause === "outside") await commitAndLog(workspace, status, cause, merge);
    await alignSubmodules(worktree.git, worktree.project);
    forgetMerge(worktree);
  });
  return journal.run.head !== before;
}

async function commitAndLog(
  workspace: Workspace,
  status: WorktreeStatus,
  cause: Cause,
  merge: MergeNote | undefined,
): Promise<void> {
  const { journal, git } = workspace;
  const [before, known] = [journal.run.head ?? "", journal.run.base_commit ?? ""];
  const base_commit = await baseCommitNow(workspace, status, merge);
  const commit = await commitWorktree(workspace, status, base_commit, SUBJECTS[cause]);
  if (commit === before) return;
  if (base_commit !== merge?.tip) await cautionOnUndoneBase(workspace, base_commit, commit);
  const files = await changedFiles(git, before, commit);
  const changes = base_commit === before ? totalsOf(files) : await changesOf(workspace, base_commit, commit);
  // A host that died while catching up with the base leaves such a merge. It holds nothing new to approve.
  const isCatchUp =
    cause === "outside" &&
    base_commit !== known &&
    (await isCleanMerge(git, commit, before, base_commit)) &&
    (await isSameChange(git, [known, before], [base_commit, commit]));
  const moved = { commit, base_commit, changes };
  await journal.write(
    isCatchUp
      ? { type: "base_merged", ...moved }
      : { type: "committed", ...moved, files: files.map(({ path }) => path), cause },
  );
}

/** Commits all that may land, if that differs from HEAD, and keeps git from ever collecting it. Gives the new HEAD. */
export async function commitWorktree(
  workspace: Workspace,
  status: WorktreeStatus,
  base: string,
  subject: string,
): Promise<string> {
  const { journal, worktree } = workspace;
  const { tree } = await stage(worktree, status, base);
  const isDirty = tree !== status.head || worktree.hasAdminFile("MERGE_HEAD");
  const commit = isDirty ? await commitIndex(worktree.git, subject) : tree;
  if (commit === journal.run.head) return commit;
  await pin(workspace, commit);
  if (worktree.hasSubmodules) await secureSubmodules(workspace, base, commit);
  return commit;
}

export async function changesOf({ git }: Workspace, from: string, to: string): Promise<Changes> {
  return totalsOf(await changedFiles(git, from, to));
}

async function baseCommitNow(
  { journal, git, worktree }: Workspace,
  status: WorktreeStatus,
  merge: MergeNote | undefined,
): Promise<string> {
  const heads = [status.head ?? "", ...worktree.mergeHeads];
  const isMerged = merge && (heads.includes(merge.theirs) || (await isAncestor(git, merge.theirs, status.head ?? "")));
  return baseCommitOf(git, baseRefOf(journal.run), heads, isMerged ? [merge.tip] : checkout.stateOf(journal.run).bases);
}

async function secureSubmodules({ journal, git, worktree }: Workspace, base: string, commit: string): Promise<void> {
  const refOf = (id: string): string => keptRefOf(journal.run, shortCommit(id));
  for (const entry of await changedEntries(git, base, commit)) {
    for (const { path, id } of await secureCommits(worktree, entry, refOf)) {
      const fact = `The submodule ${path} points to ${shortCommit(id)}, which its remote doesn't have.`;
      const message = `${fact} Your ${path} has that commit at ${refOf(id)}. Push it before you push ${journal.run.base}.`;
      journal.append({ type: "notice", message });
    }
  }
}
