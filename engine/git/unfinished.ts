import { NO_HOOKS } from "./git.ts";
import type { Worktree } from "./worktree.ts";

/** By a file that it keeps, each git command that can stop half way, and how to end it with the files as they are. */
const OPERATIONS = [
  { file: "rebase-apply/applying", name: "am", quit: ["am", "--quit"], hasMoreSteps: true },
  { file: "rebase-apply", name: "rebase", quit: ["rebase", "--quit"], hasMoreSteps: true },
  { file: "rebase-merge", name: "rebase", quit: ["rebase", "--quit"], hasMoreSteps: true },
  { file: "sequencer", name: "cherry-pick or revert", quit: ["cherry-pick", "--quit"], hasMoreSteps: true },
  { file: "CHERRY_PICK_HEAD", name: "cherry-pick", quit: ["cherry-pick", "--quit"], hasMoreSteps: false },
  { file: "REVERT_HEAD", name: "revert", quit: ["revert", "--quit"], hasMoreSteps: false },
  { file: "BISECT_START", name: "bisect", quit: ["bisect", "reset", "HEAD"], hasMoreSteps: false },
];

/** The git command that stopped in the worktree with steps still to take, if any. */
export function unfinishedIn(worktree: Worktree): string | undefined {
  return OPERATIONS.find(({ file, hasMoreSteps }) => hasMoreSteps && worktree.hasAdminFile(file))?.name;
}

/** Makes git forget what it was in the middle of, but for a merge, which a commit concludes. */
export async function quitUnfinished(worktree: Worktree): Promise<void> {
  for (const { file, quit } of OPERATIONS) {
    if (worktree.hasAdminFile(file)) await worktree.git.run([...NO_HOOKS, ...quit], { expect: [0, 1] });
  }
}
