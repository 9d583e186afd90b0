// What a run has that its branch on the remote lacks.
import type { ChangedFile } from "../../contract/operations.ts";
import { remoteBranchOf } from "../../contract/parts/published.ts";
import type { Run } from "../../contract/run.ts";
import { changedFiles } from "../../git/diff.ts";
import type { Git } from "../../git/git.ts";
import { onLaterBase } from "../../git/merge.ts";
import { isAncestor, mergeBaseOf } from "../../git/repository.ts";

export interface Unpushed {
  /** What to compare the run's files with, to see what is new. The base's own changes are not. */
  from: string;
  files: ChangedFile[];
  /** Of the commit to push: the branch's tip, and the base if the run has merged a later one. */
  parents: [tip: string, merged?: string];
  isNothing: boolean;
}

/** Undefined for a run that has no such branch. */
export async function unpushedOf(git: Git, run: Run): Promise<Unpushed | undefined> {
  const tip = remoteBranchOf(run)?.tip;
  const { head, base_commit: base } = run;
  if (!tip || !head || !base) return undefined;
  if (await isAncestor(git, base, tip)) {
    const files = await changedFiles(git, tip, head);
    return { from: tip, files, parents: [tip], isNothing: files.length === 0 };
  }
  const from = await onLaterBase(git, [(await mergeBaseOf(git, base, tip)) ?? base, tip], base);
  return { from, files: await changedFiles(git, from, head), parents: [tip, base], isNothing: false };
}
