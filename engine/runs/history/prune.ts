import { messageOf } from "../../contract/errors.ts";
import type { Pruning } from "../../contract/history.ts";
import type { Parsed } from "../../contract/operations.ts";
import { listRuns } from "../feed.ts";
import { worktreeOf } from "../held-run.ts";
import type { Runs } from "../runs.ts";
import { bytesIn } from "./leftovers.ts";

const DAY_MS = 24 * 60 * 60_000;

/** Has the owner of each old, done run remove its leftovers. One run that can't be pruned doesn't stop the rest. */
export async function pruneRuns(runs: Runs, input: Parsed<"prune">, by: string): Promise<Pruning> {
  const { project } = runs;
  const { runs: all, warnings } = await listRuns(runs);
  const cutoff = Date.now() - input.older_than_days * DAY_MS;
  const pruned: Pruning["runs"] = [];
  for (const { id, uuid, status, updated_at } of all) {
    if (status !== "done" || !(Date.parse(updated_at) <= cutoff)) continue;
    try {
      const folder = project.store.locate(id);
      folder.refuseLinks();
      const trace_bytes = await bytesIn(folder.traces);
      const worktree_bytes = await bytesIn(worktreeOf(project, folder, uuid).path);
      if (trace_bytes + worktree_bytes === 0) continue;
      if (!input.dry_run) await runs.command(id, { name: "prune", input: {}, by });
      pruned.push({ id, trace_bytes, worktree_bytes });
    } catch (error) {
      warnings.push(`Run ${id} could not be pruned. ${messageOf(error)}`);
    }
  }
  const bytes = pruned.reduce((total, run) => total + run.trace_bytes + run.worktree_bytes, 0);
  return { runs: pruned, bytes, warnings };
}
