import type { Git } from "./git.ts";

export async function listRemotes(git: Git): Promise<string[]> {
  return (await git.text(["remote"])).split("\n").filter(Boolean);
}

/** The remote that the user pushes a branch to, or else `origin`, or else the only one. */
export async function pushRemoteOf(git: Git, branch: string): Promise<string | undefined> {
  const remotes = await listRemotes(git);
  const configured = await git.text(["for-each-ref", "--format=%(push:remotename)", `refs/heads/${branch}`]);
  return [configured, "origin"].find((name) => remotes.includes(name)) ?? (remotes[1] ? undefined : remotes[0]);
}

/** The remote that a branch is pulled from, if it has one. */
export async function trackedRemoteOf(git: Git, branch: string): Promise<string | undefined> {
  return (await git.text(["config", "--get", `branch.${branch}.remote`], { expect: [0, 1] })) || undefined;
}

/** A remote's address as it is written, and as `insteadOf` rewrites it. Either can be the one that names the forge. */
export async function addressesOf(git: Git, remote: string, use: "fetch" | "push"): Promise<string[]> {
  const written = (key: string): Promise<string[]> =>
    git.lines(["config", "--get-all", `remote.${remote}.${key}`], { expect: [0, 1] });
  const [[url], [pushUrl], rewritten] = await Promise.all([
    written("url"),
    use === "push" ? written("pushurl") : [],
    git.text(["remote", "get-url", ...(use === "push" ? ["--push"] : []), "--", remote], { expect: [0, 2, 128] }),
  ]);
  return [...new Set([pushUrl ?? url, rewritten].flatMap((address) => address || []))];
}

export function isBranchName(git: Git, name: string): Promise<boolean> {
  return git.test(["check-ref-format", `refs/heads/${name}`]);
}

/** A branch's tip in the output of `git ls-remote`. */
export function remoteTipIn(listing: string, branch: string): string | undefined {
  const entries = listing.split("\n").map((line) => line.split("\t"));
  return entries.find(([, ref]) => ref === `refs/heads/${branch}`)?.[0];
}

/** The arguments of a push that is refused unless the remote's branch is still at `expected`, or still missing. */
export function pushArguments(remote: string, branch: string, commit: string, expected = ""): string[] {
  const ref = `refs/heads/${branch}`;
  return ["push", "--no-follow-tags", `--force-with-lease=${ref}:${expected}`, "--", remote, `${commit}:${ref}`];
}

/** How many commits `commit` has that `other` lacks. Zero if `other` was never fetched, and so can't be compared. */
export async function countAhead(git: Git, commit: string, other: string): Promise<number> {
  return Number(await git.text(["rev-list", "--count", `${other}..${commit}`, "--"], { expect: [0, 128] }));
}
