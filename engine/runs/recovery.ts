import { accessSync, constants } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { VibeError } from "../contract/errors.ts";
import { isBeingDiscarded, isBeingTakenBack, isWorking, type Run } from "../contract/run.ts";
import { awaitFastForwards } from "../git/fast-forward.ts";
import { tryClaim, type Claim } from "../store/claim.ts";
import type { RunFolder } from "../store/layout.ts";
import { writeTrace } from "../store/traces.ts";
import { BaseClaim } from "../workflows/shared/base-claim.ts";
import { isTerminalGone, takeBack } from "../workflows/terminal/hand-over.ts";
import { refuseForeignRun, type HeldRun } from "../workspace/workspace.ts";
import { finishRewind } from "../workflows/rewind/rewind.ts";
import { settleRevert } from "../workflows/undo/undo.ts";
import type { Project } from "../tasks/project.ts";
import { discardWork, finishMerged } from "../workspace/clean-up.ts";
import { settle } from "../workflows/merge/land.ts";
import { withdraw } from "../contract/transitions.ts";
import { GIT_WAIT_MS, stopOrphans } from "../workspace/mend.ts";

const HOST_DIED = "The process that was driving this run ended unexpectedly. Nothing is lost: resume to carry on.";

const TERMINAL_GONE = "The terminal that had this run is gone. Its edits are kept: resume to check them.";

/** A slow post-merge hook must not hold up whoever found the run. Resuming waits for as long as it takes. */
const LANDING_WAIT_MS = 10_000;
const OTHER_RECOVERY_WAIT_MS = GIT_WAIT_MS + LANDING_WAIT_MS + 5000;
const POLL_MS = 25;

/** Waits for any recovery by another process, so that nobody shows the run as working meanwhile. */
export async function claimRecovery(folder: RunFolder): Promise<Claim> {
  folder.refuseLinks();
  // On a read-only disk, Node's recursive mkdir would say that the folder is missing.
  accessSync(folder.path, constants.W_OK);
  for (const deadline = Date.now() + OTHER_RECOVERY_WAIT_MS; Date.now() < deadline; await sleep(POLL_MS)) {
    const claim = tryClaim(folder.recovery);
    if (claim) return claim;
  }
  throw new VibeError("owner_unresponsive", "Another process is recovering the run. If it is suspended, wake it.");
}

/** For a run that nobody holds: whether its log still speaks of a process that is gone. */
export function needsRecovery({ dataDir }: Project, run: Run): boolean {
  return isWorking(run) || isBeingTakenBack(run) || isTerminalGone(dataDir, run);
}

/**
 * Makes the log true again for a run whose owner died at work, or whose terminal vanished. Nothing is restarted.
 *
 * @param reason Why the owner stopped, if it could say.
 */
export async function recover(held: HeldRun, reason = HOST_DIED): Promise<void> {
  const { journal, worktree } = held;
  if (journal.run.progress.terminal) {
    await refuseForeignRun(held.project, journal.folder);
    await takeBack(held);
    return journal.write({ type: "interrupted", reason: TERMINAL_GONE });
  }
  await stopOrphans(journal.run);
  worktree.removeStaleLocks();
  const { status, progress, merged_commit, pull_request } = journal.run;
  const isDelivering = Boolean(progress.landing ?? merged_commit ?? pull_request);
  if (status === "running" && (isDelivering || isBeingTakenBack(journal.run))) journal.append({ type: "recovering" });
  if (progress.rewind) {
    await refuseForeignRun(held.project, journal.folder);
    await finishRewind(held);
    return;
  }
  if (isBeingDiscarded(journal.run)) {
    await refuseForeignRun(held.project, journal.folder);
    return journal.write(...(await discardWork(held)));
  }
  // If git can't tell now, resuming or undoing asks it again.
  if (isDelivering) await rollForward(held).catch(() => {});
  if (journal.run.status === "done") return;

  for (const call of journal.run.progress.open_calls) {
    const output_file = writeTrace(journal.folder, call, "");
    journal.append({
      type: "tool_returned",
      call,
      is_error: true,
      abandoned: true,
      preview: "",
      output_chars: 0,
      output_file,
    });
  }
  await journal.write(...withdraw(journal.run.approvals, "The agent's host died before this was answered."), {
    type: "interrupted",
    reason,
  });
}

/** Sees a landing or an undo that was under way to its end. */
export async function rollForward(held: HeldRun): Promise<void> {
  const { project, journal } = held;
  await refuseForeignRun(project, journal.folder);
  await awaitFastForwards(new BaseClaim(project, journal.run.base).key, AbortSignal.timeout(LANDING_WAIT_MS));
  if (journal.run.progress.landing) await settle(held);
  if (journal.run.progress.revert) await settleRevert(held);
  else if (journal.run.merged_commit || journal.run.pull_request) await finishMerged(held);
}
