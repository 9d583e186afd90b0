import { readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { ifExists } from "../system/files.ts";
import { commonDirOf } from "./git-dirs.ts";
import { NO_HOOKS, NO_MAINTENANCE, type Git } from "./git.ts";

/** Commits the index with no hooks and no signing, concluding any merge in progress. Gives the new HEAD. */
export async function commitIndex(git: Git, message: string): Promise<string> {
  const options = ["--quiet", "--no-verify", "--no-gpg-sign", "--cleanup=verbatim", "--file=-"];
  // 1 means that staging left nothing to commit: the files matched HEAD, and only the index differed.
  await git.run([...NO_HOOKS, ...NO_MAINTENANCE, "commit", ...options], { input: message, expect: [0, 1] });
  return git.text(["rev-parse", "HEAD"]);
}

/** @param files A tree, or a commit whose tree to take. */
export function commitTree(git: Git, files: string, parents: string[], message: string): Promise<string> {
  const args = ["commit-tree", "--no-gpg-sign", ...parents.flatMap((parent) => ["-p", parent]), `${files}^{tree}`];
  return git.text(args, { input: message });
}

export async function setRef(git: Git, ref: string, commit: string): Promise<void> {
  await git.run([...NO_HOOKS, "update-ref", ref, commit]);
}

/** For refs that only the caller writes, whose locks can only be a dead git's. */
export function removeRefLocks(git: Git, prefix: string): void {
  const start = join(commonDirOf(git.cwd) ?? "", prefix);
  const folder = prefix.endsWith("/") ? start : dirname(start);
  for (const name of ifExists(() => readdirSync(folder)) ?? []) {
    if (name.endsWith(".lock") && join(folder, name).startsWith(start)) rmSync(join(folder, name), { force: true });
  }
}

export async function deleteRefs(git: Git, refs: string[]): Promise<void> {
  const input = refs.map((ref) => `delete ${ref}\n`).join("");
  if (input) await git.run([...NO_HOOKS, "update-ref", "--stdin"], { input });
}

/** The subjects of the latest commits that people wrote, newest first. */
export function recentSubjects(git: Git, commit: string, most: number): Promise<string[]> {
  const options = ["--no-merges", "--no-show-signature", "--encoding=UTF-8", "--format=%s", `--max-count=${most}`];
  return git.lines(["log", ...options, commit, "--"]);
}
