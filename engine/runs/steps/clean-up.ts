import { existsSync, lstatSync, mkdirSync, renameSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { messageOf } from "../../contract/errors.ts";
import type { NewEvent } from "../../contract/events.ts";
import { commitTree, setRef, treeOfWorktree } from "../../git/commit.ts";
import { tipOf } from "../../git/repository.ts";
import { statusOf } from "../../git/status.ts";
import { ifExists } from "../../system/files.ts";
import type { HeldRun } from "../held-run.ts";
import { finish } from "../transitions.ts";

export const KEPT_REFS = "refs/vibe/";

/** Ends a run that the base was seen to hold, or whose pull request is open. */
export async function finishMerged(held: HeldRun): Promise<void> {
  const { journal } = held;
  await cleanUp(held).catch((error: unknown) => {
    journal.append({
      type: "notice",
      message: `The change is delivered, but its worktree is still there. ${messageOf(error)}`,
    });
  });
  await journal.write(
    ...finish(journal.run, { status: "done", outcome: journal.run.pull_request ? "pull_request" : "merged" }),
  );
}

/** Cleans up, and gives the events that end the run. With its work kept, a worktree that won't go doesn't prevent that. */
export async function discardWork(held: HeldRun, by?: string): Promise<NewEvent[]> {
  const { journal } = held;
  await cleanUp(held).catch((error: unknown) => {
    if (!journal.run.kept_ref) throw error;
    journal.append({
      type: "notice",
      message: `The work is kept, but its worktree or branch is still there. ${messageOf(error)}`,
    });
  });
  return finish(journal.run, { status: "done", outcome: "discarded", by });
}

/** Puts the run's commits and uncommitted edits under a ref, and only then removes its worktree and branch. */
export async function cleanUp(held: HeldRun): Promise<void> {
  const { journal, git, worktree } = held;
  const { id, uuid, head, progress, kept_ref } = journal.run;
  if (!head) return;
  await worktree.repair();
  const tip = await tipOf(git, worktree.branch);
  let commit = tip ?? head;
  if (worktree.isWhole) {
    const status = await statusOf(worktree.git, progress.copied);
    const parents = [...new Set([head, commit, status.head ?? head])];
    // A removal that was cut short looks like edits, and must not replace what was kept before it.
    if (!kept_ref && (status.changed.length > 0 || parents.length > 1)) {
      commit = await commitTree(git, await treeOfWorktree(worktree, status), parents, "Edits left in the worktree");
    }
    setAside(held, status.unfit);
  } else if (!kept_ref && progress.ready && ifExists(() => lstatSync(worktree.path))?.isDirectory()) {
    // git can't tell what is in this folder, so nothing proves that it is safe to delete.
    setAside(held, ["."]);
  }
  if (!kept_ref) {
    const ref = `${KEPT_REFS}${id}-${uuid}`;
    await setRef(git, ref, commit);
    await journal.write({ type: "work_kept", ref, commit });
  }
  await worktree.remove();
}

/** Moves what no commit can hold out of the worktree. */
export function setAside({ project, journal, worktree }: HeldRun, paths: string[], subfolder = ""): void {
  const folder = join(project.dataDir, "left-out", basename(worktree.path), subfolder);
  const present = paths.filter((path) => existsSync(join(worktree.path, path)));
  for (const path of present) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    renameSync(join(worktree.path, path), join(folder, path));
  }
  if (present.length > 0)
    journal.append({ type: "notice", message: `Files that are in no commit were moved to ${folder}.` });
}
