import type { NewEvent } from "../../contract/events.ts";
import { newsFromBelow } from "../../contract/stages/stack.ts";
import { changedPaths } from "../../git/diff.ts";
import { hasCommit } from "../../git/repository.ts";
import { loadRuns } from "../../store/other-runs.ts";
import { pin } from "../../workspace/refs.ts";
import type { Workspace } from "../../workspace/workspace.ts";

/** What the log lacks of the run that this one is stacked on, if it is stacked on any. */
export async function lookBelow(workspace: Workspace): Promise<NewEvent[]> {
  const { journal, git } = workspace;
  const on = journal.run.settings.stacked_on;
  const below = on && newsFromBelow(journal.run, (await loadRuns(journal.folder.store, (id) => id === on)).get(on));
  if (!below) return [];
  const { base_commit } = journal.run;
  const commit = below.commit && (await hasCommit(git, below.commit)) ? below.commit : undefined;
  if (commit) await pin(workspace, commit, "below");
  const is_same = !!commit && !!base_commit && (await changedPaths(git, base_commit, commit)).length === 0;
  return [{ type: "stack_moved", on, below, is_same }];
}
