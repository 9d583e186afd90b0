import { constants } from "node:fs";
import { cp } from "node:fs/promises";
import { dirname, join } from "node:path";
import { listTracked } from "../git/index-entries.ts";
import { PathSet } from "../git/path-set.ts";
import { listUntracked } from "../git/repository.ts";
import { isInside, realPathOf } from "../system/files.ts";
import type { Workspace } from "./workspace.ts";
import { noteCopied } from "./worktree-status.ts";

interface Copying {
  /** What must never be committed: each folder that `copy` names, and each other file that it matches. */
  copied: string[];
  /** The entries of `copy` that match nothing. */
  missing: string[];
}

export async function copyFiles({ journal, git, worktree }: Workspace, signal: AbortSignal): Promise<Copying> {
  const copied = new Set<string>();
  const missing: string[] = [];
  for (const written of journal.run.settings.copy) {
    const pattern = written.replaceAll("\\", "/").replace(/^\.\/|\/$/g, "");
    const files = (await listUntracked(git, pattern)).filter((file) => !file.startsWith(".vibe/"));
    if (files.length === 0) missing.push(written);
    // What the worktree tracks is the run's to change, even in a folder that `copy` names.
    const tracked = new PathSet(await listTracked(worktree.git, pattern));
    const paths = files.map((file) =>
      file.startsWith(`${pattern}/`) && !tracked.collidesWith(pattern) ? pattern : file,
    );
    for (const path of new Set(paths.filter((file) => !tracked.covers(file)))) {
      signal.throwIfAborted();
      const target = join(worktree.path, path);
      if (!isInside(worktree.path, realPathOf(dirname(target)))) continue;
      const options = { recursive: true, force: false, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE };
      noteCopied(worktree, path);
      await cp(join(git.cwd, path), target, options);
      copied.add(path);
    }
  }
  return { copied: [...copied], missing };
}
