import { statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { VibeError } from "../contract/errors.ts";
import type { Environment } from "../system/environment.ts";
import { ifExists, isInside, realPathOf } from "../system/files.ts";
import { Git } from "./git.ts";

/** The top of the checkout that holds a folder. From inside a run's worktree, it is that run's project. */
export async function findRoot(folder: string, env: Environment, worktrees: string): Promise<string> {
  if (!ifExists(() => statSync(folder))?.isDirectory()) {
    throw new VibeError("not_a_repository", `There is no folder ${folder}. Check the path.`);
  }
  const args = ["rev-parse", "--path-format=absolute", "--show-toplevel", "--git-common-dir"];
  const { code, stdout, stderr } = await new Git(folder, env).run(args, { expect: [0, 128] });
  if (code !== 0) {
    if (!/not a git repository|must be run in a work tree/.test(stderr)) throw new VibeError("git_failed", stderr);
    throw new VibeError(
      "not_a_repository",
      `${folder} is not in a git repository. Go to one, or run "git init" there.`,
    );
  }
  const [top = "", common = ""] = stdout.toString().split("\n");
  const isRunWorktree = dirname(realPathOf(top)) === realPathOf(worktrees) && !isInside(top, common);
  return realPathOf(isRunWorktree && basename(common) === ".git" ? join(common, "..") : top);
}

/** Null if HEAD is detached. */
export async function currentBranch(git: Git): Promise<string | null> {
  const ref = await git.text(["symbolic-ref", "--quiet", "HEAD"], { expect: [0, 1] });
  return ref === "" ? null : ref.replace(/^refs\/heads\//, "");
}

/** Null if there is no such ref. Unlike a revision, a ref's name can't hold an expression such as `main~1`. */
export async function commitOfRef(git: Git, ref: string): Promise<string | null> {
  return (await git.text(["show-ref", "--verify", "--hash", ref], { expect: [0, 1, 128] })) || null;
}

export function tipOf(git: Git, branch: string): Promise<string | null> {
  return commitOfRef(git, `refs/heads/${branch}`);
}

/** Full names, the most recently committed to first. */
export async function listRefs(git: Git, ...prefixes: string[]): Promise<string[]> {
  const text = await git.text(["for-each-ref", "--sort=-committerdate", "--format=%(refname)", ...prefixes]);
  return text.split("\n").filter(Boolean);
}

export function isAncestor(git: Git, ancestor: string, commit: string): Promise<boolean> {
  return git.test(["merge-base", "--is-ancestor", ancestor, commit]);
}

export async function hasIdentity(git: Git): Promise<boolean> {
  return (await git.run(["var", "GIT_COMMITTER_IDENT"], { expect: [0, 128] })).code === 0;
}

export async function isTracked(git: Git, path: string): Promise<boolean> {
  return (await git.fields(["--literal-pathspecs", "ls-files", "-z", "--", path])).length > 0;
}

/** Tracked files, and new ones that aren't ignored. */
export function listFiles(git: Git): Promise<string[]> {
  return git.fields(["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--deduplicate"]);
}

/** Files that git doesn't track, ignored or not, which match a glob or lie in a folder that it names. */
export function listUntracked(git: Git, glob: string): Promise<string[]> {
  return git.fields(["ls-files", "-z", "--others", "--", `:(glob)${glob}`]);
}

/** Ignored paths that match the globs. A folder that is ignored whole is one entry, ending in a slash. */
export function listIgnored(git: Git, globs: string[]): Promise<string[]> {
  const pathspecs = globs.map((glob) => `:(glob)${glob}`);
  return git.fields([
    "ls-files",
    "-z",
    "--others",
    "--ignored",
    "--exclude-standard",
    "--directory",
    "--",
    ...pathspecs,
  ]);
}

/** False for a commit that nothing referred to, once git has collected it. */
export function hasCommit(git: Git, commit: string): Promise<boolean> {
  return git.test(["rev-parse", "--verify", "--quiet", `${commit}^{commit}`]);
}
