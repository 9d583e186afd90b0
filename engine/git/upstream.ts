import { NO_HOOKS, NO_MAINTENANCE, type Git } from "./git.ts";

/** A remote's branch, as it was last fetched. */
export interface RemoteBranch {
  /** `origin/release`. */
  name: string;
  /** `release`. */
  branch: string;
  /** Other names for it: `origin/HEAD` and `origin`. */
  aliases: string[];
}

/** The most recently committed to first. */
export async function listRemoteBranches(git: Git): Promise<RemoteBranch[]> {
  const format = "--format=%(refname:lstrip=2) %(symref:lstrip=2)";
  const [remotes, refs] = await Promise.all([
    git.text(["remote"]),
    git.text(["for-each-ref", "--sort=-committerdate", format, "refs/remotes/"]),
  ]);
  const rows = refs.split("\n").map((line) => line.split(" "));
  const links = rows.filter(([, target]) => target);
  return rows.flatMap(([name = "", target]) => {
    const remote = remotes.split("\n").find((each) => name.startsWith(`${each}/`));
    if (!remote || target) return [];
    const aliases = links.flatMap(([link = "", to]) => (to === name ? [link, link.replace(/\/HEAD$/, "")] : []));
    return [{ name, branch: name.slice(remote.length + 1), aliases }];
  });
}

/** How many commits the local branch of the same name has that the remote's lacks, and the other way round. */
export async function compareWithRemote(
  git: Git,
  { name, branch }: RemoteBranch,
): Promise<{ ahead: number; behind: number }> {
  const range = `refs/heads/${branch}...refs/remotes/${name}`;
  const [ahead, behind] = (await git.text(["rev-list", "--left-right", "--count", range, "--"])).split("\t");
  return { ahead: Number(ahead), behind: Number(behind) };
}

export async function createTrackingBranch(git: Git, { name, branch }: RemoteBranch): Promise<void> {
  await git.run([...NO_HOOKS, "branch", "--track", "--", branch, `refs/remotes/${name}`]);
}

/** Moves the local branch forward. git refuses one that has diverged, is checked out or is being rebased. */
export async function catchUp(git: Git, { name, branch }: RemoteBranch): Promise<void> {
  const options = ["--no-tags", "--no-write-fetch-head", "--no-recurse-submodules"];
  await git.run([
    ...NO_HOOKS,
    ...NO_MAINTENANCE,
    "fetch",
    ...options,
    ".",
    `refs/remotes/${name}:refs/heads/${branch}`,
  ]);
}

export interface LaggingBranch {
  branch: string;
  upstream: string;
  behind: number;
}

/** The branches that lack commits of their upstream, as it was last fetched. */
export async function listLagging(git: Git, only?: string): Promise<LaggingBranch[]> {
  const format = "--format=%(refname:lstrip=2) %(upstream:short) %(upstream:track,nobracket)";
  const text = await git.text(["for-each-ref", format, `refs/heads/${only ?? ""}`]);
  return [...text.matchAll(/^(\S+) (\S+) .*behind (\d+)$/gm)].map(([, branch = "", upstream = "", behind]) => ({
    branch,
    upstream,
    behind: Number(behind),
  }));
}
