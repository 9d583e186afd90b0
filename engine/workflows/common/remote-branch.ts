// Reaching a run's branch and its pull request. The log only names them: the remotes and the user's config say where they are.
import type { RemoteBranch } from "../../contract/parts/published.ts";
import type { Run } from "../../contract/run.ts";
import { siblingAddress, topicAt, type TopicAt } from "../../forges/address.ts";
import { ForgeError, type Forge, type Line } from "../../forges/forge.ts";
import type { Forges } from "../../forges/forges.ts";
import { setRef } from "../../git/commit.ts";
import { fetchRef } from "../../git/fetch.ts";
import type { Git } from "../../git/git.ts";
import { addressesOf } from "../../git/remote.ts";
import { keptRefOf } from "../../workspace/refs.ts";
import type { Workspace } from "../../workspace/workspace.ts";

/** What asking about a run takes. Any host has it, whoever owns the run. */
export type Reach = Pick<Workspace, "git" | "forges">;

export type Connected = TopicAt & { forge: Forge };

/** @param address Of an issue or a pull request. By default, the run's pull request. */
export async function connectTo(
  forges: Forges,
  { uuid, pull_request }: Run,
  line: Pick<Line, "signal" | "cacheFile">,
  address = pull_request?.url ?? "",
): Promise<Connected> {
  const topic = topicAt(forges.sites, address);
  if (topic) return { ...topic, forge: await forges.connect(topic.site, { ...line, uuid }) };
  const message = `Vibe knows no forge at ${address}. Add it to "forges" in your config.`;
  throw new ForgeError({ kind: "refused", message });
}

/** The remote that has the branch, or for a fork that is none of the project's, its address. */
export async function locationOf(git: Git, { remote, fork }: Pick<RemoteBranch, "remote" | "fork">): Promise<string> {
  const [address] = await addressesOf(git, remote, "fetch");
  if (!address)
    throw new ForgeError({ kind: "refused", message: `The project has no remote ${remote}. Add it again.` });
  return fork ? siblingAddress(address, fork) : remote;
}

/** Fetches a ref for a run, and holds on to its commit. Undefined if the remote has no such ref. */
export async function fetchFor(
  { git, forges }: Reach,
  run: Run,
  remote: string,
  from: string,
  signal: AbortSignal,
): Promise<string | undefined> {
  const to = keptRefOf(run, "fetched");
  const commit = await fetchRef(git.with(forges.tokens), { remote, from, to, uuid: run.uuid, signal });
  if (commit) await setRef(git, keptRefOf(run, `pushed-${commit}`), commit);
  return commit;
}
