// Which of a project's remotes gets the branch, and which gets the pull request.
import { VibeError } from "../contract/errors.ts";
import type { ForgeSite } from "../contract/forge.ts";
import { listNames } from "../contract/wording.ts";
import type { Git } from "../git/git.ts";
import { addressesOf, listRemotes, pushRemoteOf, trackedRemoteOf } from "../git/remote.ts";
import { readOutput } from "../system/read-output.ts";
import { isSameName, parseRemote, repositoryAt, type RepositoryAt } from "./address.ts";

const SSH_CONFIG_MS = 5000;

export interface ForgeRemote extends RepositoryAt {
  remote: string;
}

export interface Route {
  /** Where the branch is pushed. */
  from: ForgeRemote;
  /** Where the request is opened. */
  into: ForgeRemote;
}

/** The remotes that are on a forge, by the address that each is fetched from. */
export async function forgeRemotes(git: Git, sites: ForgeSite[]): Promise<ForgeRemote[]> {
  const located = await Promise.all((await listRemotes(git)).map((remote) => locate(git, sites, remote, "fetch")));
  return located.filter((remote) => remote !== undefined);
}

/**
 * Undefined if the remote that is pushed to is on no forge.
 *
 * @param named The remotes that a person chose, if any.
 */
export async function routeOf(
  git: Git,
  sites: ForgeSite[],
  base: string,
  named: { remote?: string; into?: string } = {},
): Promise<Route | undefined> {
  const remote = named.remote ?? (await pushRemoteOf(git, base));
  const from = remote && (await locate(git, sites, remote, "push"));
  if (!from) return undefined;
  const candidates = (await forgeRemotes(git, sites)).filter(({ site }) => site.url === from.site.url);
  const byName = (name: string | undefined): ForgeRemote | undefined => candidates.find((each) => each.remote === name);
  if (named.into !== undefined) {
    const into = byName(named.into);
    if (into) return { from, into };
    const names = listNames(candidates.map((each) => each.remote));
    throw new VibeError(
      "invalid_input",
      `${named.into} is no remote on the same forge as ${remote}. Name one of ${names}.`,
    );
  }
  const [chosen, tracked] = await Promise.all([chosenInGh(git), trackedRemoteOf(git, base)]);
  const preferred = [chosen, tracked === remote ? undefined : tracked, "upstream", remote].map(byName);
  return { from, into: preferred.find(Boolean) ?? from };
}

/** Where the project's issues and pull requests are, if any remote is on a forge. */
export async function homeOf(git: Git, sites: ForgeSite[], base: string | undefined): Promise<ForgeRemote | undefined> {
  return (await routeOf(git, sites, base ?? ""))?.into ?? (await forgeRemotes(git, sites))[0];
}

/** The remote through which a repository's branches are fetched. */
export async function remoteFor(
  git: Git,
  sites: ForgeSite[],
  { site, repository }: RepositoryAt,
): Promise<ForgeRemote> {
  const remotes = await forgeRemotes(git, sites);
  const found = remotes.find((each) => each.site.url === site.url && isSameName(each.repository, repository));
  if (found) return found;
  throw new VibeError("not_found", `No remote of this project is ${repository}. Add one with "git remote add".`);
}

async function locate(
  git: Git,
  sites: ForgeSite[],
  remote: string,
  use: "fetch" | "push",
): Promise<ForgeRemote | undefined> {
  for (const url of (await addressesOf(git, remote, use)).flatMap((address) => parseRemote(address) ?? [])) {
    const found = repositoryAt(sites, url) ?? repositoryAt(sites, await withRealHost(git, url));
    if (found) return { ...found, remote };
  }
  return undefined;
}

/** People with two accounts give a forge another name in their SSH config. `ssh -G` only reads that. */
async function withRealHost({ cwd, env }: Git, url: URL): Promise<URL> {
  if (url.protocol !== "ssh:" || url.hostname.startsWith("-")) return url;
  const plan = { command: "ssh", args: ["-G", url.hostname], cwd, env };
  const { stdout } = await readOutput(plan, { chore: "ssh-config", timeoutMs: SSH_CONFIG_MS });
  return URL.parse(`ssh://${/^hostname (\S+)/m.exec(stdout)?.[1] ?? url.hostname}${url.pathname}`) ?? url;
}

/** `gh repo set-default` marks a remote in git's config. */
async function chosenInGh(git: Git): Promise<string | undefined> {
  const marks = await git.text(["config", "--get-regexp", "^remote\\..*\\.gh-resolved$"], { expect: [0, 1] });
  return /^remote\.(.+)\.gh-resolved base$/m.exec(marks)?.[1];
}
