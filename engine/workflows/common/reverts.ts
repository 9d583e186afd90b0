// A person can revert a run's commit, or its undo, with git alone. The log can't know that, so readers ask git.
import { join } from "node:path";
import type { Run } from "../../contract/run.ts";
import { commonDirOf } from "../../git/git-dirs.ts";
import type { Git } from "../../git/git.ts";
import { trailerOf } from "../../git/land.ts";
import { revertsOn } from "../../git/revert.ts";
import { stampOf } from "../../system/files.ts";

/** git's dates are whole seconds, and can come from another machine's clock. */
const CLOCK_SLACK_MS = 24 * 60 * 60_000;

/** On a branch that lasts, which a subtask's doesn't. */
export function hasLanded({ outcome, parent }: Run): boolean {
  return !parent && (outcome === "merged" || outcome === "reverted");
}

/** The runs, each `merged` or `reverted` as its base now has it. One that git agrees with stays the same object. */
export async function asOnBase(git: Git, runs: Run[]): Promise<Run[]> {
  const landed = runs.filter(hasLanded);
  const oldest = landed.reduce((time, run) => Math.min(time, Date.parse(run.created_at) || 0), Date.now());
  const corrected = new Map<Run, Run>();
  for (const base of new Set(landed.map((run) => run.base))) {
    // Without git, the log's word stands.
    const revertOf = await revertsOn(git, base, new Date(oldest - CLOCK_SLACK_MS)).catch(() => () => undefined);
    for (const run of landed.filter((other) => other.base === base)) {
      const revert_commit = revertOf(run.merged_commit ?? "", trailerOf(run.uuid)) ?? null;
      const isUndoReverted = run.revert_commit !== null && revertOf(run.revert_commit) !== undefined;
      if (run.outcome === "merged" && revert_commit) corrected.set(run, { ...run, outcome: "reverted", revert_commit });
      else if (isUndoReverted)
        corrected.set(run, { ...run, outcome: revert_commit ? "reverted" : "merged", revert_commit });
    }
  }
  return runs.map((run) => corrected.get(run) ?? run);
}

/** Text that changes whenever one of the branches moves. It starts no git. */
export function stampOfBranches(git: Git, branches: Iterable<string>): string {
  const folder = commonDirOf(git.cwd);
  const files = ["packed-refs", "reftable/tables.list", ...[...branches].map((branch) => `refs/heads/${branch}`)];
  return folder ? files.map((file) => stampOf(join(folder, file))).join() : "";
}
