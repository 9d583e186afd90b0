import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { VibeError } from "../contract/errors.ts";
import { listNames } from "../contract/wording.ts";
import type { Environment } from "../system/environment.ts";
import { isInside, realPathOf, statsOf } from "../system/files.ts";
import { Git } from "./git.ts";
import { readRefFile } from "./ref-files.ts";

/** The commits that git has said it has, by checkout. A ref's file can name one that is missing. */
const confirmed = new Set<string>();
const MOST_CONFIRMED = 1000;

/** The top of the checkout that holds a folder. From inside a run's worktree, it is that run's project. */
export async function findRoot(folder: string, env: Environment, worktrees: string): Promise<string> {
  if (!statsOf(folder)?.isDirectory()) {
    throw new VibeError("not_a_repository", `There is no folder ${folder}. Check the path.`);
  }
  const args = ["rev-parse", "--path-format=absolute", "--show-toplevel", "--git-common-dir"];
  const { code, stdout, stderr } = await new Git(folder, env).run(args, { expect: [0, 128] });
  if (code !== 0) throw await whyNoCheckout(new Git(folder, env), stderr, worktrees);
  const [top = "", common = ""] = stdout.toString().split("\n");
  const isRunWorktree = dirname(realPathOf(top)) === realPathOf(worktrees) && !isInside(top, common);
  return realPathOf(isRunWorktree && basename(common) === ".git" ? join(common, "..") : top);
}

async function whyNoCheckout(git: Git, stderr: string, worktrees: string): Promise<VibeError> {
  const refusal = (problem: string): VibeError => new VibeError("not_a_repository", `${git.cwd} ${problem}`);
  const lost = /not a git repository: (.+)/.exec(stderr)?.[1];
  if (lost) {
    const advice = `If the repository was moved, run "git worktree repair" in it.`;
    return refusal(`belongs to a repository at ${lost}, which is not there. ${advice}`);
  }
  if (stderr.includes("not a git repository")) {
    return refusal(`is not in a git repository. Go to one, or run "git init" there.`);
  }
  if (!stderr.includes("must be run in a work tree")) return new VibeError("git_failed", stderr);
  const isBare = (await git.text(["rev-parse", "--is-bare-repository"])) === "true";
  const checkouts = (await listCheckouts(git)).filter((path) => !isInside(realPathOf(worktrees), path));
  const advice =
    checkouts.length > 0
      ? `Go to one of its worktrees: ${listNames(checkouts)}.`
      : `Make one with "git worktree add FOLDER BRANCH", and go there.`;
  return refusal(
    `is in ${isBare ? "a bare repository" : "a repository's git folder"}, and Vibe needs a checkout. ${advice}`,
  );
}

/** The top of each checkout of the repository that git can find. None if the folder is in no repository. */
export async function listCheckouts(git: Git): Promise<string[]> {
  const listing = await git.text(["worktree", "list", "--porcelain"], { expect: [0, 128] });
  const [main, ...linked] = [...listing.matchAll(/^worktree (.+)$/gm)].map(([, path = ""]) => path);
  if (!main || !existsSync(main)) return [];
  // For a submodule or a bare repository, git lists the git folder first.
  const top = await new Git(main, git.env).text(["rev-parse", "--show-toplevel"], { expect: [0, 128] });
  return [top, ...linked].filter((path) => existsSync(path)).map(realPathOf);
}

/** Null if HEAD is detached. */
export async function currentBranch(git: Git): Promise<string | null> {
  const ref = await git.text(["symbolic-ref", "--quiet", "HEAD"], { expect: [0, 1] });
  return ref === "" ? null : ref.replace(/^refs\/heads\//, "");
}

/** Null if there is no such ref. Unlike a revision, a ref's name can't hold an expression such as `main~1`. */
export async function commitOfRef(git: Git, ref: string): Promise<string | null> {
  const inFile = readRefFile(git.cwd, ref);
  if (inFile === null || (inFile && confirmed.has(`${git.cwd} ${inFile}`))) return inFile;
  const commit = await git.text(["show-ref", "--verify", "--hash", ref], { expect: [0, 1, 128] });
  if (confirmed.size >= MOST_CONFIRMED) confirmed.clear();
  if (commit) confirmed.add(`${git.cwd} ${commit}`);
  return commit || null;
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

/** Undefined if the two share no history, as they can seem to in a shallow clone. */
export async function mergeBaseOf(git: Git, first: string, second: string): Promise<string | undefined> {
  return (await git.text(["merge-base", first, second], { expect: [0, 1] })) || undefined;
}

export async function hasIdentity(git: Git): Promise<boolean> {
  return (await git.run(["var", "GIT_COMMITTER_IDENT"], { expect: [0, 128] })).code === 0;
}

export async function isTracked(git: Git, path: string): Promise<boolean> {
  return (await git.fields(["--literal-pathspecs", "ls-files", "-z", "--", path])).length > 0;
}

/** Tracked files, and new ones that aren't ignored. */
export function listFiles(git: Git, pathspecs: string[] = []): Promise<string[]> {
  return git.fields([
    "ls-files",
    "-z",
    "--cached",
    "--others",
    "--exclude-standard",
    "--deduplicate",
    "--",
    ...pathspecs,
  ]);
}

export function listFilesOf(git: Git, commit: string): Promise<string[]> {
  return git.fields(["ls-tree", "-r", "-z", "--name-only", commit, "--"]);
}

/** Files that git doesn't track, ignored or not, which match a glob or lie in a folder that it names. */
export function listUntracked(git: Git, glob: string): Promise<string[]> {
  return git.fields(["ls-files", "-z", "--others", "--", `:(glob)${glob}`]);
}

/**
 * Files that differ from the last commit, and new ones that aren't ignored and match none of the globs. None if git
 * can't tell, as with a damaged index.
 */
export async function listUncommitted(git: Git, exceptNew: string[]): Promise<string[]> {
  const options = { expect: [0, 128] };
  const excluded = exceptNew.map((glob) => `:(exclude,glob)${glob}`);
  const [changed, added] = await Promise.all([
    git.fields(["status", "--porcelain", "-z", "--no-renames", "--untracked-files=no"], options),
    git.fields(["ls-files", "-z", "--others", "--exclude-standard", "--", ".", ...excluded], options),
  ]);
  return [...new Set([...changed.map((line) => line.slice("XY ".length)), ...added])];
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
