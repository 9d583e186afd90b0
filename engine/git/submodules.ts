// A worktree's submodules are clones of the user's, so they need no network and have the user's unpushed commits.
import { cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { messageOf } from "../contract/errors.ts";
import { ifExists } from "../system/files.ts";
import { whenFree } from "../system/when-free.ts";
import { changedEntries, GITLINK, type EntryChange } from "./diff.ts";
import { gitDirOf, hasDotGit } from "./git-dirs.ts";
import { NO_HOOKS, NO_MAINTENANCE, type Git } from "./git.ts";
import { indexEntries } from "./index-entries.ts";
import { commitOfRef, hasCommit } from "./repository.ts";
import type { Worktree } from "./worktree.ts";

/** In a submodule: the last commit at which it agreed with the index. While it is there, nobody has moved it. */
const PLACED = "refs/vibe/placed";
const FETCH = [...NO_HOOKS, ...NO_MAINTENANCE, "fetch", "--quiet", "--no-tags", "--no-recurse-submodules"];

/**
 * Gives the worktree each submodule that the user has checked out, at the commit in its index. One that somebody has
 * moved stays where it is. Gives a sentence for each that it could not bring there.
 */
export async function alignSubmodules(git: Git, user: Git): Promise<string[]> {
  if (!existsSync(join(git.cwd, ".gitmodules"))) return [];
  const problems: string[] = [];
  for (const { path, id } of (await indexEntries(git)).filter(({ mode }) => mode === GITLINK)) {
    try {
      problems.push(...(await align(git.inside(path), user.inside(path), id)));
    } catch (error) {
      problems.push(`The submodule ${path} could not be checked out in the worktree. ${messageOf(error)}`);
    }
  }
  return problems;
}

async function align(submodule: Git, user: Git, commit: string): Promise<string[]> {
  if (!hasDotGit(submodule.cwd)) {
    // A folder that is missing was deleted, or is outside a sparse checkout.
    if (!gitDirOf(user.cwd) || ifExists(() => readdirSync(submodule.cwd))?.length !== 0) return [];
    await clone(user, submodule);
  }
  const [head, placed] = await positionOf(submodule);
  // git writes the index last, so a clone without one has never been checked out.
  const isEmpty = !existsSync(join(gitDirOf(submodule.cwd) ?? "", "index"));
  if (isEmpty || (head !== commit && head === placed)) {
    if (!(await hasCommit(submodule, commit))) await fetchFor(submodule, user, commit);
    const options = ["--quiet", "--detach", "--no-recurse-submodules", isEmpty ? "--force" : "--no-overwrite-ignore"];
    await submodule.run([...NO_HOOKS, "checkout", ...options, commit]);
  } else if (head !== commit) return [];
  if (placed !== commit) await submodule.run([...NO_HOOKS, "update-ref", PLACED, commit]);
  return alignSubmodules(submodule, user);
}

async function clone(user: Git, submodule: Git): Promise<void> {
  await submodule.run([...NO_HOOKS, "clone", "--quiet", "--no-checkout", "--origin=origin", user.cwd, "."]);
  const url = await user.text(["config", "remote.origin.url"], { expect: [0, 1] });
  if (!url) return;
  await submodule.run([...FETCH, "--prune", "origin", "+refs/remotes/origin/*:refs/remotes/origin/*"]);
  await submodule.run(["remote", "set-url", "origin", "--", url]);
}

async function fetchFor(submodule: Git, user: Git, commit: string): Promise<void> {
  const isLocal = gitDirOf(user.cwd) !== undefined && (await hasCommit(user, commit));
  await submodule.run([...FETCH, isLocal ? user.cwd : "origin", commit]);
}

function positionOf(submodule: Git): Promise<[head: string | null, placed: string | null]> {
  return Promise.all([commitOfRef(submodule, "HEAD"), commitOfRef(submodule, PLACED)]);
}

/** For a submodule that differs from the index: whether the index moved, as by a merge, and not the submodule. */
export async function isLeftBehind(submodule: Git): Promise<boolean> {
  const [head, placed] = await positionOf(submodule);
  return head === placed;
}

/** Whether the base could point to this commit of a repository in the worktree once the worktree is gone. */
export async function canPointTo({ git, project }: Worktree, { path, id, oldMode }: EntryChange): Promise<boolean> {
  if (oldMode !== GITLINK && !(await declaredPaths(git)).includes(path)) return false;
  const [own, users] = [git.inside(path), project.inside(path)];
  if (gitDirOf(users.cwd) && (await hasCommit(users, id))) return true;
  // With no clone here, the pointer came with a commit from elsewhere.
  if (!gitDirOf(own.cwd)) return true;
  return (await hasCommit(own, id)) && (gitDirOf(users.cwd) !== undefined || (await isPublished(own, id)));
}

/**
 * Copies a commit that only the worktree has into the user's submodule, under a ref, and the same for the submodules in
 * that. Gives the pointers that it did so for.
 */
export async function secureCommits(
  { git, project }: Pick<Worktree, "git" | "project">,
  entry: EntryChange,
  refOf: (commit: string) => string,
): Promise<EntryChange[]> {
  const { path, mode, id, oldId } = entry;
  const [own, users] = [git.inside(path), project.inside(path)];
  if (mode !== GITLINK || !gitDirOf(own.cwd) || !gitDirOf(users.cwd) || (await commitOfRef(users, refOf(id))))
    return [];
  if (!(await hasCommit(own, id)) || (await isPublished(own, id))) return [];
  const secured: EntryChange[] = [];
  for (const inner of (await hasCommit(own, oldId)) ? await changedEntries(own, oldId, id) : []) {
    const pointers = await secureCommits({ git: own, project: users }, inner, refOf);
    secured.push(...pointers.map((pointer) => ({ ...pointer, path: `${path}/${pointer.path}` })));
  }
  await users.run([...FETCH, "--no-write-fetch-head", own.cwd, `${id}:${refOf(id)}`]);
  return [...secured, entry];
}

async function isPublished(submodule: Git, commit: string): Promise<boolean> {
  return (await submodule.text(["for-each-ref", "--count=1", "--contains", commit, "refs/remotes/"])) !== "";
}

async function declaredPaths(git: Git): Promise<string[]> {
  const search = ["config", "-z", "--file", ".gitmodules", "--get-regexp", "^submodule\\..*\\.path$"];
  return (await git.fields(search, { expect: [0, 1, 128] })).map((entry) => entry.slice(entry.indexOf("\n") + 1));
}

/**
 * Makes whole repositories of the submodules that git keeps in a worktree's record, which goes with the worktree.
 *
 * @param modules The `modules` folder of the record, or a folder in it.
 */
export function embedSubmodules(modules: string, isWanted: (folder: string) => boolean): void {
  const config = existsSync(join(modules, "HEAD")) ? readFileSync(join(modules, "config"), "utf8") : undefined;
  const inner = config === undefined ? modules : join(modules, "modules");
  for (const entry of ifExists(() => readdirSync(inner, { withFileTypes: true })) ?? []) {
    if (entry.isDirectory()) embedSubmodules(join(inner, entry.name), isWanted);
  }
  const [line, route] = /^\s*worktree = "?(.*?)"?\n/m.exec(config ?? "") ?? [];
  const folder = route && resolve(modules, route);
  if (!config || !line || !folder || gitDirOf(folder) !== modules || !isWanted(folder)) return;
  const draft = join(folder, ".git-embedded");
  cpSync(modules, draft, { recursive: true });
  writeFileSync(join(draft, "config"), config.replace(line, ""));
  rmSync(join(folder, ".git"));
  whenFree(() => renameSync(draft, join(folder, ".git")));
}
