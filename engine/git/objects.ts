// Files as git stores them: before any filter, and whatever a checkout holds.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { GITLINK, SYMLINK } from "./diff.ts";
import type { Git } from "./git.ts";

export const TREE = "040000";

/** `git merge-file` gives the number of conflicts, up to 127, and 255 for a binary file. */
const MERGE_CODES = [...Array(128).keys(), 255];

export interface TreeEntry {
  path: string;
  mode: string;
  id: string;
}

/** @param files A tree or a commit. */
export async function entryAt(git: Git, files: string, path: string): Promise<TreeEntry | undefined> {
  return (await entriesOf(git, files, [path])).find((entry) => entry.path === path);
}

/** These paths of a tree, or else all that is directly in it. */
export async function entriesOf(git: Git, files: string, paths: string[] = []): Promise<TreeEntry[]> {
  const lines = await git.fields(["--literal-pathspecs", "ls-tree", "-z", "--full-tree", files, "--", ...paths]);
  return lines.map((line) => {
    const tab = line.indexOf("\t");
    const [mode = "", , id = ""] = line.slice(0, tab).split(" ");
    return { path: line.slice(tab + 1), mode, id };
  });
}

export function kindOfMode(mode: string): "folder" | "link" | "submodule" | "file" {
  if (mode === TREE) return "folder";
  if (mode === GITLINK) return "submodule";
  return mode === SYMLINK ? "link" : "file";
}

export async function sizeOf(git: Git, id: string): Promise<number> {
  return Number(await git.text(["cat-file", "-s", id]));
}

export async function readBlob(git: Git, id: string): Promise<Buffer> {
  return (await git.run(["cat-file", "blob", id])).stdout;
}

/** Gives its id. */
export function writeBlob(git: Git, content: Buffer): Promise<string> {
  return withFiles([content], (files) => git.text(["hash-object", "-w", "--no-filters", "--", ...files]));
}

/** Makes the change between two blobs in a third, and gives the new one's id. Undefined if they conflict. */
export async function replayOnBlob(git: Git, [from, to]: [string, string], onto: string): Promise<string | undefined> {
  const contents = await Promise.all([onto, from, to].map((id) => readBlob(git, id)));
  const { code, stdout } = await withFiles(contents, (files) =>
    git.run(["merge-file", "--stdout", "--quiet", ...files], { expect: MERGE_CODES }),
  );
  return code === 0 ? writeBlob(git, stdout) : undefined;
}

async function withFiles<Result>(contents: Buffer[], work: (files: string[]) => Promise<Result>): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), "vibe-blobs-"));
  try {
    for (const [index, content] of contents.entries()) writeFileSync(join(folder, String(index)), content);
    return await work(contents.map((_content, index) => join(folder, String(index))));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
