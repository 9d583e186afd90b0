// The refs that keep a run's commits from git's garbage collection, whatever is done to its branch.
import type { Run } from "../contract/run.ts";
import { commitTree, deleteRefs, removeRefLocks, setRef } from "../git/commit.ts";
import { commitsMadeIn, unreachableFrom } from "../git/reflog.ts";
import { commitOfRef, listRefs, tipOf } from "../git/repository.ts";
import { treeOfWorktree } from "../git/stage.ts";
import type { Workspace } from "./workspace.ts";
import { worktreeStatus } from "./worktree-status.ts";

export const KEPT_REFS = "refs/vibe/";

/** @param suffix Tells the run's other refs from the one that keeps its last state. */
export function keptRefOf({ id, uuid }: Run, suffix?: string): string {
  return `${KEPT_REFS}${id}-${uuid}${suffix ? `-${suffix}` : ""}`;
}

function pinsOf({ uuid }: Run): string {
  return `${KEPT_REFS}checkpoints/${uuid}/`;
}

/**
 * Holds a commit for as long as the run is open. Call it before an event names the commit.
 *
 * @param label For a commit that is nobody's work, and can then go.
 */
export function pin({ journal, git }: Workspace, commit: string, label?: string): Promise<void> {
  removeRefLocks(git, pinsOf(journal.run));
  return setRef(git, pinsOf(journal.run) + (label ? `${label}-${commit}` : commit), commit);
}

/** Puts all that the run's branch and worktree hold now under a ref, on top of whatever the ref held. */
export async function keepUnder(workspace: Workspace, ref: string): Promise<void> {
  const { journal, git, worktree } = workspace;
  const { head, base_commit } = journal.run;
  const status = worktree.isWhole ? await worktreeStatus(workspace) : undefined;
  const files = status?.changed.length ? await treeOfWorktree(worktree, status, base_commit ?? "") : undefined;
  const known = [head, await tipOf(git, worktree.branch), status?.head, await commitOfRef(git, ref)];
  await setRef(git, ref, await commitOf(workspace, files, known));
}

/**
 * One commit that leads to all of these.
 *
 * @param files A tree, if it is not to be the first commit's.
 */
export async function commitOf(
  { git }: Workspace,
  files: string | undefined,
  commits: (string | null | undefined)[],
): Promise<string> {
  const parents = [...new Set(commits.flatMap((commit) => commit ?? []))];
  const [first = ""] = parents;
  if (parents.length === 1 && (files ?? first) === first) return first;
  return commitTree(git, files ?? first, parents, "Work left in the worktree");
}

/**
 * Puts the commits that were amended, reset or rebased away under one ref, and names it.
 *
 * @param others Commits to keep too, unless the run's refs lead to them.
 */
export async function keepAbandoned(workspace: Workspace, others: string[]): Promise<void> {
  const { journal, git, worktree } = workspace;
  const { run } = journal;
  const [pins, made] = await Promise.all([
    listRefs(git, pinsOf(run)),
    worktree.adminDir ? commitsMadeIn(worktree.git) : [],
  ]);
  const commits = [
    ...others,
    ...made,
    ...pins.map((ref) => ref.slice(pinsOf(run).length)).filter((name) => !name.includes("-")),
  ];
  const abandoned = await unreachableFrom(git, commits, [`--glob=${keptRefOf(run)}*`, `refs/heads/${run.base}`]);
  if (abandoned.length > 0) {
    const ref = keptRefOf(run, "earlier");
    const commit = await commitOf(workspace, undefined, [...abandoned, await commitOfRef(git, ref)]);
    await journal.write({
      type: "notice",
      message: `Commits that were amended, reset or rebased away are kept at ${ref}.`,
    });
    await setRef(git, ref, commit);
  }
  removeRefLocks(git, pinsOf(run));
  await deleteRefs(git, pins);
}
