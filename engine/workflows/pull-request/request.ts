import which from "which";
import { VibeError } from "../../contract/errors.ts";
import type { NewEvent } from "../../contract/events.ts";
import type { Parsed } from "../../contract/operations.ts";
import { canResume, isAtGate, type Run } from "../../contract/run.ts";
import { firstLine, listNames } from "../../contract/wording.ts";
import { isBranchName, listRemotes, pushRemoteOf } from "../../git/remote.ts";
import type { CommandContext } from "../command-context.ts";
import { pendingApproval } from "../../runs/decisions.ts";
import type { HeldRun } from "../../workspace/workspace.ts";

/** Approves the run's head for a pull request. The driver does the rest, as it does for a merge. */
export async function requestPullRequest(context: CommandContext, input: Parsed<"pr">): Promise<void> {
  const { project, journal, git, worktree, by, log } = context;
  decisionFor(context, input.approval);
  if (!(await which("gh", { path: project.env.PATH, nothrow: true }))) {
    const advice = `Install the GitHub CLI and run "gh auth login", then try again.`;
    throw new VibeError("not_found", `A pull request is opened with gh, which is not on your PATH. ${advice}`);
  }
  const earlier = journal.run.progress.pull_request;
  const remote = await requireRemote(context, input.remote ?? earlier?.remote);
  const branch = input.branch ?? earlier?.branch ?? worktree.branch;
  if (branch === journal.run.base || !(await isBranchName(git, branch))) {
    throw new VibeError("invalid_input", `A pull request can't come from a branch named ${branch}. Name another.`);
  }
  const title = firstLine(
    input.title ?? earlier?.title ?? journal.run.progress.proposed_message ?? journal.run.title,
    255,
  );
  const draft = input.draft || earlier?.draft === true;
  const commit = journal.run.head ?? "";
  // The order matters if the log is cut between the two: an approval alone would merge.
  await log(
    { type: "pull_request_requested", commit, remote, branch, title, draft, by },
    decisionFor(context, input.approval),
  );
}

/** The event that sets the run going again, or an error if its change isn't ready for a decision. */
function decisionFor({ journal: { run }, by }: CommandContext, named: string | undefined): NewEvent {
  const approval = named ? pendingApproval(run, named) : undefined;
  if (approval?.kind === "merge") {
    return { type: "approval_resolved", approval: approval.id, kind: "merge", approved: true, by, comment: null };
  }
  if (!approval && isAtGate(run) && run.approvals.some(({ kind }) => kind === "merge")) {
    throw new VibeError("invalid_input", `Run ${run.id} waits at its merge gate. Name that approval.`);
  }
  if (canResume(run) && isChecked(run)) return { type: "run_queued" };
  if (run.pull_request) {
    throw new VibeError("wrong_state", `Run ${run.id} already has a pull request: ${run.pull_request.url}`);
  }
  const state = run.status === "draft" ? "a draft" : (run.outcome ?? run.status);
  const advice = run.status === "done" ? "Create a new task instead." : "Let it come to its merge gate first.";
  throw new VibeError("wrong_state", `Run ${run.id} is ${state}, with no checked change to publish. ${advice}`);
}

function isChecked({ head, changes, queue, merged_commit, progress }: Run): boolean {
  const isSettled = queue.length === 0 && !merged_commit && !progress.landing && !progress.terminal;
  return isSettled && changes.files > 0 && progress.checked === head;
}

async function requireRemote({ journal, git }: HeldRun, named: string | undefined): Promise<string> {
  const remotes = await listRemotes(git);
  const remote = named ?? (await pushRemoteOf(git, journal.run.base));
  if (remote && remotes.includes(remote)) return remote;
  if (remotes.length === 0) {
    throw new VibeError("not_found", `This repository has no remote to push to. Add one with "git remote add".`);
  }
  throw new VibeError("invalid_input", `Name the remote to push to, with --remote: ${listNames(remotes)}.`);
}
