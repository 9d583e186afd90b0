import { randomUUID } from "node:crypto";
import { copyFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { NO_HOOKS, NO_MAINTENANCE, type Git } from "./git.ts";
import type { WorktreeStatus } from "./status.ts";
import type { Worktree } from "./worktree.ts";

const PATHS_FROM_INPUT = ["--pathspec-from-file=-", "--pathspec-file-nul"];

/** Commits the worktree's changes with no hooks and no signing, concluding any merge in progress. Gives the new HEAD. */
export async function commitAll(worktree: Worktree, status: WorktreeStatus, message: string): Promise<string> {
  const { git } = worktree;
  await stageAll(git, status);
  const options = ["--quiet", "--no-verify", "--no-gpg-sign", "--file=-"];
  // 1 means that staging left nothing to commit: the files matched HEAD, and only the index differed.
  await git.run([...NO_HOOKS, ...NO_MAINTENANCE, "commit", ...options], { input: message, expect: [0, 1] });
  return git.text(["rev-parse", "HEAD"]);
}

/** The tree that a commit of the worktree would have now. It uses an index of its own, so it disturbs nobody. */
export async function treeOfWorktree(worktree: Worktree, status: WorktreeStatus): Promise<string> {
  const realIndex = join(worktree.adminDir ?? "", "index");
  const index = `${realIndex}-${randomUUID()}`;
  const git = worktree.git.with({ GIT_INDEX_FILE: index });
  try {
    // git trusts an entry only if it is older than the index, so the copy must not look newer than the original.
    const { atime, mtime } = statSync(realIndex);
    copyFileSync(realIndex, index);
    utimesSync(index, atime, new Date(mtime.getTime() - 1));
    await stageAll(git, status);
    return await git.text(["write-tree"]);
  } finally {
    rmSync(index, { force: true });
  }
}

/** Makes the worktree's files and its branch those of a commit. Ignored and excluded files stay. */
export async function resetTo(worktree: Worktree, status: WorktreeStatus, commit: string): Promise<void> {
  // A reset removes only the new files that are staged.
  await stageAll(worktree.git, status);
  await worktree.git.run([...NO_HOOKS, "reset", "--hard", "--quiet", "--no-recurse-submodules", commit]);
}

export function commitTree(git: Git, tree: string, parents: string[], message: string): Promise<string> {
  const args = ["commit-tree", "--no-gpg-sign", ...parents.flatMap((parent) => ["-p", parent]), tree];
  return git.text(args, { input: message });
}

export async function setRef(git: Git, ref: string, commit: string): Promise<void> {
  await git.run([...NO_HOOKS, "update-ref", ref, commit]);
}

async function stageAll(git: Git, { excluded }: WorktreeStatus): Promise<void> {
  const pathspecs = (magic: string): string => excluded.map((path) => `:(${magic})${path}\0`).join("");
  if (excluded.length > 0) {
    // The agent may have staged them itself.
    await git.run([...NO_HOOKS, "reset", "--quiet", ...PATHS_FROM_INPUT], { input: pathspecs("literal") });
  }
  // 1 means that an excluded path is also ignored. Everything else is staged.
  const input = `.\0${pathspecs("exclude,literal")}`;
  await git.run([...NO_HOOKS, "add", "--all", ...PATHS_FROM_INPUT], {
    input,
    expect: excluded.length > 0 ? [0, 1] : [0],
  });
}
