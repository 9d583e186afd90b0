import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import type { PullRequestOrder } from "../../contract/events.ts";
import { LIMITS } from "../../contract/limits.ts";
import { count } from "../../contract/wording.ts";
import { missingHooks, withHooksIn } from "../../git/hooks.ts";
import { countAhead, pushArguments, remoteTipIn } from "../../git/remote.ts";
import { parseJson } from "../../system/files.ts";
import { runLogged } from "../../system/supervisor.ts";
import { checkpoint } from "../../workspace/checkpoint.ts";
import { Pause, type StepContext } from "../step.ts";
import { cautionOnRivals } from "../shared/rivals.ts";
import { squash } from "../shared/squash.ts";
import { enterPhase } from "../../contract/transitions.ts";
import { pullRequestText } from "./text.ts";

type Order = z.infer<typeof PullRequestOrder>;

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
export async function publish(context: StepContext): Promise<void> {
  const { journal } = context;
  const { pull_request: order, pushes: earlier } = journal.run.progress;
  journal.append(...enterPhase(journal.run, "merge"));
  if (!order || (await checkpoint(context, "outside")) || (await cautionOnRivals(context))) return;
  const commit = await push(context, order);
  if (!commit) return;
  const url = (earlier.length > 0 && (await findOpened(context, order, commit))) || (await open(context, order));
  await journal.write({ type: "pull_request_opened", url, remote: order.remote, branch: order.branch, commit });
}

/** Gives the commit that the remote's branch now holds, or undefined if the run must go round again. */
async function push(context: StepContext, { remote, branch }: Order): Promise<string | undefined> {
  const { journal, git, worktree } = context;
  const { base, base_commit, head, progress } = journal.run;
  if (!head || !base_commit) return undefined;
  const refs = [base, branch].map((name) => `refs/heads/${name}`);
  const listing = await perform(context, `git could not reach ${remote}`, "git", ["ls-remote", "--", remote, ...refs]);
  const remoteBase = remoteTipIn(listing, base);
  if (!remoteBase) throw failure(`${remote} has no branch ${base} to open a pull request against. Push it first`);
  const tip = remoteTipIn(listing, branch);
  const own = progress.pushes.find(({ commit }) => commit === tip);
  if (tip && !own) throw failure(`${remote} has a branch ${branch} with other work on it. Name another with --branch`);
  if (own?.head === head) return own.commit;

  const commit = await squash(context, base_commit);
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
  await perform(context, `git could not push to ${remote}`, "git", args);
  return commit;
}

/** The pull request that an attempt which was cut short may have opened. */
async function findOpened(context: StepContext, { branch }: Order, commit: string): Promise<string | undefined> {
  const args = ["pr", "list", "--head", branch, "--state", "all", "--json", "url,state,headRefOid"];
  const output = await perform(context, "gh could not look for the pull request", "gh", args);
  const listed = Listed.safeParse(parseJson(/^\[[^]*\]$/m.exec(output)?.[0] ?? "")).data;
  return listed?.find(({ state, headRefOid }) => state === "OPEN" || headRefOid === commit)?.url;
}

async function open(context: StepContext, { branch, title, draft }: Order): Promise<string> {
  const { journal, worktree } = context;
  const textFile = worktree.adminFile("VIBE_PULL_REQUEST");
  writeFileSync(textFile, pullRequestText(journal.folder, journal.run));
  const options = ["--base", journal.run.base, "--head", branch, "--title", title, "--body-file", textFile];
  const problem = "The branch is pushed, but gh could not open the pull request";
  const output = await perform(context, problem, "gh", ["pr", "create", ...options, ...(draft ? ["--draft"] : [])]);
  const url = output.match(/^https?:\/\/\S+$/gm)?.at(-1);
  if (!url) throw failure("gh gave no address for the pull request", output);
  return url;
}

/** Runs a program in the worktree, and gives all that it printed. */
async function perform(context: StepContext, problem: string, command: string, args: string[]): Promise<string> {
  const { journal, worktree, env, signal } = context;
  const outputFile = join(journal.folder.traces, "pull-request.txt");
  const exit = await runLogged({
    plan: { command, args, env: { ...env, ...UNATTENDED }, cwd: worktree.path },
    shell: false,
    uuid: journal.run.uuid,
    outputFile,
    timeoutMs: LIMITS.commandMs,
    signal,
  }).finally(() => journal.secrets.maskFile(outputFile));
  const output = readFileSync(outputFile, "utf8");
  if (exit.code !== 0) throw failure(problem, output.trim() || `${command} ${exit.description}.`);
  return output;
}

function failure(problem: string, output = ""): Pause {
  const advice = "Ask for the pull request again once that is put right, or resume to go back to the merge gate.";
  return new Pause("pull_request_failed", `${problem}. ${advice}\n\n${output.slice(-OUTPUT_CHARS)}`.trim());
}
