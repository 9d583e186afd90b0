import { accessSync, constants } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { unfinishedStage } from "../contract/decide.ts";
import { VibeError } from "../contract/errors.ts";
import { openTrialOf } from "../contract/parts/evidence.ts";
import { hasIdleAgent, session } from "../contract/parts/session.ts";
import { isWorking } from "../contract/run.ts";
import { withdraw } from "../contract/transitions.ts";
import { tryClaim, type Claim } from "../store/claim.ts";
import type { Journal } from "../store/journal.ts";
import type { RunFolder } from "../store/layout.ts";
import { writeTrace } from "../store/traces.ts";
import { workFor } from "../workflows/all.ts";
import { MOVE_WAIT_MS } from "../workflows/common/base-claim.ts";
import { GIT_WAIT_MS, stopOrphans } from "../workspace/mend.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { refuseForeignRun } from "./foreign.ts";

const HOST_DIED = "The process that was driving this run ended unexpectedly. Nothing is lost: resume to carry on.";

const OTHER_RECOVERY_WAIT_MS = GIT_WAIT_MS + MOVE_WAIT_MS + 5000;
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

/**
 * Makes the log true again for a run that needs recovery. What a stage had begun is seen through, and nothing is restarted.
 *
 * @param reason Why the owner stopped, if it could say.
 */
export async function recover(workspace: Workspace, reason = HOST_DIED): Promise<void> {
  const { journal, git, worktree } = workspace;
  await stopOrphans(journal.run);
  worktree.removeStaleLocks();
  const stage = unfinishedStage(journal.run);
  if ((stage ?? openTrialOf(journal.run)) && journal.run.status === "running") journal.append({ type: "recovering" });
  if (openTrialOf(journal.run)) {
    await refuseForeignRun(git, journal.folder);
    await (await import("../workflows/common/trial.ts")).abandonTrial(workspace);
  }
  if (stage) {
    await seeThrough(workspace).catch(async (error: unknown) => {
      if (!(await workFor(stage)).recovery?.canWait) throw error;
    });
  }
  if (isWorking(journal.run)) await interrupt(journal, reason);
  if (hasIdleAgent(journal.run)) await journal.write({ type: "agent_stopped" });
}

/** Finishes whatever a stage has begun and left, if anything. */
export async function seeThrough(workspace: Workspace): Promise<void> {
  const { journal, git } = workspace;
  const stage = unfinishedStage(journal.run);
  if (!stage) return;
  await refuseForeignRun(git, journal.folder);
  await (await workFor(stage)).recovery?.finish(workspace);
}

async function interrupt(journal: Journal, reason: string): Promise<void> {
  for (const call of session.stateOf(journal.run).open_calls) {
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
