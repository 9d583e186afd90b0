import { existsSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { findRoot } from "../git/repository.ts";
import { Store } from "../store/layout.ts";
import type { Environment } from "../system/environment.ts";
import { folderWithin, isInside, realPathOf } from "../system/files.ts";
import { worktreesIn } from "../workspace/worktrees-folder.ts";

export interface Place {
  root: string;
  /** The way from the top of the checkout, or of a run's worktree, to the folder. Undefined at the top. */
  folder: string | undefined;
}

/** The project that a folder belongs to. Anything in a run's worktree, even another repository, is that run's. */
export async function findProject(path: string, env: Environment, dataDir: string): Promise<Place> {
  const real = realPathOf(path);
  const worktrees = realPathOf(worktreesIn(dataDir));
  const [name] = isInside(worktrees, real) && existsSync(real) ? relative(worktrees, real).split(sep) : [];
  const worktree = name && join(worktrees, name);
  const owner =
    worktree && (await (await import("./project-of-worktree.ts")).projectOfWorktree(worktree, env, dataDir));
  if (worktree && owner) return { root: owner, folder: folderWithin(worktree, real) };
  const root = await findRoot(path, env, worktrees);
  return { root, folder: folderWithin(root, real) };
}

export function hasRuns(root: string): boolean {
  return existsSync(new Store(root).tasks);
}
