// A copy of the uncommitted edits in the user's checkout. Taking it changes nothing there.
import { createHash } from "node:crypto";
import { readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { commitTree } from "./commit.ts";
import { ABSENT, changedPaths, stagedEntries } from "./diff.ts";
import { hasDotGit } from "./git-dirs.ts";
import { NO_HOOKS, type Git } from "./git.ts";
import { statsAt } from "./on-disk.ts";
import { treeWith, withScratchIndex } from "./scratch-index.ts";
import type { WorktreeStatus } from "./status.ts";

export const NO_FILE = "none";

export interface Snapshot {
  /** HEAD with the edits, or HEAD itself if there are none. */
  commit: string;
  /** Likewise, with what was staged of them. */
  staged: string;
  files: string[];
  /** One for each file. */
  digests: string[];
}

/** Submodules and other repositories are left out. */
export async function takeSnapshot(
  git: Git,
  head: string,
  { changed }: Pick<WorktreeStatus, "changed">,
): Promise<Snapshot> {
  const paths = changed.filter((path) => !(isFolder(git, path) && hasDotGit(join(git.cwd, path))));
  if (paths.length === 0) return { commit: head, staged: head, files: [], digests: [] };
  // Before git reads them, so that a file which is saved meanwhile counts as changed since.
  const digests = new Map(paths.map((path) => [path, digestOf(git.cwd, path)]));
  const tree = await withScratchIndex(git, head, async (scratch) => {
    const update = (options: string[], isGone: boolean): Promise<unknown> =>
      scratch.run([...NO_HOOKS, "-c", "core.safecrlf=false", "update-index", ...options, "-z", "--stdin"], {
        input: paths.flatMap((path) => ((digests.get(path) === NO_FILE) === isGone ? `${path}\0` : [])).join(""),
      });
    if ([...digests.values()].includes(NO_FILE)) await update(["--force-remove"], true);
    await update(["--add", "--remove", "--replace"], false);
    return scratch.text([...NO_HOOKS, "write-tree"]);
  });
  const [commit, files, entries] = await Promise.all([
    commitTree(git, tree, [head], "Your uncommitted edits"),
    changedPaths(git, head, tree),
    stagedEntries(git, head),
  ]);
  const ofFiles = entries.filter(({ path }) => digests.has(path));
  const staged =
    ofFiles.length > 0
      ? await commitTree(git, await treeWith(git, head, ofFiles), [commit], "What you had staged")
      : head;
  return {
    commit: files.length > 0 ? commit : head,
    staged,
    files,
    digests: files.map((path) => digests.get(path) ?? NO_FILE),
  };
}

/** Files of `head` that are still there, but that the user has had git forget and ignore, as is done with a secret. */
export async function newlyIgnored(git: Git, head: string): Promise<string[]> {
  const forgotten = (await stagedEntries(git, head)).filter(
    ({ path, mode }) => mode === ABSENT && statsAt(git.cwd, path)?.isDirectory() === false,
  );
  if (forgotten.length === 0) return [];
  // With the dot, a name that begins with a colon is no pattern.
  const input = forgotten.map(({ path }) => `./${path}\0`).join("");
  const ignored = await git.fields(["check-ignore", "-z", "--stdin"], { input, expect: [0, 1] });
  return ignored.map((path) => path.slice("./".length));
}

/** Of a file's bytes and kind, whatever git's filters would make of them. */
export function digestOf(checkout: string, path: string): string {
  const file = join(checkout, path);
  const stats = statsAt(checkout, path);
  if (!stats?.isFile() && !stats?.isSymbolicLink()) return NO_FILE;
  const kind = stats.isSymbolicLink() ? "link" : `file ${stats.mode & 0o100}`;
  return createHash("sha256")
    .update(kind)
    .update(stats.isSymbolicLink() ? readlinkSync(file, "buffer") : readFileSync(file))
    .digest("hex");
}

function isFolder({ cwd }: Git, path: string): boolean {
  return statsAt(cwd, path)?.isDirectory() === true;
}
