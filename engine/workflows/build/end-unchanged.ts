import { finish } from "../../contract/transitions.ts";
import { cleanUpOrSay } from "../../workspace/clean-up.ts";
import { nameLeftOut } from "../../workspace/strays.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { pauseUnchanged } from "./turn.ts";

/** Ends a scheduled run that found nothing to do. One that made only files that can't land still needs a person. */
export async function endUnchanged(workspace: Workspace, lastWords: string): Promise<void> {
  if ((await nameLeftOut(workspace)).length > 0) return pauseUnchanged(workspace, lastWords);
  // A follow-up has just come, and gets its turn.
  if (workspace.journal.run.queue.length > 0) return;
  await cleanUpOrSay(workspace, "Nothing was changed");
  await workspace.journal.write(...finish(workspace.journal.run, { status: "done", outcome: "unchanged" }));
}
