// The files of a commit or a tree.
import type { FileContent, FolderEntry } from "../../contract/file-operations.ts";
import type { Git } from "../../git/git.ts";
import { entriesOf, entryAt, kindOfMode, readBlob, sizeOf, TREE } from "../../git/objects.ts";
import { contentOf } from "./content.ts";

/** Undefined if there is no such folder. */
export async function storedFolder(git: Git, files: string, path?: string): Promise<FolderEntry[] | undefined> {
  const folder = path ? await entryAt(git, files, path) : { mode: TREE, id: files };
  if (folder?.mode !== TREE) return undefined;
  const entries = await entriesOf(git, folder.id);
  return entries.map(({ path: name, mode }) => ({ name, kind: kindOfMode(mode), ignored: false }));
}

/** Undefined if nothing is there. */
export async function storedContent(git: Git, files: string, path: string): Promise<FileContent | undefined> {
  const entry = await entryAt(git, files, path);
  if (!entry) return undefined;
  const kind = kindOfMode(entry.mode);
  if (kind === "link") return { kind, target: (await readBlob(git, entry.id)).toString() };
  return kind === "file" ? contentOf(path, await sizeOf(git, entry.id), () => readBlob(git, entry.id)) : { kind };
}
