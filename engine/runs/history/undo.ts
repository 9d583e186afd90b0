import { readFileSync } from "node:fs";
import { join } from "node:path";
import { VibeError } from "../../contract/errors.ts";
import type { Run } from "../../contract/run.ts";
import { listNames, shortCommit } from "../../contract/wording.ts";
import { filesNamedIn, findLanded, planFastForward, trailerOf } from "../../git/land.ts";
import { baseCommitOf } from "../../git/merge.ts";
import { commitOfRef, hasCommit, tipOf } from "../../git/repository.ts";
import { commitRevert, undoTrailerOf } from "../../git/revert.ts";
import { runToCompletion } from "../../system/supervisor.ts";
import { BaseClaim } from "../base-claim.ts";
import type { CommandContext } from "../command-context.ts";
import type { HeldRun } from "../held-run.ts";
import { changesOf } from "../steps/checkpoint.ts";
import { requireIdentity } from "../task.ts";

/** Another run can hold the base through all its checks, and this run takes no other command meanwhile. */
const BASE_WAIT_MS = 30_000;

export async function undo(context: CommandContext): Promise<void> {
  const { project, journal } = context;
  if (journal.run.outcome === "discarded") return restore(context);
  if (journal.run.outcome !== "merged") throw nothingToUndo(journal.run);
  await requireIdentity(project);
  const claim = new BaseClaim(project, journal.run.base);
  const patience = AbortSignal.timeout(BASE_WAIT_MS);
  try {
    await claim.take(patience).catch((error: unknown) => {
      if (!patience.aborted) throw error;
      throw refusal(`Another change is landing on ${journal.run.base}. Try again once it has.`);
    });
    if (!(await settleRevert(context))) await revert(context, claim.key);
  } finally {
    claim.release();
  }
}

/** Records whether the base holds the undo that was landing, if one was. Nothing is believed but git. */
export async function settleRevert({ journal, git }: HeldRun): Promise<boolean> {
  const { base, uuid, progress } = journal.run;
  if (!progress.revert) return false;
  const { commit: expected, base_commit: since } = progress.revert;
  const commit = await findLanded(git, { base, since, commit: expected, trailer: undoTrailerOf(uuid) });
  await journal.write(commit ? { type: "reverted", commit, base } : { type: "revert_abandoned" });
  return commit !== undefined;
}

async function revert(context: CommandContext, key: string): Promise<void> {
  const { project, journal, git, by } = context;
  const { id, uuid, base, base_commit, merged_commit } = journal.run;
  const tip = await tipOf(git, base);
  if (!tip) throw refusal(`The base branch ${base} is gone. Restore it, then try again.`);
  const search = { base, since: base_commit ?? "", commit: merged_commit ?? "", trailer: trailerOf(uuid) };
  const landed = await findLanded(git, search);
  if (!landed) throw refusal(`${base} no longer has the commit of run ${id}, so there is nothing to undo.`);

  const result = await commitRevert(git, tip, landed, uuid);
  if (result === "nothing_to_revert") throw refusal(`The change of run ${id} is already gone from ${base}.`);
  if ("conflicts" in result) {
    const advice = `Run "git revert ${shortCommit(landed)}" and resolve them, or give that to an agent as a task.`;
    throw refusal(`Later commits on ${base} conflict with undoing ${id}: ${listNames(result.conflicts)}. ${advice}`);
  }
  const { commit } = result;
  const plan = await planFastForward(project.git, { base, commit, tip, key });
  if ("inTheWay" in plan) throw editsInTheWay(plan.inTheWay);

  await journal.write({ type: "revert_started", commit, reverts: landed, base_commit: tip, by });
  const outputFile = join(journal.folder.traces, "undo.txt");
  await runToCompletion(plan, outputFile);
  await journal.secrets.maskFile(outputFile);
  if (await settleRevert(context)) return;
  const output = readFileSync(outputFile, "utf8").trim();
  const files = filesNamedIn(output);
  if (files.length > 0) throw editsInTheWay(files);
  throw new VibeError("git_failed", `git could not move ${base}. Clear the cause, then try again.\n\n${output}`);
}

/** One event does it all: the branch and the worktree are rebuilt from the commit when the run is resumed. */
async function restore(context: CommandContext): Promise<void> {
  const { journal, git, by, log } = context;
  const { id, base, base_commit: known, head, kept_ref } = journal.run;
  if (!head || !known) return log({ type: "restored", by });
  const commit = (kept_ref && (await commitOfRef(git, kept_ref))) || head;
  if (!(await hasCommit(git, commit))) {
    throw new VibeError("not_found", `git no longer has the work of run ${id}. Create a new task instead.`);
  }
  const base_commit = await baseCommitOf(git, base, commit, known);
  await log({ type: "restored", commit, base_commit, changes: await changesOf(context, base_commit, commit), by });
}

function nothingToUndo({ id, status, outcome, revert_commit, pull_request }: Run): VibeError {
  if (revert_commit) return refusal(`Run ${id} is already undone, by the commit ${shortCommit(revert_commit)}.`);
  if (outcome === "pull_request") return refusal(`Run ${id} is a pull request. Close or revert ${pull_request?.url}`);
  const state = status === "draft" ? "a draft" : status;
  return refusal(`Run ${id} is ${state}. Only a merged or discarded run can be undone. Rewind or discard it instead.`);
}

function editsInTheWay(files: string[]): VibeError {
  const advice = "Commit, stash or move them, then try again. Nothing of yours was touched.";
  return refusal(`Your uncommitted changes are in the way: ${listNames(files)}. ${advice}`);
}

function refusal(message: string): VibeError {
  return new VibeError("wrong_state", message);
}
