import { readFileSync } from "node:fs";
import { join } from "node:path";
import { VibeError } from "../../contract/errors.ts";
import { LIMITS } from "../../contract/limits.ts";
import { listNames } from "../../contract/wording.ts";
import { commitAll } from "../../git/commit.ts";
import { filesNamedIn, findLanded, planFastForward, trailerOf } from "../../git/land.ts";
import { planMerge } from "../../git/merge.ts";
import { tipOf } from "../../git/repository.ts";
import { statusOf } from "../../git/status.ts";
import { runLogged, runToCompletion } from "../../system/supervisor.ts";
import type { HeldRun } from "../held-run.ts";
import { handOverConflicts } from "./check.ts";
import { changesOf } from "./checkpoint.ts";
import { Pause, type StepContext } from "./context.ts";
import { squash } from "./squash.ts";

/** Lands the run's head on the base. If anything changes on the way, it returns early for that to be checked. */
export async function land(context: StepContext): Promise<void> {
  const { journal, git } = context;
  const { base } = journal.run;
  const tip = await tipOf(git, base);
  if (!tip) throw new Pause("landing_blocked", `The base branch ${base} is gone. Restore it, then resume.`);
  if (tip !== journal.run.base_commit) return catchUp(context, tip);
  const commit = await squash(context, tip);
  if (commit) await fastForward(context, tip, commit);
}

/** Records whether the base holds the commit that was landing. Nothing is believed but git. */
export async function settle({ journal, git, worktree }: HeldRun): Promise<void> {
  const { base, base_commit, uuid, progress } = journal.run;
  const commit = await findLanded(git, {
    base,
    since: base_commit ?? "",
    commit: progress.landing ?? "",
    trailer: trailerOf(uuid),
  });
  await journal.write(
    commit ? { type: "merged", commit, branch: worktree.branch, base } : { type: "landing_abandoned" },
  );
}

async function catchUp(context: StepContext, tip: string): Promise<void> {
  const { journal, worktree } = context;
  const { base, progress } = journal.run;
  const conflicts = await mergeBase(context, tip);
  if (conflicts.length > 0) {
    journal.append({ type: "conflicts_found", files: conflicts });
    return handOverConflicts(context, conflicts);
  }
  const commit = await commitAll(worktree, await statusOf(worktree.git, progress.copied), `Merge ${base}`);
  const changes = await changesOf(context, tip, commit);
  await journal.write({ type: "base_merged", commit, base_commit: tip, changes });
  if (changes.files === 0)
    throw new Pause("no_changes", `${base} already has this change. Discard the run, or ask for more.`);
}

/**
 * Gives the files that conflict. git reports on a merge between writing the files and the index, and a pipe to a dead
 * host would kill it there. So it writes to a file, and no cancel cuts it short either.
 */
async function mergeBase({ journal, worktree }: HeldRun, tip: string): Promise<string[]> {
  const { uuid, base_commit: known } = journal.run;
  const plan = await planMerge(worktree, known ?? "", tip);
  const outputFile = join(journal.folder.traces, "merge.txt");
  const { signal } = new AbortController();
  const { code } = await runLogged({ plan, shell: false, uuid, outputFile, timeoutMs: LIMITS.commandMs, signal });
  await journal.secrets.maskFile(outputFile);
  if (code === 0) return [];
  const { unmerged } = await statusOf(worktree.git, []);
  if (code === 1 && unmerged.length > 0) return unmerged;
  throw new VibeError("git_failed", `git merge failed: ${readFileSync(outputFile, "utf8").trim()}`);
}

async function fastForward(context: StepContext, tip: string, commit: string): Promise<void> {
  const { project, journal, git, baseClaim, signal } = context;
  const { base } = journal.run;
  const plan = await planFastForward(project.git, { base, commit, tip, key: baseClaim.key });
  if ("inTheWay" in plan) throw editsInTheWay(plan.inTheWay);

  // This is the last moment at which a follow-up or a cancel can hold the change back.
  signal.throwIfAborted();
  if (journal.run.queue.length > 0) return;
  await journal.write({ type: "landing_started", commit, base_commit: tip });
  const outputFile = join(journal.folder.traces, "landing.txt");
  await runToCompletion(plan, outputFile);
  await journal.secrets.maskFile(outputFile);
  await settle(context);
  if (journal.run.merged_commit || (await tipOf(git, base)) !== tip) return;

  const output = readFileSync(outputFile, "utf8").trim();
  const files = filesNamedIn(output);
  if (files.length > 0) throw editsInTheWay(files);
  throw new Pause("landing_blocked", `git could not move ${base}. Clear the cause, then resume.\n\n${output}`);
}

function editsInTheWay(files: string[]): Pause {
  const advice = "Commit, stash or move them, then resume. Nothing of yours was touched.";
  return new Pause("landing_blocked", `Your uncommitted changes are in the way: ${listNames(files)}. ${advice}`);
}
