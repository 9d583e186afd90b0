import type { LaunchPlan } from "../system/supervisor.ts";
import { commitTree, setRef } from "./commit.ts";
import { NO_HOOKS, NO_MAINTENANCE, PATHS_FROM_INPUT, pathspecs, type Git } from "./git.ts";
import { commitOfRef, isAncestor } from "./repository.ts";
import { withScratchIndex } from "./scratch-index.ts";
import type { Worktree } from "./worktree.ts";

/**
 * The command that merges a branch's tip into a clean worktree and leaves the merge uncommitted, and the commit that it
 * merges. Both sides are measured from `known`, as the run's diff is, whatever has been done to their histories.
 *
 * @param known The commit of that branch that the run is built on.
 * @param isPushed Whether `known` was made from the run's files, and so need not be among its commits.
 */
export async function planMerge(
  { git, branch }: Worktree,
  { head, known, tip, isPushed }: { head: string; known: string; tip: string; isPushed: boolean },
): Promise<{ plan: LaunchPlan; theirs: string }> {
  // If the base was amended or reset, a plain merge would count the dropped commits as the run's own work and bring
  // them back. A stand-in for the tip that descends from `known` makes git measure both sides from there.
  const theirs = (await isAncestor(git, known, tip))
    ? tip
    : await commitTree(git, tip, [known, tip], "The base, as rewritten");
  if (isPushed) {
    if (!(await isAncestor(git, known, head)))
      await setRef(git, `refs/heads/${branch}`, await commitTree(git, head, [head, known], "What was pushed"));
    // The same goes for the run, if its agent amended the commit that it started from or merged another branch.
  } else if ((await git.text(["merge-base", "--all", head, theirs], { expect: [0, 1] })) !== known) {
    await setRef(git, `refs/heads/${branch}`, await commitTree(git, head, [known], "The run's change"));
  }
  const settings = [
    "rerere.enabled=false",
    "merge.conflictStyle=diff3",
    `branch.${branch}.mergeOptions=`,
    "submodule.recurse=false",
  ];
  const config = [...NO_HOOKS, ...NO_MAINTENANCE, ...settings.flatMap((setting) => ["-c", setting])];
  const options = ["--no-commit", "--no-ff", "--no-autostash", "--no-verify-signatures", "--no-squash"];
  return {
    plan: { command: "git", args: [...config, "merge", ...options, theirs], env: git.env, cwd: git.cwd },
    theirs,
  };
}

/** Whether `planMerge`'s stand-in for a rewritten branch has been merged. Its tip alone proves nothing if that is an older commit. */
export async function hasStandIn(git: Git, head: string, [known, tip]: [string, string]): Promise<boolean> {
  const merges = await git.lines(["rev-list", "--merges", "--parents", head, "--not", known, "--"]);
  return merges.some((line) => line.endsWith(` ${known} ${tip}`));
}

/**
 * The commit of the base to measure a run from. The run may have merged a later one than it knows, or been taken back to
 * before it merged one.
 *
 * @param heads The run's head, and any commit that is being merged into it.
 * @param known The commits that it has been measured from, oldest first.
 */
export async function baseCommitOf(git: Git, baseRef: string, heads: string[], known: string[]): Promise<string> {
  const latest = known.at(-1) ?? "";
  const tip = await commitOfRef(git, baseRef);
  const sharedWith = (commit: string): Promise<string> =>
    git.text(["merge-base", commit, ...heads], { expect: [0, 1] });
  const shared = tip && tip !== latest && (await sharedWith(tip));
  if (shared && !(await isAncestor(git, shared, latest))) return shared;
  if (known.length === 1) return latest;
  for (const commit of known.toReversed()) if ((await sharedWith(commit)) === commit) return commit;
  return latest;
}

/** Whether a commit is the merge of two others exactly as git makes it, with no conflict. Before 2.38, git can't tell. */
export async function isCleanMerge(git: Git, commit: string, first: string, second: string): Promise<boolean> {
  const [tree, ...parents] = (await git.text(["rev-parse", `${commit}^{tree}`, `${commit}^@`])).split("\n");
  if (parents.join() !== [first, second].join()) return false;
  const merge = await mergeTrees(git, first, second);
  return merge?.conflicts.length === 0 && merge.tree === tree;
}

export interface TreeMerge {
  tree: string;
  conflicts: string[];
}

/** Merges two commits. No checkout is touched. Undefined before git 2.38, which can't. */
export async function mergeTrees(git: Git, first: string, second: string): Promise<TreeMerge | undefined> {
  const options = ["--write-tree", "--name-only", "--no-messages", "--allow-unrelated-histories", "-z"];
  const [tree, ...files] = await git.fields(
    ["-c", "merge.conflictStyle=diff3", "merge-tree", ...options, first, second],
    { expect: [0, 1, 128, 129] },
  );
  return tree ? { tree, conflicts: files.filter(Boolean) } : undefined;
}

/** Applies the change between two commits to a third, whatever their histories. */
export async function replay(git: Git, [from, to]: [string, string], onto: string): Promise<TreeMerge | undefined> {
  // These stand-ins name the merge base to a git that has no --merge-base.
  const side = (commit: string): Promise<string> => commitTree(git, commit, [from], "One side of a merge");
  return mergeTrees(git, await side(onto), await side(to));
}

/** The tree of a merge, with each file that conflicts as a commit has it. */
export async function settledAs(git: Git, { tree, conflicts }: TreeMerge, commit: string): Promise<string> {
  if (conflicts.length === 0) return tree;
  return withScratchIndex(git, tree, async (scratch) => {
    await scratch.run([...NO_HOOKS, "reset", "--quiet", ...PATHS_FROM_INPUT, commit], { input: pathspecs(conflicts) });
    return scratch.text(["write-tree"]);
  });
}

/** A change as it would be on another base. A file in which the two conflict is the base's, as nobody has seen them joined. */
export async function onLaterBase(git: Git, change: [string, string], base: string): Promise<string> {
  if (change[0] === base) return change[1];
  const merge = await replay(git, change, base);
  return merge ? settledAs(git, merge, base) : base;
}
