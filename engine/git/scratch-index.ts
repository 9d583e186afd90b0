import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ABSENT, pathRecords, type EntryChange } from "./diff.ts";
import { NO_HOOKS, type Git } from "./git.ts";

/** Gives `work` an index of its own, which holds a commit's or a tree's files. The real one is not touched. */
export async function withScratchIndex<Result>(
  git: Git,
  files: string,
  work: (scratch: Git) => Promise<Result>,
): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), "vibe-index-"));
  const scratch = git.with({ GIT_INDEX_FILE: join(folder, "index") });
  try {
    await scratch.run([...NO_HOOKS, "read-tree", files]);
    return await work(scratch);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** The tree of a commit with these entries in place of its own. */
export function treeWith(
  git: Git,
  commit: string,
  entries: Pick<EntryChange, "path" | "bytes" | "mode" | "id">[],
): Promise<string> {
  const removalsFirst = entries.toSorted(
    (first, second) => Number(second.mode === ABSENT) - Number(first.mode === ABSENT),
  );
  const input = pathRecords(removalsFirst, ({ mode, id }) => `${mode} ${id}\t`);
  return withScratchIndex(git, commit, async (scratch) => {
    await scratch.run([...NO_HOOKS, "update-index", "-z", "--index-info"], { input });
    return scratch.text([...NO_HOOKS, "write-tree"]);
  });
}
