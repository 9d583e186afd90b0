import { join } from "node:path";
import { LIMITS } from "../contract/limits.ts";
import { linkStatsOf } from "../system/files.ts";
import { GITLINK } from "./diff.ts";
import { hasDotGit } from "./git-dirs.ts";
import type { Git } from "./git.ts";
import type { PathSet } from "./path-set.ts";
import { isLeftBehind } from "./submodules.ts";

export interface WorktreeStatus {
  /** Null if the branch was deleted from under the worktree. */
  head: string | null;
  branch: string;
  /** Uncommitted changes that are staged, or are to be. */
  changed: string[];
  /** By path, the two letters with which git says what each side did. */
  unmerged: Map<string, string>;
  /** Files over the size limit, and other repositories, which a commit can't hold. */
  unfit: string[];
  /** What must not be staged: the unfit paths, editors' swap files, private paths, and submodules that lag behind the index. */
  excluded: string[];
  privatePaths: PathSet;
}

interface Entry {
  path: string;
  kind: string;
  sides: string;
  isStaged: boolean;
  isEdited: boolean;
  isMovedSubmodule: boolean;
  /** The index has a file there, and the worktree something else or nothing. */
  isDisplaced: boolean;
}

/** Vim, nano and Emacs keep these beside a file while it is open. */
const SWAP_FILE = /(^|\/)(\.[^/]*\.sw[m-p]|\.#[^/]+|#[^/]+#)$/;

/** How many fields come before the path, for each kind of line in `git status --porcelain=v2`. */
const FIELDS_BEFORE_PATH: Record<string, number> = { "1": 8, u: 10, "?": 1 };

/** @param privatePaths Files and folders that must never be committed, even if they stop being ignored. */
export async function statusOf(git: Git, privatePaths: PathSet): Promise<WorktreeStatus> {
  const format = ["--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"];
  const lines = await git.fields(["status", ...format, "--untracked-files=all", "--ignore-submodules=dirty"]);
  const header = (name: string): string =>
    lines.find((line) => line.startsWith(`# branch.${name} `))?.split(" ")[2] ?? "";
  const entries = lines.flatMap(entryOf);
  const edited = entries.filter(({ isEdited }) => isEdited);
  const paths = edited.map(({ path }) => path);
  // git lists every untracked file by itself, except in a repository of its own.
  const repositories = edited.flatMap(({ path, isDisplaced }) =>
    path.endsWith("/") || (isDisplaced && isRepository(join(git.cwd, path))) ? path : [],
  );
  const unfit = [...repositories, ...(await oversized(git, paths))].filter((path) => !privatePaths.covers(path));
  const swapFiles = edited.flatMap(({ path, kind }) => (kind === "?" && SWAP_FILE.test(path) ? path : []));
  const excluded = new Set([...unfit, ...swapFiles, ...paths.filter((path) => privatePaths.covers(path))]);
  for (const { path, isMovedSubmodule } of edited) {
    if (isMovedSubmodule && (await isLeftBehind(git.inside(path)))) excluded.add(path);
  }
  const changed = entries.filter(({ path, isStaged }) => isStaged || !excluded.has(path));
  return {
    head: header("oid") === "(initial)" ? null : header("oid"),
    branch: header("head"),
    changed: [...new Set(changed.map(({ path }) => path))],
    unmerged: new Map(entries.filter(({ kind }) => kind === "u").map(({ path, sides }) => [path, sides])),
    unfit,
    excluded: [...excluded],
    privatePaths,
  };
}

function isRepository(folder: string): boolean {
  return linkStatsOf(folder)?.isDirectory() === true && hasDotGit(folder);
}

function entryOf(line: string): Entry | [] {
  const fields = line.split(" ");
  const [kind = "", sides = "", submodule = "", , indexMode] = fields;
  const skip = FIELDS_BEFORE_PATH[kind];
  if (!skip) return [];
  return {
    path: fields.slice(skip).join(" "),
    kind,
    sides,
    isStaged: kind !== "?" && !sides.startsWith("."),
    isEdited: kind === "?" || (kind === "1" && !sides.endsWith(".")),
    isMovedSubmodule: kind === "1" && submodule.startsWith("SC"),
    isDisplaced: kind === "1" && indexMode !== GITLINK && /[DT]$/.test(sides),
  };
}

/** A file that goes through a filter, as with LFS, is judged later by what git stores of it. */
async function oversized(git: Git, paths: string[]): Promise<string[]> {
  const sizeOf = (path: string): number => linkStatsOf(join(git.cwd, path))?.size ?? 0;
  const large = paths.filter((path) => sizeOf(path) > LIMITS.checkpointFileBytes);
  if (large.length === 0) return [];
  const answers = await git.fields(["check-attr", "-z", "--stdin", "filter"], { input: large.join("\0") });
  return large.filter((_path, index) => /^(unspecified|unset)$/.test(answers[index * 3 + 2] ?? ""));
}
