// git's filters can lose a part of a file, such as its line ends or a notebook's output. This keeps the bytes themselves.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { LIMITS } from "../contract/limits.ts";
import { commitTree } from "./commit.ts";
import { changedEntries, writesFile, type EntryChange } from "./diff.ts";
import type { Git } from "./git.ts";
import { idsOfFiles } from "./index-entries.ts";
import { statsAt } from "./on-disk.ts";
import { hasCommit } from "./repository.ts";
import { treeWith } from "./scratch-index.ts";

/** A child of `files`, with the checkout's own bytes for what that changes since `tip`. Undefined if they are the same. */
export async function commitUnfiltered(git: Git, tip: string, files: string): Promise<string | undefined> {
  const entries = (await changedEntries(git, tip, files)).filter(
    (entry) => writesFile(entry) && (statsAt(git.cwd, entry.path)?.size ?? 0) <= LIMITS.checkpointFileBytes,
  );
  const paths = entries.map(({ path }) => path);
  const ids = await idsOfFiles(git, paths, ["-w", "--no-filters"]);
  const differing = entries.flatMap((entry) => {
    const id = ids.get(entry.path) ?? entry.id;
    return id === entry.id ? [] : { ...entry, id };
  });
  if (differing.length === 0) return undefined;
  return commitTree(git, await treeWith(git, files, differing), [files], "Your edits, byte for byte");
}

/** Gives files that git has just written their own bytes again, where `commit` has those of the same content. */
export async function restoreUnfiltered(git: Git, commit: string, written: EntryChange[]): Promise<void> {
  if (!(await hasCommit(git, commit))) return;
  const ids = new Map(written.map(({ path, id }) => [path, id]));
  for (const { path, oldId, id } of await changedEntries(git, `${commit}^`, commit)) {
    if (ids.get(path) === oldId) writeFileSync(join(git.cwd, path), (await git.run(["cat-file", "blob", id])).stdout);
  }
}
