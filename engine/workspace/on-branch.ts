import { rmSync } from "node:fs";
import { checkout } from "../contract/parts/checkout.ts";
import { listNames, shortCommit } from "../contract/wording.ts";
import { setRef } from "../git/commit.ts";
import { isAncestor, tipOf } from "../git/repository.ts";
import type { WorktreeStatus } from "../git/status.ts";
import { undoneIn } from "../git/undone.ts";
import { unfinishedIn } from "../git/unfinished.ts";
import type { Worktree } from "../git/worktree.ts";
import { pin } from "./refs.ts";
import type { Workspace } from "./workspace.ts";
import { worktreeStatus } from "./worktree-status.ts";

/** In git's record of the worktree while HEAD is detached for the commit that lands, whose message it holds. */
export const MESSAGE_FILE = "VIBE_MESSAGE";

/**
 * Brings the worktree back onto the run's branch, with its files as they are, and gives its status. An agent may have
 * switched away or deleted the branch, and a landing that was cut short leaves HEAD detached.
 */
export async function statusOnBranch(workspace: Workspace, checkpoint: string): Promise<WorktreeStatus> {
  const { journal, git, worktree } = workspace;
  const status = await worktreeStatus(workspace);
  const isOnBranch = status.head !== null && status.branch === worktree.branch;
  const head = worktree.hasAdminFile(MESSAGE_FILE) ? null : status.head;
  const tip = isOnBranch ? status.head : await tipOf(git, worktree.branch);
  const doubt = await doubtAbout(workspace, isOnBranch ? null : head, status.branch, tip ?? checkpoint);
  if (doubt && !checkout.stateOf(journal.run).read_only) await journal.write({ type: "caution_raised", text: doubt });
  if (isOnBranch) return status;

  if (tip) await pin(workspace, tip);
  await setRef(git, `refs/heads/${worktree.branch}`, head ?? tip ?? checkpoint);
  await worktree.attach();
  forgetDeliveryCommit(worktree);
  return worktreeStatus(workspace);
}

/** Removes what was written for the commit that lands or is pushed, if one was being made. */
export function forgetDeliveryCommit(worktree: Worktree): void {
  if (!worktree.hasAdminFile(MESSAGE_FILE)) return;
  for (const name of ["MERGE_HEAD", MESSAGE_FILE]) rmSync(worktree.adminFile(name), { force: true });
}

/** Why the files may not be all of the run's work. `elsewhere` is the commit that HEAD has left the branch for. */
async function doubtAbout(
  { journal, git, worktree }: Workspace,
  elsewhere: string | null,
  branch: string,
  tip: string,
): Promise<string | undefined> {
  const consequence = "The change is the files as they were then, so check that it is all there.";
  const operation = unfinishedIn(worktree);
  if (operation) return `The worktree was left in the middle of a git ${operation}. ${consequence}`;
  if (!elsewhere) return undefined;
  if (branch === journal.run.base) {
    return `The worktree was left on ${branch} itself. Any commit made there is on ${branch} already, with no check.`;
  }
  if (await isAncestor(git, tip, elsewhere)) return undefined;
  return `The worktree was left at ${shortCommit(elsewhere)}, which lacks commits of the run. ${consequence}`;
}

/**
 * A reset or a merge of the agent's own can leave the files without some of the base's work, as `git reset --soft main` does
 * once that has moved. The change would then take that work off the base.
 *
 * @param base The commit of the base that `commit` is to be measured from.
 */
export async function cautionOnUndoneBase({ journal, git }: Workspace, base: string, commit: string): Promise<void> {
  const shared = await git.text(["merge-base", base, commit], { expect: [0, 1] });
  const from = shared === base ? journal.run.base_commit : shared;
  if (!from || from === base || (await isAncestor(git, base, from))) return;
  const files = await undoneIn(git, commit, [from, base]);
  if (files.length === 0) return;
  const text = `After a git command in the worktree, the change undoes what ${journal.run.base} did to ${listNames(files)}.`;
  journal.append({ type: "caution_raised", text });
}
