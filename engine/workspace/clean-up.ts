import { messageOf } from "../contract/errors.ts";
import type { NewEvent } from "../contract/events.ts";
import { listNames } from "../contract/wording.ts";
import { removeRefLocks, setRef } from "../git/commit.ts";
import { changedEntries, ABSENT } from "../git/diff.ts";
import type { LooseFile } from "../git/loose-files.ts";
import { stashesOf } from "../git/reflog.ts";
import { commitOfRef, tipOf } from "../git/repository.ts";
import { withStagedCopy } from "../git/stage.ts";
import type { HeldRun } from "./workspace.ts";
import { finish } from "../contract/transitions.ts";
import { keepFiles, unitsOf, WHOLE_WORKTREE } from "./keep-files.ts";
import { mendWorktree } from "./mend.ts";
import { commitOf, keepAbandoned, keptRefOf, pin } from "./refs.ts";
import { namesOf, straysIn } from "./strays.ts";
import { worktreeStatus } from "./worktree-status.ts";

/** All that a worktree holds. */
interface Inventory {
  head: string | null;
  /** The tree of its files, or the commit that has them. */
  files: string;
  strays: LooseFile[];
  stashes: string[];
}

/** Ends a run that the base was seen to hold, or whose pull request is open. */
export async function finishMerged(held: HeldRun): Promise<void> {
  const { journal } = held;
  await cleanUp(held).catch((error: unknown) => noteLeftovers(held, "The change is delivered", error));
  await journal.write(
    ...finish(journal.run, { status: "done", outcome: journal.run.pull_request ? "pull_request" : "merged" }),
  );
}

/** Cleans up, and gives the events that end the run. What can't be kept stays where it is, and doesn't prevent that. */
export async function discardWork(held: HeldRun, by?: string): Promise<NewEvent[]> {
  await cleanUp(held).catch((error: unknown) => noteLeftovers(held, "The work is kept", error));
  return finish(held.journal.run, { status: "done", outcome: "discarded", by });
}

function noteLeftovers({ journal, worktree }: HeldRun, lead: string, error: unknown): void {
  const leftover = worktree.exists
    ? `its worktree is still there, at ${worktree.path}`
    : `its branch ${worktree.branch} is still there`;
  journal.append({ type: "notice", message: `${lead}, but ${leftover}. ${messageOf(error)}` });
}

/**
 * Puts the run's commits and edits under refs and its strays in a folder, and only then removes its worktree and branch.
 * Safe to repeat, at any later time.
 */
export async function cleanUp(held: HeldRun): Promise<void> {
  const { journal, git, worktree } = held;
  if (!journal.run.head) return;
  const inventory = await takeInventory(held).catch(() => undefined);
  removeRefLocks(git, keptRefOf(journal.run));
  await keepAbandoned(held, await keepCommits(held, inventory));
  if (inventory) {
    const { strays, stashes } = inventory;
    if (stashes.length > 0)
      journal.append({ type: "notice", message: `What the run stashed is still in ${listNames(stashes)}.` });
    await keepFiles(held, unitsOf(strays), namesOf(strays));
  } else if (!isHalfCheckedOut(held)) {
    // git can't tell what is in this folder, so nothing proves that it is safe to delete.
    await keepFiles(held, [WHOLE_WORKTREE]);
  }
  await worktree.remove();
}

function isHalfCheckedOut({ journal: { run }, worktree }: HeldRun): boolean {
  return !run.progress.ready && worktree.adminDir !== undefined && !worktree.isWhole;
}

async function takeInventory(held: HeldRun): Promise<Inventory> {
  const { journal, worktree } = held;
  await mendWorktree(held);
  const { base_commit, created_at } = journal.run;
  if (!worktree.isWhole) throw new Error("The worktree is not whole.");
  const [status, stashes] = await Promise.all([
    worktreeStatus(held),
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
async function keepCommits(held: HeldRun, inventory: Inventory | undefined): Promise<string[]> {
  const { journal, git, worktree } = held;
  const { head, kept_ref } = journal.run;
  const ref = keptRefOf(journal.run);
  const [tip, earlier] = await Promise.all([tipOf(git, worktree.branch), commitOfRef(git, ref)]);
  const commits = [tip, head, inventory?.head];
  if (!kept_ref || !earlier) {
    const commit = await commitOf(held, inventory?.files, commits);
    // The run was discarded and brought back, or a clean-up was cut short.
    if (earlier) await pin(held, earlier);
    await setRef(git, ref, commit);
    await journal.write({ type: "work_kept", ref, commit });
    return [];
  }
  // Somebody may have worked there since. What is only missing was moved out by a clean-up that was cut short.
  const since = inventory ? await changedEntries(git, earlier, inventory.files) : [];
  if (since.every(({ mode }) => mode === ABSENT)) return commits.flatMap((commit) => commit ?? []);
  const leftover = keptRefOf(journal.run, "leftover");
  const commit = await commitOf(held, inventory?.files, [...commits, await commitOfRef(git, leftover)]);
  await journal.write({ type: "notice", message: `Later edits in the worktree are kept at ${leftover}.` });
  await setRef(git, leftover, commit);
  return [];
}
