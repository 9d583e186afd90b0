// Making a worktree usable again after an agent, a person or a kill has had its way with git's own files.
import { existsSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isReady } from "../contract/parts/checkout.ts";
import { Pause } from "../contract/pause.ts";
import { NO_HOOKS_SETTING } from "../git/git.ts";
import { withLock } from "../store/lock.ts";
import { linkStatsOf } from "../system/files.ts";
import { ProcessTree } from "../system/process-tree.ts";
import { keepFiles } from "./keep-files.ts";
import type { Workspace } from "./workspace.ts";

/** In git's record of the worktree while Vibe's own git may hold a lock there. */
const BUSY_FILE = "VIBE_BUSY";
const ORPHAN_GRACE_MS = 500;
export const GIT_WAIT_MS = 10_000;

/** Makes the folder the run's worktree again, if it has been moved or has lost its `.git` or its index. Its files stay. */
export async function mendWorktree(workspace: Workspace): Promise<void> {
  const { journal, worktree } = workspace;
  worktree.dropDamagedIndex();
  if (worktree.isWhole || !worktree.exists || readdirSync(worktree.path).length === 0) return;
  const dotGit = linkStatsOf(join(worktree.path, ".git"));
  if (dotGit && !dotGit.isFile()) await keepFiles(workspace, [".git"]);
  worktree.relink();
  const { head } = journal.run;
  // Before it is ready, a worktree with no index is one whose first checkout was cut short.
  if (!worktree.isWhole && isReady(journal.run) && head)
    await withLock(journal.folder.store.path, () => worktree.readopt(head));
}

/** Ends what a dead host left running. Vibe's own git may finish first, as half a merge would look like somebody's edits. */
export async function stopOrphans({ uuid }: { uuid: string }): Promise<void> {
  const orphans = ProcessTree.orphansOf(uuid);
  await orphans.outwait(NO_HOOKS_SETTING, GIT_WAIT_MS);
  await orphans.stop(ORPHAN_GRACE_MS);
}

/**
 * For work in which git locks the worktree. A lock that such work left when it was killed, or that an agent's git left, is
 * removed first. Any other may be a person's, and stays.
 */
export async function whileChanging<Result>(
  { journal, worktree }: Workspace,
  isAfterAgent: boolean,
  work: () => Promise<Result>,
): Promise<Result> {
  const busy = worktree.adminFile(BUSY_FILE);
  if (worktree.locks.length > 0 && (isAfterAgent || worktree.hasAdminFile(BUSY_FILE))) {
    await stopOrphans(journal.run);
    await new ProcessTree((mark) => mark.startsWith(`${journal.run.uuid}/`)).outwait("git", GIT_WAIT_MS);
    worktree.removeStaleLocks();
  }
  const [lock] = worktree.locks;
  if (!lock) writeFileSync(busy, "");
  const result = await work().catch((error: unknown) => {
    if (!lock || error instanceof Pause || !existsSync(lock)) throw error;
    throw new Pause(
      "locked",
      `Another git has locked the worktree. Let it end, or if none is running remove ${lock}. Then resume.`,
    );
  });
  rmSync(busy, { force: true });
  return result;
}
