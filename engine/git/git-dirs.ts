// Where git keeps a checkout's data, read from its own pointer files. Asking git would need those to be right already.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { ifExists, linkStatsOf, realPathOf, statsOf } from "../system/files.ts";

/** Whether a folder is the top of a repository, or claims to be. */
export function hasDotGit(folder: string): boolean {
  return linkStatsOf(join(folder, ".git")) !== undefined;
}

/** A checkout's `.git` folder, or the one that its `.git` file names. */
export function gitDirOf(checkout: string): string | undefined {
  const dotGit = join(checkout, ".git");
  if (statsOf(dotGit)?.isDirectory()) return realPathOf(dotGit);
  const target = /^gitdir: (.+)/.exec(pointerIn(dotGit) ?? "")?.[1];
  return target && existsSync(resolve(checkout, target)) ? realPathOf(resolve(checkout, target)) : undefined;
}

/** The folder that all the checkouts of a repository share. */
export function commonDirOf(checkout: string): string | undefined {
  const gitDir = gitDirOf(checkout);
  return gitDir && realPathOf(resolve(gitDir, pointerIn(join(gitDir, "commondir")) ?? "."));
}

/** The folders in which a repository records its linked worktrees. */
export function worktreeRecordsOf(checkout: string): string[] {
  const common = commonDirOf(checkout);
  const names = common && ifExists(() => readdirSync(join(common, "worktrees")));
  return names ? names.map((name) => join(common, "worktrees", name)) : [];
}

/** The worktree that a record is for. */
export function recordedFolder(record: string): string | undefined {
  const dotGit = pointerIn(join(record, "gitdir"));
  return dotGit && realPathOf(dirname(resolve(record, dotGit)));
}

/** The record that a folder points to, if that points back. It can be any repository's. */
export function recordOf(folder: string): string | undefined {
  const record = gitDirOf(folder);
  return record && recordedFolder(record) === realPathOf(folder) ? record : undefined;
}

/** `git worktree repair` does this for every worktree on record, and so in a copied project takes the original's. */
export function link(folder: string, record: string): void {
  writeFileSync(join(record, "gitdir"), `${join(folder, ".git")}\n`);
  writeFileSync(join(folder, ".git"), `gitdir: ${record}\n`);
}

function pointerIn(file: string): string | undefined {
  return statsOf(file)?.isFile() ? readFileSync(file, "utf8").trim() : undefined;
}
