// Everything in a checkout that its index doesn't hold. `git status` shows only a part of that.
import { existsSync, lstatSync, readdirSync, type Stats } from "node:fs";
import { basename, join } from "node:path";
import { linkStatsOf } from "../system/files.ts";
import { ownTurn } from "../system/wakeup.ts";
import { GITLINK } from "./diff.ts";
import { hasDotGit } from "./git-dirs.ts";
import type { Git } from "./git.ts";
import { idsOfFiles, indexEntries, type IndexEntry } from "./index-entries.ts";
import { parentsOf, withoutSlash } from "./path-set.ts";
import { commitsMadeIn } from "./reflog.ts";
import { commitOfRef } from "./repository.ts";
import { isLeftBehind } from "./submodules.ts";

/** What tools make again by themselves. `docs/reference/worktrees.md` lists them. */
export const CACHES = new Set(
  `node_modules bower_components .pnpm-store .next .nuxt .svelte-kit .turbo .parcel-cache .angular .eslintcache
  __pycache__ .pytest_cache .mypy_cache .ruff_cache .tox .nox .venv .gradle .dart_tool .DS_Store`.split(/\s+/),
);
/** A folder with one of these in it is a cache too, such as Cargo's `target` or a Python environment. */
const CACHE_MARKS = ["CACHEDIR.TAG", "pyvenv.cfg"];

const FILES_PER_TURN = 1000;

export interface LooseFile {
  path: string;
  /** Changes whenever the file does. */
  stamp: string;
  /** The untracked folder that git lists for it, or else its own path. */
  root: string;
  /** The repository that it can't be parted from. */
  repository?: string;
  /** `edit` is a tracked file that differs. `history` stands for a submodule's commits, and is no file. */
  kind: "untracked" | "edit" | "history";
}

/** Untracked and ignored files but caches, edits that aren't staged or that git was told to overlook, and the same in submodules. */
export async function looseFiles(git: Git): Promise<LooseFile[]> {
  const [entries, listed] = await Promise.all([
    indexEntries(git),
    git.fields(["ls-files", "-z", "--others", "--directory", "--modified", "-t"]),
  ]);
  const submodules = entries.filter(({ mode }) => mode === GITLINK);
  const isSubmodule = (path: string): boolean => submodules.some((entry) => entry.path === path);
  const tagged = (isUntracked: boolean): string[] =>
    listed.filter((line) => line.startsWith("?") === isUntracked).map((line) => withoutSlash(line.slice(2)));
  // git passes over a `.git` in a folder that it tracks files in.
  const folders = [...new Set(entries.flatMap(({ path }) => parentsOf(path)))];
  const repositories = folders.filter((folder) => hasDotGit(join(git.cwd, folder))).map((folder) => `${folder}/.git`);

  const files: LooseFile[] = [];
  for (const root of tagged(true)) await walk(git.cwd, { path: root, root }, files);
  for (const root of repositories) await walk(git.cwd, { path: root, root, repository: root }, files);
  for (const path of new Set([...tagged(false), ...(await hiddenEdits(git, entries))])) {
    const stats = linkStatsOf(join(git.cwd, path));
    if (!stats || isSubmodule(path)) continue;
    if (!stats.isDirectory()) files.push({ path, root: path, stamp: stampOf(stats), kind: "edit" });
    // git doesn't list a folder that has the name of a tracked file.
    else await walk(git.cwd, { path, root: path, kind: "edit" }, files);
  }
  for (const submodule of submodules) await addSubmodule(git, submodule, files);
  return files;
}

async function hiddenEdits(git: Git, entries: IndexEntry[]): Promise<string[]> {
  const hidden = entries.filter(({ isHidden }) => isHidden);
  const ids = await idsOfFiles(
    git,
    hidden.map(({ path }) => path),
  );
  return hidden.filter(({ path, id }) => (ids.get(path) ?? id) !== id).map(({ path }) => path);
}

async function addSubmodule(git: Git, { path, id }: IndexEntry, files: LooseFile[]): Promise<void> {
  const submodule = git.inside(path);
  if (!hasDotGit(submodule.cwd)) return walk(git.cwd, { path, root: path }, files);
  const whole = { path, root: path, repository: path };
  try {
    const [inner, staged, commits, head, stash] = await Promise.all([
      looseFiles(submodule),
      submodule.fields(["diff-index", "--cached", "-z", "--name-only", "HEAD"]),
      commitsMadeIn(submodule),
      commitOfRef(submodule, "HEAD"),
      commitOfRef(submodule, "refs/stash"),
    ]);
    for (const file of inner)
      files.push({ ...file, path: `${path}/${file.path}`, root: `${path}/${file.root}`, repository: path });
    for (const name of staged) files.push({ ...whole, path: `${path}/${name}`, stamp: "staged", kind: "edit" });
    const isMoved = head !== id && !(await isLeftBehind(submodule));
    if (isMoved || stash) files.push({ ...whole, stamp: `${head} ${stash}`, kind: "untracked" });
    else if (commits.length > 0) files.push({ ...whole, stamp: commits.join(), kind: "history" });
  } catch {
    // git can't tell what is in it, so nothing proves that it is safe to delete.
    files.push({ ...whole, stamp: "unreadable", kind: "untracked" });
  }
}

async function walk(
  top: string,
  place: Pick<LooseFile, "path" | "root" | "repository"> & Partial<Pick<LooseFile, "kind">>,
  files: LooseFile[],
): Promise<void> {
  const { path } = place;
  const file = join(top, path);
  if (CACHES.has(basename(path)) || path.endsWith(".tsbuildinfo")) return;
  const add = (stamp: string): number => files.push({ kind: "untracked", ...place, stamp });
  let names: string[] = [];
  try {
    const stats = lstatSync(file);
    if (stats.isDirectory()) names = readdirSync(file);
    else if ((stats.isFile() || stats.isSymbolicLink()) && add(stampOf(stats)) % FILES_PER_TURN === 0) await ownTurn();
  } catch {
    // A name that isn't UTF-8 can't be looked up, and a folder can refuse to be read.
    if (path.includes("\ufffd") || existsSync(file)) add("unreadable");
  }
  if (CACHE_MARKS.some((mark) => names.includes(mark)) && !names.includes(".git")) return;
  const repository = place.repository ?? (names.includes(".git") ? path : undefined);
  for (const name of names) await walk(top, { ...place, path: `${path}/${name}`, repository }, files);
}

function stampOf({ size, mtimeMs, ctimeMs }: Stats): string {
  return `${size}/${mtimeMs}/${ctimeMs}`;
}
