import type { EventOf } from "../../contract/events.ts";
import type { Changes } from "../../contract/values.ts";
import { commitAll, setRef } from "../../git/commit.ts";
import { changedFiles, totalsOf } from "../../git/diff.ts";
import { baseCommitOf, isCleanMerge } from "../../git/merge.ts";
import { tipOf } from "../../git/repository.ts";
import { statusOf, type WorktreeStatus } from "../../git/status.ts";
import type { HeldRun } from "../held-run.ts";
import { setEditsAside } from "./set-aside.ts";

type Cause = EventOf<"committed">["cause"];

const SUBJECTS: Record<Cause, string> = {
  agent: "Checkpoint after the agent's turn",
  outside: "Checkpoint of edits made outside a turn",
  checks: "Checkpoint of what the checks changed",
  hook: "Checkpoint of what a commit hook changed",
  terminal: "Checkpoint of edits made in a terminal",
};

const LEFT_OUT_REASON = "A checkpoint takes no file over 50 MiB, and no repository inside the worktree.";

/**
 * Commits whatever has changed in the worktree, by anyone's hand, and logs it. True if the run's head moved.
 * After a turn that was only to read, it sets the changes aside instead.
 */
export async function checkpoint(held: HeldRun, cause: Cause): Promise<boolean> {
  const { journal, git, worktree } = held;
  const { head: before, base, base_commit: known, progress } = journal.run;
  if (!before || !known || !worktree.isWhole) return false;

  const status = await statusOnBranch(held, before);
  if (progress.read_only) {
    await setEditsAside(held, status, before);
    return false;
  }
  // Committing erases git's own record of a conflict, so the log must have it first.
  if (status.unmerged.some((file) => !progress.conflicts.includes(file))) {
    await journal.write({ type: "conflicts_found", files: status.unmerged });
  }
  const unfit = status.unfit.filter((file) => !progress.left_out.includes(file));
  if (unfit.length > 0) journal.append({ type: "files_left_out", files: unfit, reason: LEFT_OUT_REASON });

  const isDirty = status.changed.length > 0 || worktree.hasAdminFile("MERGE_HEAD");
  const commit = isDirty ? await commitAll(worktree, status, SUBJECTS[cause]) : status.head;
  if (!commit || commit === before) return false;
  const [files, base_commit] = await Promise.all([
    changedFiles(git, before, commit),
    baseCommitOf(git, base, commit, known),
  ]);
  const changes = base_commit === before ? totalsOf(files) : await changesOf(held, base_commit, commit);
  // A host that died while catching up with the base leaves such a merge. It holds nothing new to approve.
  const isCatchUp =
    cause === "outside" && base_commit !== known && (await isCleanMerge(git, commit, before, base_commit));
  const moved = { commit, base_commit, changes };
  await journal.write(
    isCatchUp
      ? { type: "base_merged", ...moved }
      : { type: "committed", ...moved, files: files.map(({ path }) => path), cause },
  );
  return true;
}

export async function changesOf({ git }: HeldRun, from: string, to: string): Promise<Changes> {
  return totalsOf(await changedFiles(git, from, to));
}

/** An agent may have switched branches or deleted the run's, and a landing that was cut short leaves HEAD detached. */
async function statusOnBranch({ journal, git, worktree }: HeldRun, head: string): Promise<WorktreeStatus> {
  const { copied } = journal.run.progress;
  const status = await statusOf(worktree.git, copied);
  if (status.head && status.branch === worktree.branch) return status;
  if (!(await tipOf(git, worktree.branch))) await setRef(git, `refs/heads/${worktree.branch}`, head);
  await worktree.attach();
  return statusOf(worktree.git, copied);
}
