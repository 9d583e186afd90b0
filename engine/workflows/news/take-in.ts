import { checkout } from "../../contract/parts/checkout.ts";
import { baseRefOf, currentStatus, published } from "../../contract/parts/published.ts";
import { enterPhase, notices } from "../../contract/transitions.ts";
import { changedPaths } from "../../git/diff.ts";
import { baseCommitOf } from "../../git/merge.ts";
import { isAncestor, mergeBaseOf } from "../../git/repository.ts";
import { alignSubmodules } from "../../git/submodules.ts";
import { forgetMerge, mergePushed } from "../../workspace/base-merge.ts";
import { changesOf, commitWorktree } from "../../workspace/checkpoint.ts";
import { whileChanging } from "../../workspace/mend.ts";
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
  const hasIt = (): Promise<boolean> => isAncestor(git, incoming, journal.run.head ?? "");
  if (!(await hasIt())) await whileChanging(workspace, false, () => merge(workspace, range));
  if (!(await hasIt())) return;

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

export async function mergeConflictingBase(workspace: Workspace): Promise<void> {
  const { journal, git } = workspace;
  const tip = currentStatus(journal.run)?.conflicts_with ?? "";
  const known = journal.run.base_commit ?? "";
  journal.append(...enterPhase(journal.run, "merge"));
  // Commits of the user's own base that went along with the change are part of the pull request, and stay in it.
  await catchUp(workspace, (await mergeBaseOf(git, known, tip)) ?? known, tip);
}
