import { existsSync, mkdirSync, renameSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { GITLINK, type EntryChange } from "../git/diff.ts";
import { indexEntries } from "../git/index-entries.ts";
import { looseFiles, type LooseFile } from "../git/loose-files.ts";
import { parentsOf, PathSet, withoutSlash } from "../git/path-set.ts";
import { embedSubmodules } from "../git/submodules.ts";
import type { Worktree } from "../git/worktree.ts";
import { isInside, linkStatsOf } from "../system/files.ts";
import { removeFolder } from "../system/remove-folder.ts";
import { whenFree } from "../system/when-free.ts";
import type { Workspace } from "./workspace.ts";

export const WHOLE_WORKTREE = ".";

/**
 * Moves what no commit holds out of the worktree, to a folder that is new each time, and logs where to.
 *
 * @param names What to call them, if not by their paths.
 */
export async function keepFiles(
  { journal, worktree, dataDir }: Workspace,
  paths: string[],
  names = paths,
): Promise<void> {
  const isThere = (path: string): boolean => linkStatsOf(join(worktree.path, path)) !== undefined;
  // Sorted, a folder comes before what is in it.
  const present = [...new Set(paths.map(nameable))]
    .filter(isThere)
    .toSorted((first, second) => first.length - second.length);
  if (present.length === 0) return;
  const folder = keptFolderFor(dataDir, worktree);
  await journal.write({ type: "files_kept", folder, files: names });

  if (worktree.adminDir) {
    const moving = present.map((path) => join(worktree.path, path));
    embedSubmodules(worktree.adminFile("modules"), (submodule) => moving.some((path) => isInside(path, submodule)));
  }
  // They can hold keys, as a `.env` does.
  mkdirSync(dirname(folder), { recursive: true, mode: 0o700 });
  if (present.includes(WHOLE_WORKTREE)) return whenFree(() => renameSync(worktree.path, folder));
  for (const path of present) {
    if (!isThere(path)) continue;
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    whenFree(() => renameSync(join(worktree.path, path), join(folder, path)));
  }
}

/** What must move for these files to be kept. */
export function unitsOf(files: LooseFile[]): string[] {
  return files.map(({ path, repository }) => repository ?? path);
}

/**
 * Keeps the files that git would overwrite without a word as it makes these changes, such as ignored ones.
 *
 * @param isReset A reset also undoes every edit to a tracked file.
 */
export async function clearTheWay(workspace: Workspace, changes: EntryChange[], isReset = false): Promise<void> {
  const written = new PathSet(changes.map(({ path }) => path));
  const { worktree } = workspace;
  const submodules = new Set(
    (await indexEntries(worktree.git)).flatMap(({ path, mode }) => (mode === GITLINK ? path : [])),
  );
  // git leaves a submodule alone only while it stays one. Otherwise it deletes it whole, or stumbles over its files.
  const ending = changes.flatMap(({ path, oldMode, mode }) =>
    oldMode === GITLINK && mode !== GITLINK && submodules.has(path) ? path : [],
  );
  for (const path of ending) submodules.delete(path);
  const files = (await looseFiles(worktree.git)).filter(
    ({ path, kind, repository = "" }) =>
      !submodules.has(repository) && ((isReset && kind === "edit") || written.collidesWith(path)),
  );
  await keepFiles(workspace, [...new Set(unitsOf(files))]);
  for (const path of ending) {
    await removeFolder(join(worktree.path, path));
    // To git, an empty folder is a submodule that isn't checked out, and none is one that was deleted.
    mkdirSync(join(worktree.path, path), { recursive: true });
  }
}

/** A name that isn't UTF-8 can't be given back to the system, so the folder around it moves. */
function nameable(path: string): string {
  return [...parentsOf(path), withoutSlash(path)].findLast((part) => !part.includes("\ufffd")) ?? WHOLE_WORKTREE;
}

/** One that doesn't exist yet. */
export function keptFolderFor(dataDir: string, worktree: Worktree): string {
  const first = join(dataDir, "left-out", basename(worktree.path));
  let folder = first;
  for (let number = 2; existsSync(folder); number += 1) folder = `${first}-${number}`;
  return folder;
}
