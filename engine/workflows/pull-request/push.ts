import type { PullRequestOrder } from "../../contract/events/forge.ts";
import type { RemoteBranch } from "../../contract/parts/published.ts";
import { gate } from "../../contract/stages/gate.ts";
import { pullRequest } from "../../contract/stages/pull-request.ts";
import { count } from "../../contract/wording.ts";
import { setRef } from "../../git/commit.ts";
import { NO_HOOKS } from "../../git/git.ts";
import { findHook } from "../../git/hooks.ts";
import { countAhead, pushArguments, remoteTipIn } from "../../git/remote.ts";
import type { Processes } from "../../workspace/processes.ts";
import { keptRefOf } from "../../workspace/refs.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { locationOf } from "../common/remote-branch.ts";
import { squash } from "../common/squash.ts";
import { unpushedOf } from "../common/unpushed.ts";
import { failure, perform } from "./failure.ts";
import { pullRequestBaseOf } from "../../contract/stages/stack.ts";

export interface Pushed {
  /** What the remote's branch now holds. */
  commit: string;
  /** What git and the remote said. Undefined if there was nothing to push. */
  output?: string;
}

/**
 * Pushes the whole run as one commit on a new branch. Undefined if the run must go round again.
 *
 * @param into The remote that has the base.
 */
export async function pushFirst(
  workspace: Workspace,
  processes: Processes,
  { remote, branch }: PullRequestOrder,
  into: string,
): Promise<Pushed | undefined> {
  const { journal, git } = workspace;
  const { base_commit, head } = journal.run;
  const base = pullRequestBaseOf(journal.run);
  if (!head || !base_commit) return undefined;
  const remoteBase = await tipOn(workspace, processes, into, base);
  if (!remoteBase) throw failure(`${into} has no branch ${base} to open a pull request against. Push it first`);
  const tip = await tipOn(workspace, processes, remote, branch);
  const own = pullRequest.stateOf(journal.run).pushes.find(({ commit }) => commit === tip);
  if (tip && !own) {
    const remedy = { action: "name_branch", target: journal.run.id } as const;
    throw failure(`${remote} has a branch ${branch} with other work on it. Name another`, "", remedy);
  }
  if (own?.head === head && own.message === gate.stateOf(journal.run).commit_message) return { commit: own.commit };

  const commit = await squash(workspace, processes, [base_commit]);
  const unpushed = commit ? await countAhead(git, base_commit, remoteBase) : 0;
  if (unpushed > 0) {
    const message = `The pull request also holds ${count(unpushed, "commit")} of your ${base} that ${into} lacks.`;
    journal.append({ type: "notice", message });
  }
  return push(workspace, processes, { remote, branch, commit, expected: tip });
}

/**
 * Pushes what is new as one more commit on the run's branch, so that nothing there is ever replaced.
 *
 * @param exists False if the branch was deleted, and is to be made again.
 */
export async function pushMore(
  workspace: Workspace,
  processes: Processes,
  branch: RemoteBranch,
  exists: boolean,
): Promise<Pushed | undefined> {
  const { journal, git } = workspace;
  const unpushed = await unpushedOf(git, journal.run);
  if (!unpushed) return undefined;
  if (unpushed.isNothing && exists) return { commit: branch.tip };
  const commit = unpushed.isNothing ? branch.tip : await squash(workspace, processes, unpushed.parents);
  const remote = await locationOf(git, branch);
  return push(workspace, processes, { remote, branch: branch.name, commit, expected: exists ? branch.tip : undefined });
}

async function push(
  workspace: Workspace,
  processes: Processes,
  { remote, branch, commit, expected }: { remote: string; branch: string; commit?: string; expected?: string },
): Promise<Pushed | undefined> {
  const { journal, git, worktree, forges } = workspace;
  if (!commit) return undefined;
  const hook = await findHook(git, worktree, "pre-push");
  // The next push builds on it, also after the run has ended and been taken up again.
  await setRef(git, keptRefOf(journal.run, `pushed-${commit}`), commit);
  // This is the last moment at which a follow-up can hold the change back.
  if (journal.run.queue.length > 0) return undefined;
  await journal.write({ type: "push_started", commit, head: journal.run.head ?? "" });
  // The agent can have written a hook, so git gets a token only where none runs.
  const args = [...(hook ?? NO_HOOKS), ...pushArguments(remote, branch, commit, expected)];
  const env = hook ? {} : forges.tokens;
  return { commit, output: await perform(processes, `git could not push to ${remote}`, { command: "git", args, env }) };
}

async function tipOn(
  { forges }: Workspace,
  processes: Processes,
  remote: string,
  branch: string,
): Promise<string | undefined> {
  const program = { command: "git", args: ["ls-remote", "--", remote, `refs/heads/${branch}`], env: forges.tokens };
  return remoteTipIn(await perform(processes, `git could not reach ${remote}`, program), branch);
}
