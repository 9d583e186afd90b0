import { lstatSync } from "node:fs";
import { join } from "node:path";
import { LIMITS } from "../contract/limits.ts";
import { ifExists } from "../system/files.ts";
import type { Git } from "./git.ts";

export interface WorktreeStatus {
  /** Null if the branch was deleted from under the worktree. */
  head: string | null;
  branch: string;
  /** Uncommitted changes that belong in a commit. */
  changed: string[];
  unmerged: string[];
  /** Files over the size limit, and other repositories, which a commit can't hold. */
  unfit: string[];
  /** The unfit paths, and changed ones that the caller keeps private. */
  excluded: string[];
}

/** How many fields come before the path, for each kind of line in `git status --porcelain=v2`. */
const FIELDS_BEFORE_PATH: Record<string, number> = { "1": 8, u: 10, "?": 1 };

/** @param privatePaths Files and folders that must never be committed, even if they stop being ignored. */
export async function statusOf(git: Git, privatePaths: string[]): Promise<WorktreeStatus> {
  const format = ["--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"];
  const lines = await git.fields(["status", ...format, "--untracked-files=all", "--ignore-submodules=dirty"]);
  const header = (name: string): string =>
    lines.find((line) => line.startsWith(`# branch.${name} `))?.split(" ")[2] ?? "";
  const entries = lines.flatMap((line) => {
    const skip = FIELDS_BEFORE_PATH[line.charAt(0)];
    return skip ? [{ path: line.split(" ").slice(skip).join(" "), unmerged: line.startsWith("u") }] : [];
  });
  const paths = [...new Set(entries.map(({ path }) => path))];
  const isPrivate = (path: string): boolean => privatePaths.some((own) => path === own || path.startsWith(`${own}/`));
  const unfit = paths.filter((path) => !isPrivate(path) && isUnfit(git.cwd, path));
  const excluded = new Set([...unfit, ...paths.filter(isPrivate)]);
  return {
    head: header("oid") === "(initial)" ? null : header("oid"),
    branch: header("head"),
    changed: paths.filter((path) => !excluded.has(path)),
    unmerged: entries.filter(({ unmerged }) => unmerged).map(({ path }) => path),
    unfit,
    excluded: [...excluded],
  };
}

function isUnfit(worktree: string, path: string): boolean {
  // git lists every untracked file by itself, except in a repository of its own.
  if (path.endsWith("/")) return true;
  return (ifExists(() => lstatSync(join(worktree, path)))?.size ?? 0) > LIMITS.checkpointFileBytes;
}
