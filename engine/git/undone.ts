import { changedPaths } from "./diff.ts";
import type { Git } from "./git.ts";
import { changesOutsideMarkers, filesWithMarkers } from "./markers.ts";
import { replay } from "./merge.ts";

/** The files in which a commit lacks a part of the change between two others. Lines that both changed don't count. */
export async function undoneIn(git: Git, commit: string, range: [from: string, to: string]): Promise<string[]> {
  const merge = await replay(git, range, commit);
  if (!merge) return [];
  const marked = await filesWithMarkers(git, merge.tree, merge.conflicts);
  const undone = new Set([...(await changedPaths(git, commit, merge.tree)), ...merge.conflicts]);
  for (const file of marked) if (!(await changesOutsideMarkers(git, commit, merge.tree, file))) undone.delete(file);
  return [...undone];
}
