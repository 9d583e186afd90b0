import { messageOf } from "../../contract/errors.ts";
import { trailerOf } from "../../git/land.ts";
import { tipOf } from "../../git/repository.ts";
import { isSameChange } from "../../git/same-change.ts";
import { alignSubmodules } from "../../git/submodules.ts";
import type { HeldRun } from "../../workspace/workspace.ts";
import { confirmMove, moveBase } from "../shared/move-base.ts";
import { forgetMerge, mergeBase } from "../../workspace/base-merge.ts";
import { whileChanging } from "../../workspace/mend.ts";
import { changesOf, commitWorktree } from "../../workspace/checkpoint.ts";
import { handOverMerge } from "../shared/conflicts.ts";
import { Pause, type StepContext } from "../step.ts";
import { cautionOnRivals } from "../shared/rivals.ts";
import { squash } from "../shared/squash.ts";

/** Lands the run's head on the base. If anything changes on the way, it returns early for that to be checked. */
export async function land(context: StepContext): Promise<void> {
  const { journal, git, baseClaim, signal } = context;
  const { base } = journal.run;
  const tip = await tipOf(git, base);
  if (!tip) throw new Pause("landing_blocked", `The base branch ${base} is gone. Restore it, then resume.`);
  if (await cautionOnRivals(context)) return;
  if (tip !== journal.run.base_commit) return whileChanging(context, false, () => catchUp(context, tip));
  const commit = await squash(context, tip);
  if (!commit) return;

  const begin = async (): Promise<boolean> => {
    // This is the last moment at which a follow-up or a cancel can hold the change back.
    signal.throwIfAborted();
    if (journal.run.queue.length > 0) return false;
    await journal.write({ type: "landing_started", commit, base_commit: tip });
    return true;
  };
  const mover = { key: baseClaim.key, retry: "resume", begin, settle: () => settle(context) } as const;
  const obstacle = await moveBase(context, { base, tip, commit }, mover);
  if (obstacle) throw new Pause("landing_blocked", obstacle.message);
}

/** Records whether the base holds the commit that was landing. True if it does. */
export async function settle(held: HeldRun): Promise<boolean> {
  const { journal, worktree } = held;
  const { base, base_commit, uuid, progress } = journal.run;
  const move = { base, tip: base_commit ?? "", commit: progress.landing ?? "" };
  const commit = await confirmMove(held, move, trailerOf(uuid)).catch((error: unknown) => {
    throw new Pause(
      "landing_blocked",
      `The change may or may not be on ${base}. Resume to look again.\n\n${messageOf(error)}`,
    );
  });
  await journal.write(
    commit ? { type: "merged", commit, branch: worktree.branch, base } : { type: "landing_abandoned" },
  );
  return commit !== undefined;
}

async function catchUp(context: StepContext, tip: string): Promise<void> {
  const { journal, git, worktree } = context;
  const { base, base_commit: known, head } = journal.run;
  const status = await mergeBase(context, tip);
  const problems = await alignSubmodules(worktree.git, worktree.project);
  for (const message of problems) journal.append({ type: "notice", message });
  if (status.unmerged.size > 0) return handOverMerge(context, status);

  const commit = await commitWorktree(context, status, tip, `Merge ${base}`);
  const changes = await changesOf(context, tip, commit);
  // Before the merge, so that a log which is cut between the two keeps no approval.
  if (!(await isSameChange(git, [known ?? "", head ?? ""], [tip, commit]))) {
    journal.append({
      type: "caution_raised",
      text: `Merging the newer ${base} altered the change, though git saw no conflict.`,
    });
  }
  await journal.write({ type: "base_merged", commit, base_commit: tip, changes });
  forgetMerge(worktree);
  if (changes.files === 0)
    throw new Pause("no_changes", `${base} already has this change. Discard the run, or ask for more.`);
}
