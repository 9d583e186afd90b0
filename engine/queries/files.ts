import { basename } from "node:path";
import type { Parsed } from "../contract/operations.ts";
import { listFiles, listFilesOf } from "../git/repository.ts";
import type { RunManager } from "../runs/run-manager.ts";
import { findBase } from "../tasks/base-branch.ts";
import { worktreeOf } from "../workspace/workspace.ts";

const MAX_MATCHES = 50;

async function filesFor(runs: RunManager, { run: ref, base }: Parsed<"files">): Promise<string[]> {
  const { git } = runs.project;
  if (ref) {
    const { folder, run } = await runs.find(ref);
    const worktree = worktreeOf(runs.project, folder, run.uuid);
    if (!worktree.isWhole) return listFilesOf(git, run.head ?? `refs/heads/${run.base}`);
    const [files, deleted] = await Promise.all([
      listFiles(worktree.git),
      worktree.git.fields(["ls-files", "-z", "--deleted"]),
    ]);
    const gone = new Set(deleted);
    return files.filter((path) => !gone.has(path));
  }
  if (!base) return listFiles(git);
  const { branch, remote } = await findBase(git, base);
  return listFilesOf(git, remote ? `refs/remotes/${remote.name}` : `refs/heads/${branch}`);
}

/** A match in the file's name beats one in its folders, which beats letters that only come in the right order. */
export async function matchFiles(runs: RunManager, input: Parsed<"files">): Promise<string[]> {
  const wanted = input.query.toLowerCase();
  const rankOf = (path: string): number =>
    [
      basename(path).startsWith(wanted),
      basename(path).includes(wanted),
      path.includes(wanted),
      hasInOrder(path, wanted),
    ].indexOf(true);
  return (await filesFor(runs, input))
    .map((path) => ({ path, rank: rankOf(path.toLowerCase()) }))
    .filter(({ rank }) => rank >= 0)
    .toSorted((first, second) => first.rank - second.rank || first.path.length - second.path.length)
    .slice(0, MAX_MATCHES)
    .map(({ path }) => path);
}

function hasInOrder(text: string, letters: string): boolean {
  let from = 0;
  for (const letter of letters) {
    from = text.indexOf(letter, from) + 1;
    if (from === 0) return false;
  }
  return true;
}
