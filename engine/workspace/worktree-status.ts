import { checkout } from "../contract/parts/checkout.ts";
import type { Run } from "../contract/run.ts";
import { PathSet } from "../git/path-set.ts";
import { statusOf, type WorktreeStatus } from "../git/status.ts";
import type { Worktree } from "../git/worktree.ts";
import { wholeList } from "../store/attachments.ts";
import type { RunFolder } from "../store/layout.ts";

/** The state of a run's worktree, in which the files of `copy` are private. */
export function worktreeStatus({
  journal: { folder, run },
  worktree,
}: {
  journal: { folder: RunFolder; run: Run };
  worktree: Worktree;
}): Promise<WorktreeStatus> {
  return statusOf(worktree.git, new PathSet(wholeList(folder, checkout.stateOf(run).copied)));
}
