import type { Diff, Parsed } from "../contract/operations.ts";
import { treeOfWorktree } from "../git/commit.ts";
import { changedFiles } from "../git/diff.ts";
import { statusOf } from "../git/status.ts";
import { worktreeOf } from "./held-run.ts";
import type { Runs } from "./runs.ts";

/** What a run changes now, with the edits that no checkpoint has yet. */
export async function diffOf(runs: Runs, { run: ref, since }: Parsed<"diff">): Promise<Diff> {
  const { git } = runs.project;
  const { folder, run } = await runs.find(ref);
  const { base_commit: base, head, reviewed_commit: reviewed } = run;
  if (!base || !head) return { from: null, to: null, files: [] };

  const worktree = worktreeOf(runs.project, folder, run.uuid);
  const currentFiles = async (): Promise<string> => {
    const status = await statusOf(worktree.git, run.progress.copied);
    return status.changed.length > 0 ? treeOfWorktree(worktree, status) : (status.head ?? head);
  };
  // While the base is being merged in or the worktree removed, its files are not the run's change.
  const isSteady = (): boolean => worktree.isWhole && !worktree.hasAdminFile("MERGE_HEAD");
  const isLive = run.progress.ready && !run.merged_commit && !run.kept_ref && isSteady();
  const current = isLive
    ? await currentFiles().catch((error: unknown) => (isSteady() ? Promise.reject(error) : head))
    : head;

  const files = await changedFiles(git, base, current);
  if (since === "base" || !reviewed) return { from: base, to: current, files };
  // Leave out what only the base has changed since the review.
  const reviewedBase = (await git.text(["merge-base", reviewed, base], { expect: [0, 1] })) || base;
  const own = new Set([...files, ...(await changedFiles(git, reviewedBase, reviewed))].map(({ path }) => path));
  return {
    from: reviewed,
    to: current,
    files: (await changedFiles(git, reviewed, current)).filter(({ path }) => own.has(path)),
  };
}
