import { Pause } from "../../contract/pause.ts";
import type { Run } from "../../contract/run.ts";
import { approvedAt, gate } from "../../contract/stages/gate.ts";
import { notices } from "../../contract/transitions.ts";
import { isSameChange } from "../../git/same-change.ts";
import { alignSubmodules } from "../../git/submodules.ts";
import { forgetMerge, mergeBase } from "../../workspace/base-merge.ts";
import { changesOf, commitWorktree } from "../../workspace/checkpoint.ts";
import { whileChanging } from "../../workspace/mend.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { handOverMerge } from "./merge-conflicts.ts";

/**
 * Merges the base's tip into the run, and hands any conflict to the agent.
 *
 * @param known The commit of the base that both sides are measured from.
 * @param base What to call it.
 */
export function catchUp(
  workspace: Workspace,
  known: string,
  tip: string,
  base = workspace.journal.run.base,
): Promise<void> {
  return whileChanging(workspace, false, () => mergeAndCommit(workspace, known, tip, base));
}

async function mergeAndCommit(workspace: Workspace, known: string, tip: string, base: string): Promise<void> {
  const { journal, git, worktree } = workspace;
  const hadChange = journal.run.changes.files > 0;
  const wanted = wantedChange(journal.run);
  const status = await mergeBase(workspace, known, tip);
  const problems = await alignSubmodules(worktree.git, worktree.project);
  journal.append(...notices(problems));
  if (status.unmerged.size > 0) return handOverMerge(workspace, status);

  const commit = await commitWorktree(workspace, status, tip, `Merge ${base}`);
  const changes = await changesOf(workspace, tip, commit);
  // Before the merge, so that a log which is cut between the two keeps no approval.
  if (!(await isSameChange(git, wanted, [tip, commit]))) {
    journal.append({
      type: "caution_raised",
      text: `Merging the newer ${base} altered the change, though git saw no conflict.`,
    });
  }
  await journal.write({ type: "base_merged", commit, base_commit: tip, changes });
  forgetMerge(worktree);
  // A stacked run can follow another before it has changed anything.
  if (changes.files === 0 && hadChange)
    throw new Pause("no_changes", `${base} already has this change. Discard the run, or ask for more.`);
}

/** An approved change is taken as it was approved: a base that had a part of it may since have dropped that part. */
function wantedChange(run: Run): [from: string, to: string] {
  const { reviewed_base } = gate.stateOf(run);
  if (approvedAt(run) && reviewed_base && run.reviewed_commit) return [reviewed_base, run.reviewed_commit];
  return [run.base_commit ?? "", run.head ?? ""];
}
