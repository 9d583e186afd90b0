import { writeFileSync } from "node:fs";
import { z } from "zod";
import type { PullRequestOrder } from "../../contract/events.ts";
import { FailurePause, Pause } from "../../contract/pause.ts";
import type { Remedy } from "../../contract/remedies.ts";
import { gate } from "../../contract/stages/gate.ts";
import { pullRequest } from "../../contract/stages/pull-request.ts";
import { enterPhase } from "../../contract/transitions.ts";
import { count } from "../../contract/wording.ts";
import { missingHooks, withHooksIn } from "../../git/hooks.ts";
import { countAhead, pushArguments, remoteTipIn } from "../../git/remote.ts";
import { parseJson } from "../../system/files.ts";
import { checkpoint } from "../../workspace/checkpoint.ts";
import type { Processes } from "../../workspace/processes.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { cautionOnRivals } from "../common/rivals.ts";
import { squash } from "../common/squash.ts";
import { pullRequestText } from "./text.ts";

/** gh's output is read. */
const UNATTENDED = {
  GH_NO_UPDATE_NOTIFIER: "1",
  CLICOLOR_FORCE: "0",
};
const OUTPUT_CHARS = 4000;
const Listed = z.array(z.object({ url: z.string(), state: z.string(), headRefOid: z.string() }));

/**
 * Pushes the run as one commit and opens its pull request. Each part first looks whether it has already happened. If
 * anything changes on the way, it returns early for that to be checked.
 */
export async function publish(workspace: Workspace, processes: Processes): Promise<void> {
  const { journal } = workspace;
  const { order, pushes: earlier } = pullRequest.stateOf(journal.run);
  journal.append(...enterPhase(journal.run, "merge"));
  if (!order || (await checkpoint(workspace, "outside")) || (await cautionOnRivals(journal))) return;
  const commit = await push(workspace, processes, order);
  if (!commit) return;
  const url =
    (earlier.length > 0 && (await findOpened(processes, order, commit))) || (await open(workspace, processes, order));
  await journal.write({ type: "pull_request_opened", url, remote: order.remote, branch: order.branch, commit });
}

/** Gives the commit that the remote's branch now holds, or undefined if the run must go round again. */
async function push(
  workspace: Workspace,
  processes: Processes,
  { remote, branch }: PullRequestOrder,
): Promise<string | undefined> {
  const { journal, git, worktree } = workspace;
  const { base, base_commit, head } = journal.run;
  if (!head || !base_commit) return undefined;
  const refs = [base, branch].map((name) => `refs/heads/${name}`);
  const listing = await perform(processes, `git could not reach ${remote}`, "git", [
    "ls-remote",
    "--",
    remote,
    ...refs,
  ]);
  const remoteBase = remoteTipIn(listing, base);
  if (!remoteBase) throw failure(`${remote} has no branch ${base} to open a pull request against. Push it first`);
  const tip = remoteTipIn(listing, branch);
  const own = pullRequest.stateOf(journal.run).pushes.find(({ commit }) => commit === tip);
  if (tip && !own) {
    const remedy = { action: "name_branch", target: journal.run.id } as const;
    throw failure(`${remote} has a branch ${branch} with other work on it. Name another`, "", remedy);
  }
  if (own?.head === head && own.message === gate.stateOf(journal.run).commit_message) return own.commit;

  const commit = await squash(workspace, processes, base_commit);
  // This is the last moment at which a follow-up can hold the change back.
  if (!commit || journal.run.queue.length > 0) return undefined;
  const unpushed = await countAhead(git, base_commit, remoteBase);
  if (unpushed > 0) {
    const message = `The pull request also holds ${count(unpushed, "commit")} of your ${base} that ${remote} lacks.`;
    journal.append({ type: "notice", message });
  }
  await journal.write({ type: "push_started", commit, head });
  const hooks = (await missingHooks(git, worktree))?.substitute;
  const args = [...withHooksIn(hooks), ...pushArguments(remote, branch, commit, tip)];
  await perform(processes, `git could not push to ${remote}`, "git", args);
  return commit;
}

/** The pull request that an attempt which was cut short may have opened. */
async function findOpened(
  processes: Processes,
  { branch }: PullRequestOrder,
  commit: string,
): Promise<string | undefined> {
  const args = ["pr", "list", "--head", branch, "--state", "all", "--json", "url,state,headRefOid"];
  const output = await perform(processes, "gh could not look for the pull request", "gh", args);
  const listed = Listed.safeParse(parseJson(/^\[[^]*\]$/m.exec(output)?.[0] ?? "")).data;
  return listed?.find(({ state, headRefOid }) => state === "OPEN" || headRefOid === commit)?.url;
}

async function open(
  workspace: Workspace,
  processes: Processes,
  { branch, title, draft }: PullRequestOrder,
): Promise<string> {
  const { journal, worktree } = workspace;
  const textFile = worktree.adminFile("VIBE_PULL_REQUEST");
  writeFileSync(textFile, pullRequestText(journal.folder, journal.run));
  const options = ["--base", journal.run.base, "--head", branch, "--title", title, "--body-file", textFile];
  const problem = "The branch is pushed, but gh could not open the pull request";
  const output = await perform(processes, problem, "gh", ["pr", "create", ...options, ...(draft ? ["--draft"] : [])]);
  const url = output.match(/^https?:\/\/\S+$/gm)?.at(-1);
  if (!url) throw failure("gh gave no address for the pull request", output);
  return url;
}

/** Runs a program in the worktree, and gives all that it printed. */
async function perform(processes: Processes, problem: string, command: string, args: string[]): Promise<string> {
  const { exit, output } = await processes.read({ command, args, env: UNATTENDED }, "pull-request.txt");
  if (exit.code !== 0) throw failure(problem, output.trim() || `${command} ${exit.description}.`);
  return output;
}

function failure(problem: string, output = "", remedy?: Remedy): Pause {
  const advice = "Ask for the pull request again once that is put right, or resume to go back to the merge gate.";
  return new FailurePause(
    "pull_request_failed",
    `${problem}. ${advice}\n\n${output.slice(-OUTPUT_CHARS)}`.trim(),
    remedy,
  );
}
