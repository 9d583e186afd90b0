import { checkout } from "../../contract/parts/checkout.ts";
import { baseRefOf, currentStatus, published } from "../../contract/parts/published.ts";
import { enterPhase, notices } from "../../contract/transitions.ts";
import { commitTree, setRef } from "../../git/commit.ts";
import { changedPaths } from "../../git/diff.ts";
import { baseCommitOf, hasStandIn } from "../../git/merge.ts";
import { isAncestor, mergeBaseOf } from "../../git/repository.ts";
import { alignSubmodules } from "../../git/submodules.ts";
import { forgetMerge, mergePushed } from "../../workspace/base-merge.ts";
import { changesOf, commitWorktree } from "../../workspace/checkpoint.ts";
import { whileChanging } from "../../workspace/mend.ts";
import { pin } from "../../workspace/refs.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { catchUp } from "../common/catch-up.ts";
import { handOverMerge } from "../common/merge-conflicts.ts";

/** Merges what others pushed into the run. It counts as taken in only once it is among the run's own commits. */
export async function takeIn(workspace: Workspace): Promise<void> {
  const { journal, git } = workspace;
  const { branch, incoming } = published.stateOf(journal.run);
  if (!branch || !incoming) return;
  const range: [string, string] = [branch.tip, incoming];
  journal.append(...enterPhase(journal.run, "merge"));
  const isRewind = await isAncestor(git, incoming, branch.tip);
  const hasIt = (): Promise<boolean> =>
    isRewind ? hasStandIn(git, journal.run.head ?? "", range) : isAncestor(git, incoming, journal.run.head ?? "");
  if (!(await hasIt())) await whileChanging(workspace, false, () => merge(workspace, range));
  if (!(await hasIt())) return;
  if (!(await isAncestor(git, ...range))) await forgetDropped(workspace, range);

  const { head, base_commit } = journal.run;
  const log = ["log", "--no-show-signature", "--format=%aN", incoming, "--not", branch.tip, base_commit ?? "", "--"];
  const [authors, differing] = await Promise.all([git.lines(log), changedPaths(git, incoming, head ?? "")]);
  const isSame = differing.length === 0 && (await isAncestor(git, base_commit ?? "", incoming));
  await journal.write({
    type: "commits_taken_in",
    commit: incoming,
    authors: [...new Set(authors)].slice(0, 10),
    head: (isSame && head) || undefined,
  });
}

async function merge(workspace: Workspace, range: [string, string]): Promise<void> {
  const { journal, git, worktree } = workspace;
  const { run } = journal;
  const before = run.head ?? "";
  // They may have merged a later base, or rebased onto it.
  const base_commit = await baseCommitOf(git, baseRefOf(run), [before, range[1]], checkout.stateOf(run).bases);
  const status = await mergePushed(workspace, range, base_commit);
  journal.append(...notices(await alignSubmodules(worktree.git, worktree.project)));
  if (status.unmerged.size > 0) return handOverMerge(workspace, status);

  const commit = await commitWorktree(workspace, status, base_commit, "Merge what was pushed");
  const [files, changes] = await Promise.all([
    changedPaths(git, before, commit),
    changesOf(workspace, base_commit, commit),
  ]);
  await journal.write({ type: "committed", commit, base_commit, changes, files, cause: "branch" });
  forgetMerge(worktree);
}

/**
 * The merge has taken what a force push dropped out of the files. Left in the run's history, those commits would count as
 * had if they came back, and a base among them would make the run seem to undo it.
 */
async function forgetDropped(workspace: Workspace, [tip, incoming]: [string, string]): Promise<void> {
  const { journal, git, worktree } = workspace;
  const base = journal.run.base_commit ?? "";
  const [had, has] = await Promise.all([mergeBaseOf(git, base, tip), mergeBaseOf(git, base, incoming)]);
  const base_commit = had && has && !(await isAncestor(git, had, has)) ? has : base;
  const parents = base_commit === has ? [incoming] : [incoming, base_commit];
  const commit = await commitTree(git, journal.run.head ?? "", parents, "The run's change, after a force push");
  await pin(workspace, commit);
  await setRef(git, `refs/heads/${worktree.branch}`, commit);
  const changes = await changesOf(workspace, base_commit, commit);
  journal.append({ type: "committed", commit, base_commit, changes, files: [], cause: "branch" });
}

export async function mergeConflictingBase(workspace: Workspace): Promise<void> {
  const { journal, git } = workspace;
  const tip = currentStatus(journal.run)?.conflicts_with ?? "";
  const known = journal.run.base_commit ?? "";
  journal.append(...enterPhase(journal.run, "merge"));
  // Commits of the user's own base that went along with the change are part of the pull request, and stay in it.
  await catchUp(workspace, (await mergeBaseOf(git, known, tip)) ?? known, tip);
}
