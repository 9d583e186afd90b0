import { appendFileSync, readFileSync } from "node:fs";
import { checkout } from "../contract/parts/checkout.ts";
import type { Run } from "../contract/run.ts";
import { PathSet } from "../git/path-set.ts";
import { statusOf, type WorktreeStatus } from "../git/status.ts";
import type { Worktree } from "../git/worktree.ts";
import { wholeList } from "../store/attachments.ts";
import type { RunFolder } from "../store/layout.ts";

/** In git's record of the worktree. The log has the list only once setup has passed. */
const COPIED_FILE = "VIBE_COPIED";

export interface RunInWorktree {
  journal: { folder: RunFolder; run: Run };
  worktree: Worktree;
}

/** The state of a run's worktree, in which the files of `copy` are private. */
export function worktreeStatus(workspace: RunInWorktree): Promise<WorktreeStatus> {
  return statusOf(workspace.worktree.git, copiedPaths(workspace));
}

/** Call it before the file or folder is copied. */
export function noteCopied(worktree: Worktree, path: string): void {
  appendFileSync(worktree.adminFile(COPIED_FILE), `${path}\0`);
}

export function copiedPaths(workspace: RunInWorktree): PathSet {
  return new PathSet(copiedList(workspace));
}

export function copiedList({ journal: { folder, run }, worktree }: RunInWorktree): string[] {
  const noted = worktree.hasAdminFile(COPIED_FILE) ? readFileSync(worktree.adminFile(COPIED_FILE), "utf8") : "";
  return [...new Set([...wholeList(folder, checkout.stateOf(run).copied), ...noted.split("\0").slice(0, -1)])];
}
