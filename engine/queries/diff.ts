import type { Diff, Parsed } from "../contract/operations.ts";
import { isReady } from "../contract/parts/checkout.ts";
import { remoteBranchOf } from "../contract/parts/published.ts";
import { lastEditor } from "../contract/parts/session.ts";
import type { Run } from "../contract/run.ts";
import { gate } from "../contract/stages/gate.ts";
import { changedFiles, changedPaths } from "../git/diff.ts";
import { generatedAmong } from "../git/generated.ts";
import type { Git } from "../git/git.ts";
import { onLaterBase } from "../git/merge.ts";
import { treeOfWorktree } from "../git/stage.ts";
import type { Worktree } from "../git/worktree.ts";
import type { RunManager } from "../runs/run-manager.ts";
import type { RunFolder } from "../store/layout.ts";
import { unpushedOf } from "../workflows/common/unpushed.ts";
import { worktreeOf } from "../workspace/workspace.ts";
import { worktreeStatus } from "../workspace/worktree-status.ts";

/** What a run changes now, with the edits that no checkpoint has yet. */
export async function diffOf(runs: RunManager, { run: ref, since }: Parsed<"diff">): Promise<Diff> {
  const { git } = runs.project;
  const { folder, run } = await runs.find(ref);
  if (!run.base_commit || !run.head) return { from: null, to: null, files: [] };

  const [from, current] = untrustedRange(run) ?? [
    (await startOf(git, run, since)) ?? run.base_commit,
    (await currentFilesOf(runs, folder, run)) ?? run.head,
  ];
  const files = await changedFiles(git, from, current);
  const generated = await generatedAmong(
    git,
    files.map(({ path }) => path),
  );
  return {
    from,
    to: current,
    files: files.map((file) => (generated.has(file.path) ? { ...file, generated: true } : file)),
  };
}

/** While a stranger's new commits wait for a person's yes, they are what there is to see. */
function untrustedRange(run: Run): [string, string] | undefined {
  const commit = run.approvals.find(({ kind }) => kind === "trust")?.commit;
  const tip = remoteBranchOf(run)?.tip;
  return commit && tip && commit !== tip ? [tip, commit] : undefined;
}

/** What the base has done since a review or a push is no news, and whatever undoes that is. Undefined if there was none. */
async function startOf(git: Git, run: Run, since: Parsed<"diff">["since"]): Promise<string | undefined> {
  if (since === "push") return (await unpushedOf(git, run))?.from;
  const { reviewed_commit: reviewed, base_commit: base } = run;
  const { reviewed_base: reviewedBase } = gate.stateOf(run);
  return since === "review" && reviewed && reviewedBase && base
    ? onLaterBase(git, [reviewedBase, reviewed], base)
    : undefined;
}

/** The run's files that can land, as a tree or a commit. Null for a run that hasn't started. */
export async function currentFilesOf(runs: RunManager, folder: RunFolder, run: Run): Promise<string | null> {
  const { base_commit: base, head } = run;
  const worktree = liveWorktreeOf(runs, folder, run);
  // While the base is being merged in, the worktree's files are not the run's change.
  if (!base || !worktree || worktree.hasAdminFile("MERGE_HEAD")) return head;
  return (
    worktreeStatus({ journal: { folder, run }, worktree })
      .then((status) => treeOfWorktree(worktree, status, base))
      // Where no checkpoint could be made now, the last one is still worth seeing.
      .catch(() => head)
  );
}

/** Undefined while the worktree is being made or removed. */
export function liveWorktreeOf(runs: RunManager, folder: RunFolder, run: Run): Worktree | undefined {
  const worktree = worktreeOf(runs.project, folder, run);
  return isReady(run) && !run.merged_commit && !run.kept_ref && worktree.isWhole ? worktree : undefined;
}

/** The files that differ from the last checkpoint, unless that may be the agent's doing. */
export async function editedByHand(runs: RunManager, ref: string): Promise<string[]> {
  const { run } = await runs.find(ref);
  if (!run.head || lastEditor(run) === "agent") return [];
  const { to } = await diffOf(runs, { run: ref, since: "base" });
  return changedPaths(runs.project.git, run.head, to ?? run.head);
}
