// The files of a worktree as they are on the disk. No link is followed, in any part of a path.
import { constants, readdirSync, readlinkSync, type Dirent, type Stats } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { VibeError } from "../../contract/errors.ts";
import type { EntryKind, FileContent, FolderEntry } from "../../contract/file-operations.ts";
import type { Git } from "../../git/git.ts";
import { statsAt } from "../../git/on-disk.ts";
import type { PathSet } from "../../git/path-set.ts";
import { listFiles } from "../../git/repository.ts";
import { contentOf } from "./content.ts";

export interface LiveFiles {
  /** Runs at the top of the worktree. */
  git: Git;
  /** The files of `copy`, which count as ignored. */
  privatePaths: PathSet;
}

/** Undefined if there is no such folder. */
export async function liveFolder({ git, privatePaths }: LiveFiles, path?: string): Promise<FolderEntry[] | undefined> {
  if (path && !statsAt(git.cwd, path)?.isDirectory()) return undefined;
  const entries = readdirSync(join(git.cwd, path ?? ""), { withFileTypes: true });
  const pathOf = ({ name }: Dirent): string => (path ? `${path}/${name}` : name);
  // After `./`, a name can't be pathspec magic. 128 is for a path in a submodule, whose rules aren't this repository's.
  const input = entries.map((entry) => `./${pathOf(entry)}\0`).join("");
  const ignored = new Set(await git.fields(["check-ignore", "-z", "--stdin"], { input, expect: [0, 1, 128] }));
  return entries.map((entry) => ({
    name: entry.name,
    kind: kindOf(entry),
    ignored: ignored.has(`./${pathOf(entry)}`) || privatePaths.covers(pathOf(entry)),
  }));
}

/**
 * Undefined if nothing is there.
 *
 * @param readsIgnored Whether a file that can't land may be read.
 */
export async function liveContent(
  { git, privatePaths }: LiveFiles,
  path: string,
  readsIgnored: boolean,
): Promise<FileContent | undefined> {
  const stats = statsAt(git.cwd, path);
  if (!stats) return undefined;
  const kind = kindOf(stats);
  if (kind !== "file" && kind !== "link") return { kind };
  if (!readsIgnored && (privatePaths.covers(path) || !(await listFiles(git, [`:(literal)${path}`])).includes(path)))
    throw new VibeError("forbidden", `${path} is ignored, and may hold keys. Only a person can ask to read it.`);
  if (kind === "link") return { kind, target: readlinkSync(join(git.cwd, path)) };
  return readPlainFile(git.cwd, path);
}

/** An agent may put a link or a pipe in the file's place, or in a folder's above it, at any moment. */
async function readPlainFile(top: string, path: string): Promise<FileContent> {
  const file = await open(join(top, path), constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const opened = await file.stat();
    const named = statsAt(top, path);
    if (!opened.isFile() || named?.ino !== opened.ino || named.dev !== opened.dev)
      throw new VibeError("wrong_state", `${path} was replaced while it was read. Try again.`);
    return await contentOf(path, opened.size, async () => {
      const { buffer, bytesRead } = await file.read(Buffer.alloc(opened.size), 0, opened.size, 0);
      return buffer.subarray(0, bytesRead);
    });
  } finally {
    await file.close();
  }
}

function kindOf(entry: Dirent | Stats): Exclude<EntryKind, "submodule"> {
  if (entry.isSymbolicLink()) return "link";
  if (entry.isDirectory()) return "folder";
  return entry.isFile() ? "file" : "other";
}
