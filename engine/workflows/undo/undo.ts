import { requireAllowed } from "../../contract/decide.ts";
import { VibeError } from "../../contract/errors.ts";
import { brought } from "../../contract/parts/brought.ts";
import { baseRefOf } from "../../contract/parts/published.ts";
import { undo } from "../../contract/stages/undo.ts";
import { listNames, shortCommit } from "../../contract/wording.ts";
import { findLanded } from "../../git/fast-forward.ts";
import { requireIdentity } from "../../git/identity.ts";
import { trailerOf } from "../../git/land.ts";
import { baseCommitOf } from "../../git/merge.ts";
import { putBack } from "../../git/replace-edits.ts";
import { commitOfRef, hasCommit, tipOf } from "../../git/repository.ts";
import { commitRevert, holdsOnly, undoTrailerOf } from "../../git/revert.ts";
import { changesOf } from "../../workspace/checkpoint.ts";
import { keptRefOf, pin } from "../../workspace/refs.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { BaseClaim } from "../common/base-claim.ts";
import { confirmMove, moveBase } from "../common/move-base.ts";
import { asOnBase } from "../common/reverts.ts";
import type { CommandContext } from "../work.ts";
import { withEditsBack } from "./give-back.ts";

/** Another run can hold the base through all its checks, and this run takes no other command meanwhile. */
const BASE_WAIT_MS = 30_000;

export async function undoRun(context: CommandContext): Promise<void> {
  const { workspace, by } = context;
  const { journal } = workspace;
  // An undo that was reverted by hand can be done again.
  const [run = journal.run] = journal.run.revert_commit ? await asOnBase(workspace.git, [journal.run]) : [];
  requireAllowed(run, "undo");
  if (journal.run.outcome === "discarded") return restore(context);
  await requireIdentity(workspace.git);
  const claim = new BaseClaim(journal);
  const patience = AbortSignal.timeout(BASE_WAIT_MS);
  try {
    await claim.take(patience).catch((error: unknown) => {
      if (!patience.aborted) throw error;
      throw refusal(`Another change is landing on ${journal.run.base}. Try again once it has.`);
    });
    if (!(await settleRevert(workspace))) await revert(workspace, claim.key, by);
  } finally {
    claim.release();
  }
}

/** Records whether the base holds the undo that was landing, if one was. Nothing is believed but git. */
export async function settleRevert(workspace: Workspace): Promise<boolean> {
  const { journal, git } = workspace;
  const { base, uuid } = journal.run;
  const { revert: begun } = undo.stateOf(journal.run);
  if (!begun) return false;
  const move = { base, tip: begun.base_commit, commit: begun.commit, at: begun.at };
  const commit = await confirmMove(git, move, undoTrailerOf(uuid));
  if (commit && begun.gives_back) {
    const bytes = brought.stateOf(journal.run).bytes ?? undefined;
    const isBack = await putBack(git, base, begun.commit, { files: begun.gives_back, index: begun.commit, bytes });
    const where = isBack
      ? "back in your checkout, uncommitted"
      : `at ${keptRefOf(journal.run, "replaced")}, since your checkout has moved on`;
    journal.append({ type: "notice", message: `The edits that the run began with are ${where}.` });
  }
  await journal.write(commit ? { type: "reverted", commit, base } : { type: "revert_abandoned" });
  return commit !== undefined;
}

async function revert(workspace: Workspace, key: string, by: string): Promise<void> {
  const { journal, git } = workspace;
  const { id, uuid, title, base, base_commit, head, merged_commit, revert_commit: earlier } = journal.run;
  const tip = await tipOf(git, base);
  if (!tip) throw refusal(`The base branch ${base} is gone. Restore it, then try again.`);
  const landed = await findLanded(git, { base, tip: base_commit ?? "", commit: merged_commit ?? "" }, trailerOf(uuid));
  if (!landed) throw refusal(`${base} no longer has the commit of run ${id}, so there is nothing to undo.`);

  // A commit that was squashed or amended can hold other work too, which is not the run's to undo.
  const range: [string, string] = [base_commit ?? "", head ?? ""];
  const isWhole = (await hasCommit(git, `${landed}^`)) && (await holdsOnly(git, landed, range));
  const result = await commitRevert(git, { tip, landed, uuid, part: isWhole ? undefined : { range, title } });
  if (result === "nothing_to_revert") throw refusal(`The change of run ${id} is already gone from ${base}.`);
  if ("conflicts" in result) {
    const byHand = isWhole ? `Run "git revert ${shortCommit(landed)}" and resolve them` : "Take it out by hand";
    const advice = `${byHand}, or give that to an agent as a task.`;
    throw refusal(`Later commits on ${base} conflict with undoing ${id}: ${listNames(result.conflicts)}. ${advice}`);
  }
  const { commit } = result;
  const gives_back = await withEditsBack(workspace, commit);
  const begin = async (): Promise<boolean> => {
    await journal.write({ type: "revert_started", commit, reverts: landed, gives_back, base_commit: tip, by });
    return true;
  };
  const obstacle = await moveBase(
    workspace,
    { base, tip, commit },
    { key, purpose: "undo", begin, settle: () => settleRevert(workspace) },
  );
  if (obstacle) throw obstacle;
  if (journal.run.revert_commit === earlier) throw refusal(`${base} moved just now, so nothing was undone. Try again.`);
}

/** One event does it all: the branch and the worktree are rebuilt from the commit when the run is resumed. */
async function restore({ workspace, by, log }: CommandContext): Promise<void> {
  const { journal, git } = workspace;
  const { id, base_commit: known, head, kept_ref } = journal.run;
  if (!head || !known) return log({ type: "restored", by });
  const commit = (kept_ref && (await commitOfRef(git, kept_ref))) || head;
  if (!(await hasCommit(git, commit))) {
    throw new VibeError("not_found", `git no longer has the work of run ${id}. Create a new task instead.`);
  }
  const base_commit = await baseCommitOf(git, baseRefOf(journal.run), [commit], [known]);
  await pin(workspace, commit);
  await log({ type: "restored", commit, base_commit, changes: await changesOf(workspace, base_commit, commit), by });
}

function refusal(message: string): VibeError {
  return new VibeError("wrong_state", message);
}
