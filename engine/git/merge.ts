import type { LaunchPlan } from "../system/supervisor.ts";
import { commitTree } from "./commit.ts";
import { NO_HOOKS, NO_MAINTENANCE, type Git } from "./git.ts";
import { isAncestor, tipOf } from "./repository.ts";
import type { Worktree } from "./worktree.ts";

/**
 * The command that merges the base's tip into a clean worktree, and leaves the merge uncommitted.
 *
 * @param known The commit of the base that the run is built on.
 */
export async function planMerge({ git }: Worktree, known: string, tip: string): Promise<LaunchPlan> {
  // If the base was amended or reset, a plain merge would count the dropped commits as the run's own work and bring
  // them back. A stand-in for the tip that descends from `known` makes git measure both sides from there.
  const other = (await isAncestor(git, known, tip))
    ? tip
    : await commitTree(git, `${tip}^{tree}`, [known, tip], "The base, as rewritten");
  const config = [...NO_HOOKS, ...NO_MAINTENANCE, "-c", "rerere.enabled=false", "-c", "merge.conflictStyle=diff3"];
  const options = ["--no-commit", "--no-ff", "--no-autostash", "--no-verify-signatures", "--no-squash"];
  return { command: "git", args: [...config, "merge", ...options, other], env: git.env, cwd: git.cwd };
}

/** The commit of the base to measure a run from, given that the run may have merged a later one than `known`. */
export async function baseCommitOf(git: Git, base: string, head: string, known: string): Promise<string> {
  const tip = await tipOf(git, base);
  if (tip === known) return known;
  const shared = tip && (await git.text(["merge-base", tip, head], { expect: [0, 1] }));
  return shared && !(await isAncestor(git, shared, known)) ? shared : known;
}

/** Whether a commit is the merge of two others exactly as git makes it, with no conflict. Before 2.38, git can't tell. */
export async function isCleanMerge(git: Git, commit: string, first: string, second: string): Promise<boolean> {
  const [tree, ...parents] = (await git.text(["rev-parse", `${commit}^{tree}`, `${commit}^@`])).split("\n");
  if (parents.join() !== [first, second].join()) return false;
  const { code, stdout } = await git.run(["merge-tree", "--write-tree", first, second], { expect: [0, 1, 128, 129] });
  return code === 0 && stdout.toString().trim() === tree;
}

/** Which of these files still have conflict markers in a commit. */
export async function filesWithMarkers(git: Git, commit: string, files: string[]): Promise<string[]> {
  if (files.length === 0) return [];
  const search = [
    "--literal-pathspecs",
    "grep",
    "-z",
    "-l",
    "--no-color",
    "-E",
    "^(<{7}|>{7}) ",
    commit,
    "--",
    ...files,
  ];
  return (await git.fields(search, { expect: [0, 1] })).map((match) => match.slice(commit.length + 1));
}

/** The files that would conflict if two commits were merged. No checkout is touched. Before 2.38, git can't tell. */
export async function conflictsBetween(git: Git, first: string, second: string): Promise<string[]> {
  const options = ["--write-tree", "--name-only", "--no-messages", "--allow-unrelated-histories", "-z"];
  const [_tree, ...files] = await git.fields(["merge-tree", ...options, first, second], { expect: [0, 1, 128, 129] });
  return files.filter(Boolean);
}
