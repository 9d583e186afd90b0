import { requireAllowed } from "../../contract/decide.ts";
import { VibeError } from "../../contract/errors.ts";
import type { NewEvent } from "../../contract/events.ts";
import { wrongState } from "../../contract/parts/part.ts";
import { finish } from "../../contract/transitions.ts";
import { checkpoint } from "../../workspace/checkpoint.ts";
import { cleanUpOrSay } from "../../workspace/clean-up.ts";
import { stopOrphans } from "../../workspace/mend.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { CommandContext } from "../work.ts";

export async function discardRun({ workspace, by, log, stop, seeThrough }: CommandContext): Promise<void> {
  const { journal } = workspace;
  await stop();
  requireAllowed(journal.run, "discard");
  await seeThrough();
  if (journal.run.outcome) {
    throw VibeError.fromBody(wrongState(journal.run, "Its change was delivered before it could be discarded."));
  }
  // A discard that was killed may have left its git running.
  await stopOrphans(journal.run);
  // If no checkpoint can be made, the clean-up keeps the files in another way.
  await checkpoint(workspace, "outside").catch(() => {});
  await log(...(await keepWork(workspace, by)));
}

/** Cleans up, and gives the events that end the run. */
export async function keepWork(workspace: Workspace, by?: string): Promise<NewEvent[]> {
  await cleanUpOrSay(workspace, "The work is kept");
  return finish(workspace.journal.run, { status: "done", outcome: "discarded", by });
}
