import type { Conflict } from "../contract/operations.ts";
import type { Run } from "../contract/run.ts";
import { changedFiles } from "../git/diff.ts";
import type { Git } from "../git/git.ts";
import { mergeTrees } from "../git/merge.ts";
import { tipOf } from "../git/repository.ts";
import { listRuns } from "../runs/feed.ts";
import type { RunManager } from "../runs/run-manager.ts";

interface OpenRun {
  run: Run;
  head: string;
  paths: Set<string>;
}

/** Tries the merges of open runs' last checkpoints, without touching any checkout. */
export async function conflictsOf(runs: RunManager, ref: string | undefined): Promise<Conflict[]> {
  const { git } = runs.project;
  const asked = ref ? (await runs.find(ref)).run : undefined;
  if (asked && (asked.status === "done" || asked.changes.files === 0)) return [];
  const open = await openRuns(git, (await listRuns(runs)).runs);
  const conflicts: Conflict[] = [];
  for (const { run, head, paths } of open.filter((candidate) => !asked || candidate.run.id === asked.id)) {
    const note = async (kind: Conflict["with"], other: string, commit: string): Promise<void> => {
      const files = (await mergeTrees(git, head, commit))?.conflicts ?? [];
      if (files.length > 0) conflicts.push({ run: run.id, with: kind, other, files });
    };
    const tip = await tipOf(git, run.base);
    if (tip && tip !== run.base_commit) await note("base", run.base, tip);
    // The runs of one task are alternatives, and only one of them is meant to land.
    for (const other of open.filter(({ run: { task, base } }) => task !== run.task && base === run.base)) {
      if ([...other.paths].some((path) => paths.has(path))) await note("run", other.run.id, other.head);
    }
  }
  return conflicts;
}

async function openRuns(git: Git, all: Run[]): Promise<OpenRun[]> {
  const open: OpenRun[] = [];
  for (const run of all) {
    const { status, head, base_commit, merged_commit, changes } = run;
    if (status === "done" || merged_commit || !head || !base_commit || changes.files === 0) continue;
    // A run whose commits git has lost has trouble of its own, which must not hide the others' conflicts.
    const files = await changedFiles(git, base_commit, head).catch(() => []);
    const paths = new Set(files.flatMap(({ path, old_path }) => [path, old_path ?? path]));
    if (paths.size > 0) open.push({ run, head, paths });
  }
  return open;
}
