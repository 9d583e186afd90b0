// A stray is a file in the worktree that is in no commit, and that neither setup nor a check would make again.
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";
import { checkout } from "../contract/parts/checkout.ts";
import type { Git } from "../git/git.ts";
import { looseFiles, type LooseFile } from "../git/loose-files.ts";
import { parentsOf, PathSet } from "../git/path-set.ts";
import { stashesOf } from "../git/reflog.ts";
import type { Worktree } from "../git/worktree.ts";
import { wholeList } from "../store/attachments.ts";
import { readRecord } from "../system/files.ts";
import { onceFree } from "../system/when-free.ts";
import type { Workspace } from "./workspace.ts";
import { copiedPaths } from "./worktree-status.ts";

/** It is in git's record of the worktree, and so lasts exactly as long. Without it, every loose file is a stray. */
const GENERATED_FILE = "VIBE_GENERATED";
const Generated = z.object({ folders: z.array(z.string()), stamps: z.array(z.tuple([z.string(), z.string()])) });

/** A folder with more strays than this is named in their place. */
const MOST_NAMED = 10;

const LEFT_OUT_REASON =
  "Ignored and copied files, swap files, files over 50 MiB, stashes and edits in other repositories don't land, but are kept.";

/** Runs commands, and remembers the files that they make: all of setup's, and those in a folder that a check made. */
export async function noteGenerated<Result>(
  workspace: Workspace,
  by: "setup" | "checks",
  work: () => Promise<Result>,
): Promise<Result> {
  const { worktree } = workspace;
  const before = await looseFiles(worktree.git);
  const result = await work();
  if (!worktree.isWhole) return result;
  const generated = readGenerated(worktree);
  const earlier = new Map(before.map(({ path, stamp }) => [path, stamp]));
  const written = (await looseFiles(worktree.git)).filter(({ path, stamp }) => earlier.get(path) !== stamp);
  const oldFolders = new Set(before.flatMap(({ path }) => parentsOf(path)));
  const newFolders = written.flatMap(
    ({ path, root }) => parentsOf(path).find((folder) => folder.length >= root.length && !oldFolders.has(folder)) ?? [],
  );
  const folders = [...new Set([...generated.folders, ...newFolders])];
  const own = new PathSet(folders);
  const stamps = new Map(generated.stamps.filter(([path, stamp]) => earlier.get(path) === stamp));
  const [madeBefore, copied] = [new Map(generated.stamps), copiedPaths(workspace)];
  for (const { path, stamp } of written) {
    // A command that rewrites somebody's file, as a formatter does, doesn't make it its own.
    const isRemade = madeBefore.has(path) && own.covers(path) && !copied.covers(path);
    const isMade = !earlier.has(path) && (by === "setup" || own.covers(path));
    if (isMade || isRemade || stamps.has(path)) stamps.set(path, stamp);
  }
  const text = JSON.stringify({ folders, stamps: [...stamps] });
  if (written.length > 0)
    await onceFree(1000, () => writeFileAtomic(worktree.adminFile(GENERATED_FILE), text, { fsync: false }));
  return result;
}

function readGenerated(worktree: Worktree): z.infer<typeof Generated> {
  return readRecord(worktree.adminFile(GENERATED_FILE), Generated) ?? { folders: [], stamps: [] };
}

/** @param git Runs with an index that has all that is, or will be, in a commit. */
export async function straysIn(worktree: Worktree, git: Git): Promise<LooseFile[]> {
  const stamps = new Map(readGenerated(worktree).stamps);
  return (await looseFiles(git)).filter(({ path, stamp }) => stamps.get(path) !== stamp);
}

/** Their paths, but a folder's for a crowd of them, or for a whole repository. */
export function namesOf(strays: LooseFile[]): string[] {
  const crowds = new Map<string, number>();
  for (const { root } of strays) crowds.set(root, (crowds.get(root) ?? 0) + 1);
  const names = strays.map(({ path, root, repository }) => {
    if (repository?.startsWith(root)) return `${repository}/`;
    return (crowds.get(root) ?? 0) > MOST_NAMED ? `${root}/` : path;
  });
  return [...new Set(names)].toSorted();
}

/** Gives what the worktree holds that won't land, and logs whatever of it is new. Call it after a checkpoint. */
export async function nameLeftOut({ journal, worktree, venue }: Workspace): Promise<string[]> {
  const { created_at } = journal.run;
  const [strays, stashes, elsewhere] = await Promise.all([
    straysIn(worktree, worktree.git),
    stashesOf(worktree.git, worktree.branch, created_at),
    venue.strays(),
  ]);
  const names = [...namesOf(strays.filter(({ kind }) => kind !== "history")), ...stashes, ...elsewhere];
  const named = new Set(checkout.stateOf(journal.run).left_out.flatMap((list) => wholeList(journal.folder, list)));
  const files = names.filter((name) => !named.has(name));
  if (files.length > 0) journal.append({ type: "files_left_out", files, reason: LEFT_OUT_REASON });
  return names;
}
