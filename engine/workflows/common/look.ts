// Asking a run's forge and remote how its pull request stands. It changes nothing but git's refs and a cache.
import { join } from "node:path";
import { VibeError } from "../../contract/errors.ts";
import type { Job, PullRequestStatus } from "../../contract/forge.ts";
import { LIMITS } from "../../contract/limits.ts";
import { discussion } from "../../contract/parts/discussion.ts";
import { published, type RemoteBranch } from "../../contract/parts/published.ts";
import type { Run } from "../../contract/run.ts";
import { firstLine } from "../../contract/wording.ts";
import { isSameName, topicAt } from "../../forges/address.ts";
import { ForgeError, type Comment, type PullRequest } from "../../forges/forge.ts";
import { isTrusted, strangerBehind } from "../../forges/trust.ts";
import { fetchBranch } from "../../git/fetch.ts";
import { mergeTrees } from "../../git/merge.ts";
import { readAsked, saveAsked } from "../../store/asked.ts";
import type { RunFolder } from "../../store/layout.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { connectTo, fetchFor, locationOf, type Connected, type Reach } from "./remote-branch.ts";
import { replyIn } from "./reply-mark.ts";
import { isOutdated, record, type NewComment, type Sighting } from "./sighting.ts";

const NAME_CHARS = 200;
const MOST_REVIEWS = 50;

export interface Looking {
  folder: RunFolder;
  run: Run;
  signal: AbortSignal;
  /** Whether to ask git for the branch's tip even if the forge says that it hasn't moved. A forge can lag. */
  isThorough?: boolean;
}

/** A forge or a remote that can't be asked is a finding like any other. */
export async function look(reach: Reach, looking: Looking): Promise<Sighting> {
  const { folder, run } = looking;
  const { branch } = published.stateOf(run);
  const nothing = { since: run.seq, trouble: null, comments: [] };
  try {
    if (!branch) return nothing;
    if (topicAt(reach.forges.sites, run.pull_request?.url ?? "") || run.pull_request?.following)
      return { ...nothing, ...(await lookAtForge(reach, looking, branch)) };
    return { ...nothing, tip: await fetchTip(reach, looking, branch) };
  } catch (error) {
    if (error instanceof ForgeError) return { ...nothing, trouble: error.trouble };
    if (!(error instanceof VibeError) || error.code === "storage") throw error;
    return {
      ...nothing,
      trouble: { kind: error.code === "unreachable" ? "offline" : "refused", message: error.message },
    };
  } finally {
    saveAsked(folder, { at: Date.now() });
  }
}

/** For a step: looks, and logs what it finds. */
export async function lookNow(workspace: Workspace, signal: AbortSignal): Promise<Sighting> {
  const { journal } = workspace;
  const sighting = await look(workspace, { folder: journal.folder, run: journal.run, signal, isThorough: true });
  if (isOutdated(journal.run, sighting)) return lookNow(workspace, signal);
  record(journal, sighting);
  await journal.write();
  return sighting;
}

async function lookAtForge(reach: Reach, looking: Looking, branch: RemoteBranch): Promise<Partial<Sighting>> {
  const { folder, run, signal, isThorough } = looking;
  folder.makeFolder(folder.traces);
  const connected = await connectTo(reach.forges, run, {
    signal,
    cacheFile: join(folder.traces, "forge-answers.json"),
  });
  const { forge, repository, number } = connected;
  const request = await forge.pullRequest(repository, number);
  const { state, title, draft, base, mergedCommit: merged_commit } = request;
  const known = published.stateOf(run).incoming ?? branch.tip;
  const isOpen = state === "open";
  const needsGit = state !== "merged" && (isThorough || (isOpen && request.commit !== known));
  const tip = needsGit ? await fetchTip(reach, looking, branch) : known;
  const commit = (isOpen && tip) || request.commit;
  const { comments, reviews } = await forge.discussion(repository, number);
  if (!readAsked(folder)?.methods) saveAsked(folder, { methods: (await forge.repository(repository)).mergeMethods });
  const status: PullRequestStatus = {
    state,
    title: firstLine(title, 255),
    draft,
    base,
    commit,
    merged_commit,
    ...(isOpen ? await mergeabilityOf(reach, looking, branch, request, commit) : { mergeable: "unknown" }),
    jobs: isOpen ? fitJobs(await forge.jobs(repository, commit)) : [],
    reviews: reviews.slice(-MOST_REVIEWS),
  };
  const hasMoved = tip !== undefined && tip !== known && tip !== branch.tip;
  // Without the base as it is now, a merge of it would pass for part of the change.
  if (hasMoved) await fetchBranch(reach.git.with(reach.forges.tokens), branch.into, base, { uuid: run.uuid, signal });
  const stranger = hasMoved ? await strangerBehind(forge, repository, request) : undefined;
  return { tip, stranger, status, comments: await newAmong(connected, run, comments) };
}

async function fetchTip(reach: Reach, { run, signal }: Looking, branch: RemoteBranch): Promise<string | undefined> {
  return fetchFor(reach, run, await locationOf(reach.git, branch), `refs/heads/${branch.name}`, signal);
}

/** A forge's word that there is a conflict can be early or stale, so git has the last. */
async function mergeabilityOf(
  { git, forges }: Reach,
  { run: { uuid }, signal }: Looking,
  { into }: RemoteBranch,
  request: PullRequest,
  commit: string,
): Promise<Pick<PullRequestStatus, "mergeable" | "conflicts_with">> {
  if (request.commit !== commit) return { mergeable: "unknown" };
  if (request.mergeable !== "conflict") return { mergeable: request.mergeable };
  const base = await fetchBranch(git.with(forges.tokens), into, request.base, { uuid, signal });
  const isClean = !base || (await mergeTrees(git, commit, base))?.conflicts.length === 0;
  return isClean ? { mergeable: "unknown" } : { mergeable: "conflict", conflicts_with: base };
}

/** They must fit an event. */
function fitJobs(jobs: Job[]): Job[] {
  const rank = ({ state }: Job): number => ["failed", "pending", "passed"].indexOf(state);
  return jobs
    .toSorted((first, second) => rank(first) - rank(second))
    .slice(0, LIMITS.jobs)
    .map(({ name, state, url }) => ({
      name: name.slice(0, NAME_CHARS),
      state,
      url: url && url.length <= NAME_CHARS && /^https?:\/\//.test(url) ? url : undefined,
    }));
}

function newAmong(connected: Connected, run: Run, comments: Comment[]): Promise<NewComment[]> {
  const known = new Set(discussion.stateOf(run).comments.map(({ id }) => id));
  return withAuthority(
    connected,
    run,
    comments.filter(({ id }) => !known.has(id)),
  );
}

/** Finds out whether each comment's author is trusted, and whether it is one of the run's own replies. */
export async function withAuthority(
  { forge, repository }: Connected,
  run: Run,
  comments: Comment[],
): Promise<NewComment[]> {
  const found: NewComment[] = [];
  for (const { at: written_at, ...comment } of comments) {
    const reply = isSameName(comment.author, await forge.user()) && replyIn(comment.text, run);
    found.push({ ...comment, ...reply, written_at, may_write: await isTrusted(forge, repository, comment.author) });
  }
  return found;
}
