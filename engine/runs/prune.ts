import { existsSync } from "node:fs";
import { isDiskFull, VibeError } from "../contract/errors.ts";
import type { Pruning } from "../contract/history.ts";
import { refuseLaterRun } from "../contract/later.ts";
import type { Parsed } from "../contract/operations.ts";
import type { Run } from "../contract/run.ts";
import { isTracked, listRefs } from "../git/repository.ts";
import type { RunFolder } from "../store/layout.ts";
import { listRuns } from "./feed.ts";
import { worktreeOf } from "../workspace/workspace.ts";
import type { Project } from "../tasks/project.ts";
import type { RunManager } from "./run-manager.ts";
import { bytesIn, removeTraces } from "./leftovers.ts";

const DAY_MS = 24 * 60 * 60_000;

type Sizes = Pruning["runs"][number];

interface Leftovers {
  folder: RunFolder;
  sizes: Sizes;
  hasBranch: boolean;
}

/** Has the owner of each old, done run remove its leftovers. One run that can't be pruned doesn't stop the rest. */
export async function pruneRuns(runs: RunManager, input: Parsed<"prune">, by: string): Promise<Pruning> {
  const { runs: all, warnings } = await listRuns(runs);
  const cutoff = Date.now() - input.older_than_days * DAY_MS;
  const old = all.filter(({ status, updated_at }) => status === "done" && Date.parse(updated_at) <= cutoff);
  const found = await findLeftovers(runs.project, old, warnings);
  const pruned = input.dry_run ? found.map(({ sizes }) => sizes) : await removeAll(runs, found, by, warnings);
  const bytes = pruned.reduce((total, run) => total + run.trace_bytes + run.worktree_bytes, 0);
  return { runs: pruned, bytes, warnings };
}

/** There can be thousands of runs, and most have nothing left, so the store and git are each asked once. */
async function findLeftovers(project: Project, old: Run[], warnings: string[]): Promise<Leftovers[]> {
  if (old.length === 0) return [];
  const folders = new Map(project.store.runs().map((folder) => [folder.id, folder]));
  const branches = new Set(await listRefs(project.git, "refs/heads/vibe/"));
  const found: Leftovers[] = [];
  for (const run of old) {
    const folder = folders.get(run.id);
    if (!folder) continue;
    const { path, branch } = worktreeOf(project, folder, run);
    // A run that never started made no branch, so one with its name is somebody else's.
    const hasBranch = run.head !== null && branches.has(`refs/heads/${branch}`);
    try {
      const trace_bytes = existsSync(folder.traces) ? await bytesIn(folder.traces) : 0;
      const worktree_bytes = existsSync(path) ? await bytesIn(path) : 0;
      if (trace_bytes + worktree_bytes === 0 && !hasBranch) continue;
      folder.refuseLinks();
      refuseLaterRun(run);
      found.push({ folder, sizes: { id: run.id, trace_bytes, worktree_bytes }, hasBranch });
    } catch (error) {
      warnings.push(warningAbout(folder, error));
    }
  }
  return found;
}

/** Gives what was freed. A run that fails is tried again after the others, when the disk has all the room it will get. */
async function removeAll(runs: RunManager, found: Leftovers[], by: string, warnings: string[]): Promise<Sizes[]> {
  const { git, store } = runs.project;
  const isUntracked = !(await isTracked(git, `${store.relative(store.tasks)}/`));
  const prune = ({ folder, hasBranch }: Leftovers, freed: number): Promise<Run> =>
    runs.command(folder, { name: "prune", input: { freed, has_branch: hasBranch }, by }, false, { isUntracked });
  const freedSoFar = async ({ folder, sizes }: Leftovers): Promise<number> =>
    Math.max(0, sizes.trace_bytes - (await bytesIn(folder.traces)));
  const results = new Map(found.map((leftovers) => [leftovers, leftovers.sizes]));

  const failed: Leftovers[] = [];
  for (const leftovers of found) {
    try {
      await prune(leftovers, 0);
    } catch (error) {
      failed.push(leftovers);
      // Even a claim needs room. Traces can go without one, since nothing depends on them. The second try reports a failure.
      if (isDiskFull(error)) await removeTraces(leftovers.folder).catch(() => {});
    }
  }
  for (const leftovers of failed) {
    const { folder, sizes } = leftovers;
    try {
      await prune(leftovers, await freedSoFar(leftovers));
    } catch (error) {
      warnings.push(warningAbout(folder, error));
      const trace_bytes = await freedSoFar(leftovers).catch(() => 0);
      if (trace_bytes > 0) results.set(leftovers, { ...sizes, trace_bytes, worktree_bytes: 0 });
      else results.delete(leftovers);
    }
  }
  return [...results.values()];
}

function warningAbout({ id }: RunFolder, error: unknown): string {
  return `Run ${id} could not be pruned. ${VibeError.from(error).message}`;
}
