// Taking a run's claim, which is all that a host does before it may write the run's log.
import { refuseLaterRun } from "../contract/later.ts";
import type { Parsed } from "../contract/operations.ts";
import type { Run } from "../contract/run.ts";
import { tryClaim, type Claim } from "../store/claim.ts";
import { Journal } from "../store/journal.ts";
import type { RunFolder } from "../store/layout.ts";
import type { ProcessIdentity } from "../system/identity.ts";
import { createTask } from "../tasks/create.ts";
import { secretsOf, type Project } from "../tasks/project.ts";
import { logLostServices } from "../workspace/services/stop.ts";
import { openWorkspace, type Workspace } from "../workspace/workspace.ts";
import { needsRecovery, NOT_SAVED } from "./needs-recovery.ts";
import { notifyOfChanges } from "./notify.ts";
import { claimRecovery, recover } from "./recovery.ts";

export interface Held {
  claim: Claim;
  workspace: Workspace;
}

export async function claimNewRuns(project: Project, input: Parsed<"race">, source?: Run): Promise<Held[]> {
  const created = await createTask(project, input, source);
  try {
    return await Promise.all(
      created.map(async ({ journal, claim }) => {
        notifyOfChanges(project, journal);
        return { claim, workspace: await openWorkspace(project, journal) };
      }),
    );
  } catch (error) {
    // A run that a live process holds and doesn't drive would be queued for ever, and deaf to every command.
    await Promise.allSettled(created.map(({ journal, claim }) => journal.close().finally(() => claim.release())));
    throw error;
  }
}

/** Recovers the run too, if its last owner died at work. Undefined if another has it. */
export async function claimRun(
  project: Project,
  folder: RunFolder,
  despite?: ProcessIdentity,
): Promise<Held | undefined> {
  project.store.ensure();
  folder.refuseLinks();
  const claim = tryClaim(folder.claims, despite);
  if (!claim) return undefined;
  let journal: Journal | undefined;
  try {
    journal = await Journal.open(folder);
    journal.secrets.add(...secretsOf(project));
    // Its last owner may have changed it since it was read.
    refuseLaterRun(journal.run);
    notifyOfChanges(project, journal);
    if (await needsRecovery(journal.run, project.dataDir)) {
      const left = await openWorkspace(project, journal);
      await recover(left, claim.lastFailure && `${NOT_SAVED} ${claim.lastFailure}`).finally(() => left.venue.leave());
    }
    await logLostServices(journal);
    return { claim, workspace: await openWorkspace(project, journal) };
  } catch (error) {
    await journal?.close();
    claim.release(claim.lastFailure);
    throw error;
  }
}

/** For a reader, which lets the run go again. */
export async function recoverRun(project: Project, folder: RunFolder): Promise<void> {
  const turn = await claimRecovery(folder);
  try {
    const held = await claimRun(project, folder);
    await held?.workspace.journal.close().finally(() => held.claim.release());
  } finally {
    turn.release();
  }
}
