import { finish } from "../../contract/transitions.ts";
import { cleanUpOrSay } from "../../workspace/clean-up.ts";
import type { Workspace } from "../../workspace/workspace.ts";

/** Ends a run whose change is delivered. It is never cut short, so that such a run is never shown as cancelled. */
export async function finishDelivered(
  workspace: Workspace,
  outcome: "merged" | "pull_request" | "pushed",
): Promise<void> {
  await cleanUpOrSay(workspace, "The change is delivered");
  await workspace.journal.write(...finish(workspace.journal.run, { status: "done", outcome }));
}
