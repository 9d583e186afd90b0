import { basename, isAbsolute } from "node:path";
import { VibeError } from "../contract/errors.ts";
import { LIMITS } from "../contract/limits.ts";
import type { Output, Parsed } from "../contract/operations.ts";
import { listNames } from "../contract/wording.ts";
import { readBlob, sizeOf } from "../git/objects.ts";
import { listFiles, listFilesOf } from "../git/repository.ts";
import type { RunManager } from "../runs/run-manager.ts";
import { findBase } from "../tasks/base-branch.ts";
import { worktreeOf } from "../workspace/workspace.ts";
import { lastCommitOf } from "./browse/browse.ts";

const MAX_MATCHES = 50;

async function filesFor(runs: RunManager, { run: ref, base }: Parsed<"files">): Promise<string[]> {
  const { git } = runs.project;
  if (ref) {
    const { folder, run } = await runs.find(ref);
    const worktree = worktreeOf(runs.project, folder, run);
    if (!worktree.isWhole) return listFilesOf(git, lastCommitOf(run));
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

/** Agents name a file by its path in the project, by its whole path in their worktree, or by the end of either. */
export async function readFile(runs: RunManager, { run: ref, path: written }: Parsed<"file">): Promise<Output<"file">> {
  const { git } = runs.project;
  const { run } = await runs.find(ref);
  const commit = lastCommitOf(run);
  const wanted = `/${written.replaceAll("\\", "/").replace(/^\.?\//, "")}`;
  const files = await listFilesOf(git, commit);
  const [whole] = files
    .filter((file) => wanted.endsWith(`/${file}`) && (`/${file}` === wanted || isAbsolute(written)))
    .toSorted((first, second) => second.length - first.length);
  const matches = whole ? [whole] : files.filter((file) => `/${file}`.endsWith(wanted));
  const [path] = matches;
  if (!path) throw new VibeError("not_found", `Run ${run.id} has no file ${written}.`);
  if (matches.length > 1)
    throw new VibeError("invalid_input", `Several files are named ${written}: ${listNames(matches, 5)}.`);
  const object = `${commit}:${path}`;
  if ((await sizeOf(git, object)) > LIMITS.fileDiffBytes)
    throw new VibeError("too_large", `${path} is over 1 MiB. Open it in your editor.`);
  const content = await readBlob(git, object);
  if (content.includes(0)) throw new VibeError("invalid_input", `${path} is not text.`);
  return { path, text: new TextDecoder().decode(content) };
}

function hasInOrder(text: string, letters: string): boolean {
  let from = 0;
  for (const letter of letters) {
    from = text.indexOf(letter, from) + 1;
    if (from === 0) return false;
  }
  return true;
}
