import which from "which";
import { pendingApproval } from "../../contract/approvals.ts";
import { requireAllowed } from "../../contract/decide.ts";
import { VibeError } from "../../contract/errors.ts";
import type { NewEvent } from "../../contract/events.ts";
import { proposedPullRequest } from "../../contract/forms.ts";
import type { Parsed } from "../../contract/operations.ts";
import { canResume } from "../../contract/run.ts";
import { pullRequestOrderOf } from "../../contract/stages/pull-request.ts";
import { firstLine, listNames } from "../../contract/wording.ts";
import { isBranchName, listRemotes, pushRemoteOf } from "../../git/remote.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { CommandContext } from "../work.ts";

/** Approves the run's head for a pull request. The driver does the rest, as it does for a merge. */
export async function requestPullRequest(context: CommandContext, input: Parsed<"pr">): Promise<void> {
  const { workspace, by, log } = context;
  const { journal, git, worktree } = workspace;
  decisionFor(context, input);
  if (!(await which("gh", { path: git.env.PATH, nothrow: true }))) {
    const advice = `Install the GitHub CLI and run "gh auth login", then try again.`;
    throw new VibeError("not_found", `A pull request is opened with gh, which is not on your PATH. ${advice}`);
  }
  const earlier = pullRequestOrderOf(journal.run);
  const remote = await requireRemote(workspace, input.remote ?? earlier?.remote);
  const branch = input.branch ?? earlier?.branch ?? worktree.branch;
  if (branch === journal.run.base || !(await isBranchName(git, branch))) {
    throw new VibeError("invalid_input", `A pull request can't come from a branch named ${branch}. Name another.`);
  }
  const commit_message = input.commit_message || undefined;
  const title = firstLine(input.title ?? proposedPullRequest(journal.run, commit_message).title, 255);
  const draft = input.draft ?? earlier?.draft ?? false;
  const commit = journal.run.head ?? "";
  // The order matters if the log is cut between the two: an approval alone would merge.
  await log(
    { type: "pull_request_requested", commit, remote, branch, title, draft, commit_message, by },
    decisionFor(context, input),
  );
}

/** The event that sets the run going again, or an error if its change isn't ready for a decision. */
function decisionFor({ workspace, by }: CommandContext, { approval: named, commit_message }: Parsed<"pr">): NewEvent {
  const { run } = workspace.journal;
  const approval = named ? pendingApproval(run, named) : undefined;
  if (approval?.kind === "merge") {
    const answer = { approved: true, by, comment: null, commit_message: commit_message || undefined };
    return { type: "approval_resolved", approval: approval.id, kind: "merge", ...answer };
  }
  requireAllowed(run, "pr");
  if (canResume(run)) return { type: "run_queued" };
  throw new VibeError("invalid_input", `Run ${run.id} waits at its merge gate. Name that approval.`);
}

async function requireRemote({ journal, git }: Workspace, named: string | undefined): Promise<string> {
  const remotes = await listRemotes(git);
  const remote = named ?? (await pushRemoteOf(git, journal.run.base));
  if (remote && remotes.includes(remote)) return remote;
  if (remotes.length === 0) {
    throw new VibeError("not_found", `This repository has no remote to push to. Add one with "git remote add".`);
  }
  throw new VibeError("invalid_input", `Name the remote to push to: ${listNames(remotes)}.`, {
    remedy: { action: "name_remote", target: journal.run.id },
  });
}
