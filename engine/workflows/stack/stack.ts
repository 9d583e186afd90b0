import { messageOf, VibeError } from "../../contract/errors.ts";
import { deliveryOf, isClosed, remoteBranchOf } from "../../contract/parts/published.ts";
import { FailurePause, Pause } from "../../contract/pause.ts";
import { pullRequestOrderOf } from "../../contract/stages/pull-request.ts";
import { isStacked, stack } from "../../contract/stages/stack.ts";
import { waking } from "../../contract/waking.ts";
import { fetchBranch } from "../../git/fetch.ts";
import { isAncestor, tipOf } from "../../git/repository.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { lookBelow } from "../common/below.ts";
import { catchUp } from "../common/catch-up.ts";
import { lookNow } from "../common/look.ts";
import { connectTo } from "../common/remote-branch.ts";
import type { CommandContext } from "../work.ts";

export async function noteBelow({ workspace, log }: CommandContext): Promise<void> {
  const { journal } = workspace;
  if (!isStacked(journal.run) || journal.run.status === "done") return;
  // One batch, so that a kill can't leave the news logged and the run asleep.
  journal.append(...(await lookBelow(workspace)));
  await log(...waking(journal.run));
}

export function follow(workspace: Workspace): Promise<void> {
  const { run } = workspace.journal;
  return catchUp(workspace, run.base_commit ?? "", stack.stateOf(run).below?.commit ?? "", run.settings.stacked_on);
}

export async function waitBelow(workspace: Workspace): Promise<void> {
  if (await hasNews(workspace)) return;
  const { run } = workspace.journal;
  const below = run.settings.stacked_on;
  const isForForge = pullRequestOrderOf(run) !== null || deliveryOf(run) === "open";
  const reason = isForForge
    ? `Its pull request is opened once ${below} has a branch in the same repository, or has landed.`
    : `It is checked again and merged once ${below} has landed.`;
  throw new Pause("stacked", reason, undefined, `Lands after ${below}`);
}

export async function pauseBroken(workspace: Workspace): Promise<void> {
  if (await hasNews(workspace)) return;
  const below = workspace.journal.run.settings.stacked_on;
  throw new Pause(
    "stack_broken",
    `${below}, which this run is stacked on, was discarded. Bring it back, or go on without its change.`,
  );
}

async function hasNews(workspace: Workspace): Promise<boolean> {
  const events = await lookBelow(workspace);
  await workspace.journal.write(...events);
  return events.length > 0;
}

/** Moves the run onto its real base. The merge is measured from what it built on, so a discarded run's change drops out. */
export async function leave(workspace: Workspace, signal: AbortSignal): Promise<void> {
  const { journal, git } = workspace;
  const { base_commit } = journal.run;
  const { below } = stack.stateOf(journal.run);
  const tip = await orPause(realBase(workspace, signal));
  await orPause(retarget(workspace, signal));
  const known = base_commit ?? "";
  const isThere =
    (await isAncestor(git, known, tip)) && (!below?.commit || (await isAncestor(git, below.commit, known)));
  if (!isThere) return catchUp(workspace, known, below?.commit ?? tip, journal.run.settings.base);
  await journal.write({ type: "stack_left" });
}

/** The tip of the base that the run is bound for, which has whatever landed below it. */
async function realBase({ journal, git, forges }: Workspace, signal: AbortSignal): Promise<string> {
  const { run } = journal;
  const { uuid, settings } = run;
  const { base } = settings;
  const { commit: landed, remote: theirs } = stack.stateOf(run).below ?? {};
  const isForForge = pullRequestOrderOf(run) !== null || deliveryOf(run) !== "merge";
  const remote = theirs ?? (landed ? undefined : remoteBranchOf(run)?.into);
  const fetched = remote && (await fetchBranch(git.with(forges.tokens), remote, base, { uuid, signal }));
  const tip = (isForForge && fetched) || (await tipOf(git, base));
  if (!tip) throw new Pause("landing_blocked", `The base branch ${base} is gone. Restore it, then resume.`);
  if (!landed || (await isAncestor(git, landed, tip))) return tip;
  throw new Pause(
    "landing_blocked",
    `${base} lacks the commit with which ${settings.stacked_on} landed. Pull or restore it, then resume.`,
  );
}

/** A run's `base` is that of its pull request, and its settings still have the real one. */
async function retarget(workspace: Workspace, signal: AbortSignal): Promise<void> {
  const {
    journal: { run },
    forges,
  } = workspace;
  const { base } = run.settings;
  if (!run.pull_request || isClosed(run)) return;
  const { forge, repository, number } = await connectTo(forges, run, { signal });
  const request = await forge.pullRequest(repository, number);
  if (request.state === "open" && request.base !== base) await forge.edit(repository, number, { base });
  if (run.base !== base) await lookNow(workspace, signal);
}

/** A forge or a remote that can't be reached fails no run. */
function orPause<Result>(work: Promise<Result>): Promise<Result> {
  return work.catch((error: unknown) => {
    if (!(error instanceof VibeError) || error.code === "storage") throw error;
    throw new FailurePause("fetch_failed", `${messageOf(error)}\n\nResume to try again.`);
  });
}
