import { pendingApproval } from "../../contract/approvals.ts";
import { requireAllowed } from "../../contract/decide.ts";
import { messageOf, VibeError } from "../../contract/errors.ts";
import type { NewEvent } from "../../contract/events.ts";
import type { PullRequestOrder } from "../../contract/events/forge.ts";
import { NO_REMOTE } from "../../contract/forge-wording.ts";
import { proposedPullRequest } from "../../contract/forms.ts";
import type { Parsed } from "../../contract/operations.ts";
import { isClosed, remoteBranchOf, type RemoteBranch } from "../../contract/parts/published.ts";
import { Pause } from "../../contract/pause.ts";
import { isAtRest, type Run } from "../../contract/run.ts";
import { pullRequestOrderOf } from "../../contract/stages/pull-request.ts";
import { firstLine, listNames } from "../../contract/wording.ts";
import { topicAt } from "../../forges/address.ts";
import { routeOf } from "../../forges/remotes.ts";
import { isBranchName, listRemotes, pushRemoteOf } from "../../git/remote.ts";
import { wholeText } from "../../store/attachments.ts";
import { system } from "../../system/os/index.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { CommandContext } from "../work.ts";

type Wishes = Omit<Parsed<"pr">, "run">;

/** Approves the run's head for a pull request. The driver does the rest, as it does for a merge. */
export async function requestPullRequest(context: CommandContext, input: Parsed<"pr">): Promise<void> {
  const { workspace, by, log, stop } = context;
  decisionFor(context, input);
  const order = await orderFor(workspace, input);
  if (isAtRest(workspace.journal.run)) await stop("agent");
  const commit = workspace.journal.run.head ?? "";
  // The order matters if the log is cut between the two: an approval alone would merge.
  await log(
    { type: "pull_request_requested", ...order, commit, commit_message: input.commit_message || undefined, by },
    decisionFor(context, input),
  );
}

/** For a run that lands as a pull request, and that got a plain yes or has no gate. */
export async function orderByDefault(workspace: Workspace): Promise<void> {
  const { journal } = workspace;
  const commit = journal.run.head ?? "";
  const order = await orderFor(workspace, {}).catch((error: unknown) => {
    throw new Pause("pull_request_failed", messageOf(error), VibeError.from(error).remedy);
  });
  await journal.write({ type: "pull_request_requested", ...order, commit, by: "vibe" });
}

/** The event that sets the run going again, or an error if its change isn't ready for a decision. */
function decisionFor({ workspace, by }: CommandContext, { approval: named, commit_message, follow }: Wishes): NewEvent {
  const { run } = workspace.journal;
  const approval = named ? pendingApproval(run, named) : undefined;
  if (approval?.kind === "merge") {
    const answer = { approved: true, by, comment: null, commit_message: commit_message || undefined };
    return { type: "approval_resolved", approval: approval.id, kind: "merge", ...answer };
  }
  requireAllowed(run, follow && run.status === "done" ? "follow" : "pr");
  if (isAtRest(run)) return { type: "run_queued" };
  throw new VibeError("invalid_input", `Run ${run.id} waits at its merge gate. Name that approval.`);
}

async function orderFor(workspace: Workspace, wishes: Wishes): Promise<PullRequestOrder> {
  const { run, folder } = workspace.journal;
  const earlier = pullRequestOrderOf(run);
  const pushed = remoteBranchOf(run);
  const isOpen = run.pull_request !== null && !isClosed(run);
  const title = wishes.title ?? (isOpen ? earlier?.title : proposedPullRequest(run, wishes.commit_message).title);
  const follow = wishes.follow ?? earlier?.follow ?? (isOpen ? undefined : followsByDefault(run));
  if (follow && isOpen) requireFollowable(workspace);
  return {
    ...(pushed ? sameDestination(pushed, wishes) : await newDestination(workspace, { ...earlier, ...given(wishes) })),
    title: firstLine(title ?? "", 255),
    body: wishes.body ?? (earlier?.body === undefined ? undefined : wholeText(folder, earlier.body, earlier.body_file)),
    draft: wishes.draft ?? earlier?.draft ?? false,
    follow,
  };
}

function followsByDefault({ pull_request, settings }: Run): boolean | undefined {
  return pull_request?.following || settings.land === "pull_request" || undefined;
}

function given(wishes: Wishes): Wishes {
  return Object.fromEntries(Object.entries(wishes).filter(([, value]) => value !== undefined));
}

type Destination = Pick<PullRequestOrder, "remote" | "branch" | "into">;

function sameDestination({ remote, name, into }: RemoteBranch, wishes: Wishes): Destination {
  if ((wishes.remote ?? remote) === remote && (wishes.branch ?? name) === name && (wishes.into ?? into) === into)
    return { remote, branch: name, into: into === remote ? undefined : into };
  throw new VibeError("invalid_input", `The change is on ${remote} as ${name}, and can't move. Name no other place.`);
}

async function newDestination(workspace: Workspace, wishes: Wishes): Promise<Destination> {
  const { journal, git, worktree, forges } = workspace;
  const { base } = journal.run;
  const { into, branch = worktree.branch } = wishes;
  const remote = await requireRemote(workspace, wishes.remote);
  if (branch === base || !(await isBranchName(git, branch))) {
    throw new VibeError("invalid_input", `A pull request can't come from a branch named ${branch}. Name another.`);
  }
  const route = await routeOf(git, forges.sites, base, { remote, into });
  if (route?.into.site.kind === "github" && !system.programs.find("gh", git.env)) {
    const advice = `Install the GitHub CLI and run "gh auth login", then try again.`;
    throw new VibeError("not_found", `A pull request is opened with gh, which is not on your PATH. ${advice}`);
  }
  return { remote, branch, into };
}

function requireFollowable({ journal, forges }: Workspace): void {
  const url = journal.run.pull_request?.url ?? "";
  if (topicAt(forges.sites, url)) return;
  throw new VibeError("not_found", `Vibe knows no forge at ${url}. Add it to "forges" in your config to follow it.`);
}

async function requireRemote({ journal, git }: Workspace, named: string | undefined): Promise<string> {
  const remotes = await listRemotes(git);
  const remote = named ?? (await pushRemoteOf(git, journal.run.base));
  if (remote && remotes.includes(remote)) return remote;
  if (remotes.length === 0) throw new VibeError("not_found", NO_REMOTE);
  throw new VibeError("invalid_input", `Name the remote to push to: ${listNames(remotes)}.`, {
    remedy: { action: "name_remote", target: journal.run.id },
  });
}
