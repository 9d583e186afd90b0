import { existsSync } from "node:fs";
import { messageOf } from "../contract/errors.ts";
import { isReady } from "../contract/parts/checkout.ts";
import { listNames } from "../contract/wording.ts";
import { removeRefLocks, setRef } from "../git/commit.ts";
import { ABSENT, changedEntries } from "../git/diff.ts";
import type { LooseFile } from "../git/loose-files.ts";
import { stashesOf } from "../git/reflog.ts";
import { commitOfRef, isAncestor, tipOf } from "../git/repository.ts";
import { withStagedCopy } from "../git/stage.ts";
import { checkpoint } from "./checkpoint.ts";
import { keepFiles, unitsOf, WHOLE_WORKTREE } from "./keep-files.ts";
import { mendWorktree } from "./mend.ts";
import { commitOf, keepAbandoned, keptRefOf, pin } from "./refs.ts";
import { stopServices } from "./services/stop.ts";
import { namesOf, straysIn } from "./strays.ts";
import { skipTeardown, tearDown } from "./teardown.ts";
import type { Workspace } from "./workspace.ts";
import { worktreeStatus } from "./worktree-status.ts";

/** All that a worktree holds. */
interface Inventory {
  head: string | null;
  /** The tree of its files, or the commit that has them. */
  files: string;
  strays: LooseFile[];
  stashes: string[];
}

/**
 * Cleans up for a run that must end all the same. What can't be kept stays where it is, and a notice names it.
 *
 * @param lead The good news, with which that notice begins.
 */
export async function cleanUpOrSay(workspace: Workspace, lead: string): Promise<void> {
  const { journal, worktree } = workspace;
  await cleanUp(workspace).catch((error: unknown) => {
    const leftover = worktree.exists
      ? `its worktree is still there, at ${worktree.path}`
      : `its branch ${worktree.branch} is still there`;
    journal.append({ type: "notice", message: `${lead}, but ${leftover}. ${messageOf(error)}` });
  });
}

/**
 * Stops the run's services, puts its commits and edits under refs and its strays in a folder, and only then removes its worktree and branch.
 * Safe to repeat, at any later time.
 */
export async function cleanUp(workspace: Workspace): Promise<void> {
  const { journal, git, worktree } = workspace;
  if (!journal.run.head) return;
  await stopServices(journal, "ended with the run");
  if (existsSync(journal.folder.scratch)) await (await import("./scratch.ts")).Scratch.sweep(workspace);
  const inventory = await takeInventory(workspace).catch(() => undefined);
  removeRefLocks(git, keptRefOf(journal.run));
  await keepAbandoned(workspace, await keepCommits(workspace, inventory));
  await emptyFolder(workspace, inventory);
  await worktree.remove();
}

/** As `cleanUp`, for a run that goes on with its branch alone. */
export async function giveUpFolder(workspace: Workspace): Promise<void> {
  await stopServices(workspace.journal, "ended with the run's worktree");
  await checkpoint(workspace, "outside");
  await emptyFolder(workspace, await takeInventory(workspace).catch(() => undefined));
  await workspace.worktree.removeFolder();
}

async function emptyFolder(workspace: Workspace, inventory: Inventory | undefined): Promise<void> {
  const { journal, venue } = workspace;
  if (inventory) {
    const { strays, stashes } = inventory;
    if (stashes.length > 0)
      journal.append({ type: "notice", message: `What the run stashed is still in ${listNames(stashes)}.` });
    // After the work is safe, and while a `.env` that it may need is still there.
    await tearDown(workspace);
    await venue.remove();
    await keepFiles(workspace, unitsOf(strays), namesOf(strays));
  } else if (!isHalfCheckedOut(workspace)) {
    skipTeardown(workspace);
    await venue.remove();
    // git can't tell what is in this folder, so nothing proves that it is safe to delete.
    await keepFiles(workspace, [WHOLE_WORKTREE]);
  } else {
    await venue.remove();
  }
}

function isHalfCheckedOut({ journal: { run }, worktree }: Workspace): boolean {
  return !isReady(run) && worktree.adminDir !== undefined && !worktree.isWhole;
}

async function takeInventory(workspace: Workspace): Promise<Inventory> {
  const { journal, worktree } = workspace;
  await mendWorktree(workspace);
  const { base_commit, created_at } = journal.run;
  if (!worktree.isWhole) throw new Error("The worktree is not whole.");
  // What can't be fetched is left on the runner, and named.
  await workspace.venue.fetch("before_removal").catch(() => {});
  const [status, stashes] = await Promise.all([
    worktreeStatus(workspace),
    stashesOf(worktree.git, worktree.branch, created_at),
  ]);
  return withStagedCopy(worktree, status, base_commit ?? "", async ({ tree, git }) => ({
    head: status.head,
    files: tree,
    strays: await straysIn(worktree, git),
    stashes,
  }));
}

/** Gives the other commits that it has seen, which must be kept too. */
async function keepCommits(workspace: Workspace, inventory: Inventory | undefined): Promise<string[]> {
  const { journal, git, worktree } = workspace;
  const { head, kept_ref } = journal.run;
  const ref = keptRefOf(journal.run);
  const [tip, earlier] = await Promise.all([tipOf(git, worktree.branch), commitOfRef(git, ref)]);
  const commits = [tip, head, inventory?.head];
  if (!kept_ref || !earlier) {
    const commit = await commitOf(workspace, inventory?.files, commits);
    // The run was discarded and brought back, or a clean-up was cut short.
    if (earlier) await pin(workspace, earlier);
    await setRef(git, ref, commit);
    await journal.write({ type: "work_kept", ref, commit });
    return [];
  }
  // Somebody may have worked there since. What is only missing was moved out by a clean-up that was cut short.
  const hasLaterWork = inventory
    ? (await changedEntries(git, earlier, inventory.files)).some(({ mode }) => mode !== ABSENT)
    : tip && !(await isAncestor(git, tip, earlier));
  if (!hasLaterWork) return commits.flatMap((commit) => commit ?? []);
  const leftover = keptRefOf(journal.run, "leftover");
  const commit = await commitOf(workspace, inventory?.files, [...commits, await commitOfRef(git, leftover)]);
  await journal.write({ type: "notice", message: `Later edits in the worktree are kept at ${leftover}.` });
  await setRef(git, leftover, commit);
  return [];
}
