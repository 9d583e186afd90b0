import { VibeError } from "../../contract/errors.ts";
import type { PullRequestOrder } from "../../contract/events/forge.ts";
import { pullRequestName } from "../../contract/forge-wording.ts";
import { isAllPushed, isClosed, published, remoteBranchOf, type RemoteBranch } from "../../contract/parts/published.ts";
import { FailurePause } from "../../contract/pause.ts";
import type { Run } from "../../contract/run.ts";
import { approvedAt } from "../../contract/stages/gate.ts";
import { pullRequestOrderOf } from "../../contract/stages/pull-request.ts";
import { enterPhase } from "../../contract/transitions.ts";
import { addressOf } from "../../forges/address.ts";
import { ForgeError } from "../../forges/forge.ts";
import { routeOf, type Route } from "../../forges/remotes.ts";
import { fetchBranch } from "../../git/fetch.ts";
import { checkpoint } from "../../workspace/checkpoint.ts";
import type { Processes } from "../../workspace/processes.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { lookNow } from "../common/look.ts";
import { connectTo } from "../common/remote-branch.ts";
import { cautionOnRivals } from "../common/rivals.ts";
import { failure } from "./failure.ts";
import { openElsewhere } from "./no-forge.ts";
import { pushFirst, pushMore, type Pushed } from "./push.ts";
import { bodyOf } from "./text.ts";
import { pullRequestBaseOf } from "../../contract/stages/stack.ts";

/**
 * Pushes the run and opens its pull request, or brings that up to date. Each part first looks whether it has already
 * happened. If anything changes on the way, it returns early for that to be checked.
 */
export async function publish(workspace: Workspace, processes: Processes, signal: AbortSignal): Promise<void> {
  const { journal } = workspace;
  const order = pullRequestOrderOf(journal.run);
  const branch = remoteBranchOf(journal.run);
  journal.append(...enterPhase(journal.run, "merge"));
  if ((await checkpoint(workspace, "outside")) || (await cautionOnRivals(journal))) return;
  try {
    if (branch) await update(workspace, processes, branch, signal);
    else if (order)
      await open(workspace, processes, order, signal, (into) => pushFirst(workspace, processes, order, into));
  } catch (error) {
    const isForeseen = error instanceof VibeError && error.code !== "storage" && error.code !== "internal";
    throw named(journal.run, isForeseen ? failure(error.message, "", error.remedy) : error);
  }
}

/** The usual name of the pause says that there is no pull request. */
function named(run: Run, error: unknown): unknown {
  const isOpen = run.pull_request !== null && !isClosed(run);
  return isOpen && error instanceof FailurePause && error.code === "pull_request_failed"
    ? new FailurePause(error.code, error.message, error.remedy, `Can't update ${pullRequestName(run)}`)
    : error;
}

async function update(
  workspace: Workspace,
  processes: Processes,
  branch: RemoteBranch,
  signal: AbortSignal,
): Promise<void> {
  const { journal } = workspace;
  const order = pullRequestOrderOf(journal.run);
  const isReplacement = order !== null && (isClosed(journal.run) || !journal.run.pull_request);
  const head = journal.run.head ?? "";
  if (order && !isReplacement) await edit(workspace, order, signal);
  // To follow or to stop following needs no forge.
  if (isAllPushed(journal.run) && !isReplacement)
    return journal.write({ type: "branch_updated", commit: branch.tip, head, is_new: false });

  const { tip, trouble } = await lookNow(workspace, signal);
  if (trouble) throw new ForgeError(trouble);
  const { run } = journal;
  const isOver = run.pull_request?.status?.state === "merged" || (isClosed(run) && !isReplacement);
  if (isOver || published.stateOf(run).incoming || !approvedAt(run)) return;
  const push = (): Promise<Pushed | undefined> => pushMore(workspace, processes, branch, tip !== undefined);
  if (isReplacement) return open(workspace, processes, order, signal, push);
  const pushed = await push().catch(async (error: unknown) => {
    // Somebody may have pushed in the same moment.
    await lookNow(workspace, signal);
    if (!published.stateOf(journal.run).incoming) throw error;
  });
  if (pushed && remoteBranchOf(journal.run)?.tip === branch.tip)
    await journal.write({ type: "branch_updated", commit: pushed.commit, head, is_new: pushed.output !== undefined });
}

async function edit(workspace: Workspace, order: PullRequestOrder, signal: AbortSignal): Promise<void> {
  const { journal, forges } = workspace;
  const { title, body } = order;
  if (title === "" && body === undefined) return;
  const { forge, site, repository, number } = await connectTo(forges, journal.run, { signal });
  await forge.edit(repository, number, {
    title: title || undefined,
    body: body === undefined ? undefined : await bodyOf(workspace, order, { site, repository }),
  });
}

/** @param push Is given the remote that has the base. */
async function open(
  workspace: Workspace,
  processes: Processes,
  order: PullRequestOrder,
  signal: AbortSignal,
  push: (into: string) => Promise<Pushed | undefined>,
): Promise<void> {
  const { journal, git, forges } = workspace;
  const route = await routeOf(git, forges.sites, journal.run.base, order);
  if (route) return openOn(workspace, route, order, signal, push);
  const pushed = await push(order.remote);
  if (pushed) await openElsewhere(workspace, processes, order, pushed);
}

async function openOn(
  workspace: Workspace,
  { from, into }: Route,
  order: PullRequestOrder,
  signal: AbortSignal,
  push: (into: string) => Promise<Pushed | undefined>,
): Promise<void> {
  const { journal, git, forges } = workspace;
  const { uuid } = journal.run;
  const base = pullRequestBaseOf(journal.run);
  const { remote, branch, title, draft, follow } = order;
  const forge = await forges.connect(into.site, { uuid, signal });
  // Nothing is pushed unless the forge can be used.
  await forge.user();
  const { name: repository } = await forge.repository(into.repository);
  const source = await forge.repository(remoteBranchOf(journal.run)?.fork ?? from.repository);
  await fetchBranch(git.with(forges.tokens), into.remote, base, { uuid, signal });
  const pushed = await push(into.remote);
  if (!pushed) return;

  const { commit } = pushed;
  const head = { repository: source.name, branch };
  const found = await forge.find(repository, head, commit);
  const isReplaced = found?.state === "closed" && isClosed(journal.run);
  const body = await bodyOf(workspace, order, { site: into.site, repository });
  const { number } = (!isReplaced && found) || (await forge.open(repository, { head, base, title, body, draft }));
  const url = addressOf({ site: into.site, repository, kind: "pull_request", number });
  await journal.write({ type: "pull_request_opened", url, remote, branch, commit, into: into.remote, follow });
}
