// What a run's commits may hold. The rules are applied to the whole change, so it doesn't matter who committed it.
import { randomUUID } from "node:crypto";
import { copyFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { LIMITS } from "../contract/limits.ts";
import { ABSENT, changedEntries, GITLINK } from "./diff.ts";
import { NO_HOOKS, PATHS_FROM_INPUT, pathspecs, type Git } from "./git.ts";
import type { WorktreeStatus } from "./status.ts";
import { canPointTo } from "./submodules.ts";
import type { Worktree } from "./worktree.ts";

export interface Staged {
  /** What the index now holds: a tree, or HEAD if nothing differs from that. */
  tree: string;
  /** Runs with that index. */
  git: Git;
}

/**
 * Stages the worktree's changes, less what may not land. No file changes.
 *
 * @param base The commit of the base that the change is measured from.
 */
export async function stage(
  worktree: Worktree,
  status: WorktreeStatus,
  base: string,
  git = worktree.git,
): Promise<Staged> {
  if (status.changed.length > 0) await addAll(git, status, worktree.isSparse);
  const tree = (status.changed.length === 0 && status.head) || (await git.text(["write-tree"]));
  const refused = await refusedIn(worktree, status, base, tree);
  if (refused.length === 0) return { tree, git };
  await git.run([...NO_HOOKS, "reset", "--quiet", ...PATHS_FROM_INPUT, base], { input: pathspecs(refused) });
  return { tree: await git.text(["write-tree"]), git };
}

/** As `stage`, with an index of its own for as long as `look` runs. It takes no lock, and disturbs nobody. */
export async function withStagedCopy<Result>(
  worktree: Worktree,
  status: WorktreeStatus,
  base: string,
  look: (staged: Staged) => Result | Promise<Result>,
): Promise<Result> {
  const realIndex = worktree.adminFile("index");
  const index = `${realIndex}-${randomUUID()}`;
  try {
    // git trusts an entry only if it is older than the index, so the copy must not look newer than the original.
    const { atime, mtime } = statSync(realIndex);
    copyFileSync(realIndex, index);
    utimesSync(index, atime, new Date(mtime.getTime() - 1));
    return await look(await stage(worktree, status, base, worktree.git.with({ GIT_INDEX_FILE: index })));
  } finally {
    rmSync(index, { force: true });
  }
}

/** The tree, or the commit, that a checkpoint would have now. */
export function treeOfWorktree(worktree: Worktree, status: WorktreeStatus, base: string): Promise<string> {
  return withStagedCopy(worktree, status, base, ({ tree }) => tree);
}

async function addAll(git: Git, { excluded }: WorktreeStatus, isSparse: boolean): Promise<void> {
  const options = ["--all", ...(isSparse ? ["--sparse"] : []), ...PATHS_FROM_INPUT];
  await git.run([...NO_HOOKS, "-c", "core.safecrlf=false", "add", ...options], {
    input: `.\0${pathspecs(excluded, "exclude,literal")}`,
    // 1 means that an excluded path is also ignored. Everything else is staged.
    expect: excluded.length > 0 ? [0, 1] : [0],
  });
}

/** Private files, files over the size limit, and pointers to commits that would go with the worktree. */
async function refusedIn(worktree: Worktree, status: WorktreeStatus, base: string, tree: string): Promise<string[]> {
  if (tree === base) return [];
  const entries = await changedEntries(worktree.git, base, tree);
  const written = entries.filter(({ mode }) => mode !== ABSENT);
  const refused = new Set(written.filter(({ path }) => status.privatePaths.covers(path)));
  for (const entry of written) if (entry.mode === GITLINK && !(await canPointTo(worktree, entry))) refused.add(entry);

  // A large file that the base has, and the run only moves, adds nothing to the repository.
  const known = new Set(entries.map(({ oldId }) => oldId));
  const files = written.filter(({ mode, id }) => mode !== GITLINK && !known.has(id));
  const input = files.map(({ id }) => `${id}\n`).join("");
  const sizes = input ? await worktree.git.lines(["cat-file", "--batch-check=%(objectsize)"], { input }) : [];
  for (const [index, file] of files.entries()) if (Number(sizes[index]) > LIMITS.checkpointFileBytes) refused.add(file);
  return [...refused].map(({ path }) => path);
}
