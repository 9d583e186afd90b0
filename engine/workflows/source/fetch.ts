// What a run that is bound for a forge begins with. It is fetched at the start, and not when the task was written.
import { VibeError } from "../../contract/errors.ts";
import type { NewEvent } from "../../contract/events.ts";
import { FailurePause } from "../../contract/pause.ts";
import { isQuestion } from "../../contract/run.ts";
import { footingOf } from "../../contract/stages/stack.ts";
import { count } from "../../contract/wording.ts";
import { isSameName } from "../../forges/address.ts";
import { ForgeError, type Head } from "../../forges/forge.ts";
import { forgeRemotes, homeOf, remoteFor } from "../../forges/remotes.ts";
import { strangerBehind } from "../../forges/trust.ts";
import { fetchBranch } from "../../git/fetch.ts";
import { countAhead, pushRemoteOf } from "../../git/remote.ts";
import { isAncestor, mergeBaseOf } from "../../git/repository.ts";
import { changesOf } from "../../workspace/checkpoint.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { withAuthority } from "../common/look.ts";
import { connectTo, fetchFor, locationOf, type Connected } from "../common/remote-branch.ts";
import { recordComments } from "../common/sighting.ts";
import { queueContext } from "./context.ts";

const NO_CHANGES = { files: 0, additions: 0, deletions: 0 };

export async function fetchSource(workspace: Workspace, signal: AbortSignal): Promise<void> {
  const { journal } = workspace;
  const { issue, pr } = journal.run.settings;
  try {
    if (issue) await readIssue(workspace, issue, signal);
    await journal.write(await (pr ? takePullRequest(workspace, pr, signal) : fetchBase(workspace, signal)));
  } catch (error) {
    if (!(error instanceof ForgeError || (error instanceof VibeError && error.code === "unreachable"))) throw error;
    throw new FailurePause("fetch_failed", `${error.message}\n\nNothing has run yet. Resume to try again.`);
  }
}

async function readIssue({ journal, forges }: Workspace, address: string, signal: AbortSignal): Promise<void> {
  const connected = await connectTo(forges, journal.run, { signal }, address);
  const { forge, repository, number } = connected;
  const issue = await forge.issue(repository, number);
  const comments = await withAuthority(connected, journal.run, await forge.issueComments(repository, number));
  queueContext(journal, { ...issue, name: `Issue #${number}`, comments });
}

/** A run begins from the remote's base, unless the user's own has all of that. A run needs no network, so failing to ask is a notice. */
async function fetchBase({ journal, git, forges }: Workspace, signal: AbortSignal): Promise<NewEvent> {
  const { base, base_commit, uuid, settings } = journal.run;
  const local = base_commit ?? "";
  const remote = (await homeOf(git, forges.sites, base))?.remote ?? (await pushRemoteOf(git, base));
  const say = (message: string): void => journal.append({ type: "notice", message });
  const commit =
    remote &&
    (await fetchBranch(git.with(forges.tokens), remote, base, { uuid, signal }).catch((error: unknown) => {
      if (!(error instanceof VibeError)) throw error;
      say(`The run begins from your ${base}, which may be out of date. ${error.message}`);
    }));
  if (!commit || settings.with_changes || footingOf(journal.run) || (await isAncestor(git, commit, local)))
    return { type: "forge_fetched" };
  const own = await countAhead(git, local, commit);
  if (own > 0) say(`The run lacks ${count(own, "commit")} of your ${base} that ${remote} doesn't have.`);
  return { type: "forge_fetched", commit, base_commit: commit, changes: NO_CHANGES, source: `${remote}/${base}` };
}

async function takePullRequest(workspace: Workspace, address: string, signal: AbortSignal): Promise<NewEvent> {
  const { journal, git, forges } = workspace;
  const { run } = journal;
  const connected = await connectTo(forges, run, { signal }, address);
  const { forge, repository, number } = connected;
  const request = await forge.pullRequest(repository, number);
  const { remote: into } = await remoteFor(git, forges.sites, connected);
  const place = request.head && !isQuestion(run) ? await placeOf(workspace, connected, into, request.head) : undefined;
  const commit = place
    ? await fetchFor(workspace, run, await locationOf(git, place), `refs/heads/${place.branch}`, signal)
    : await fetchFor(workspace, run, into, `refs/pull/${number}/head`, signal);
  const base = await fetchBranch(git.with(forges.tokens), into, request.base, { uuid: run.uuid, signal });
  const base_commit = commit && base && (await mergeBaseOf(git, base, commit));
  if (!commit || !base_commit || (!place && !isQuestion(run))) {
    const message = `The branch of #${number} is gone, or shares no commit with ${request.base} in this clone. If the clone is shallow, run "git fetch --unshallow".`;
    throw new ForgeError({ kind: "refused", message });
  }
  const comments = await withAuthority(connected, run, (await forge.discussion(repository, number)).comments);
  const stranger = await strangerBehind(forge, repository, request);
  const changes = await changesOf(workspace, base_commit, commit);

  if (place) {
    const follow = run.settings.land === "pull_request";
    journal.append({ type: "pull_request_adopted", url: address, ...place, commit, into, follow });
    recordComments(journal, comments);
  }
  const where = `Your files are those of its branch. To see its change: git diff ${base_commit} ${commit}`;
  queueContext(journal, { ...request, name: `Pull request #${number}`, comments, remark: where });
  return { type: "forge_fetched", commit, base_commit, changes, source: `#${number}`, stranger };
}

/** A fork that is none of the project's remotes is reached as the base's remote is. */
async function placeOf(
  { git, forges }: Workspace,
  { site }: Connected,
  into: string,
  { repository, branch }: Head,
): Promise<{ remote: string; branch: string; fork?: string }> {
  const remotes = await forgeRemotes(git, forges.sites);
  const own = remotes.find((each) => each.site.url === site.url && isSameName(each.repository, repository));
  return own ? { remote: own.remote, branch } : { remote: into, branch, fork: repository };
}
