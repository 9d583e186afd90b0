import { basename } from "node:path";
import { Git } from "../git/git.ts";
import { listCheckouts } from "../git/repository.ts";
import { knownProjects } from "../store/known-projects.ts";
import { Store } from "../store/layout.ts";
import { loadRun } from "../store/snapshot.ts";
import type { Environment } from "../system/environment.ts";
import { isInside } from "../system/files.ts";
import { worktreesIn } from "../workspace/worktrees-folder.ts";

/**
 * Any checkout of a repository can be a project, so the one that holds the run is looked for. git keeps no way back to
 * a checkout whose git folder is elsewhere, and can't be asked once an agent has removed the worktree's `.git`.
 */
export async function projectOfWorktree(
  worktree: string,
  env: Environment,
  dataDir: string,
): Promise<string | undefined> {
  const checkouts = await listCheckouts(new Git(worktree, env));
  for (const root of new Set([...checkouts, ...knownProjects(dataDir)])) {
    if (!isInside(worktreesIn(dataDir), root) && (await holdsRun(root, basename(worktree)))) return root;
  }
  return undefined;
}

async function holdsRun(root: string, worktreeName: string): Promise<boolean> {
  const folder = new Store(root).runs().find(({ id, slug }) => worktreeName.startsWith(`${id}-${slug}-`));
  // A damaged log is for the command to report, if it is about this run at all.
  const run = folder && (await loadRun(folder).catch(() => undefined));
  return run !== undefined && worktreeName.includes(run.uuid.slice(0, 8));
}
