// A remote on no forge that Vibe knows. gh may know it all the same, such as a GitHub Enterprise host that it is signed in to.
import { writeFileSync } from "node:fs";
import { z } from "zod";
import type { PullRequestOrder } from "../../contract/events/forge.ts";
import { pullRequest } from "../../contract/stages/pull-request.ts";
import { forgeRemotes } from "../../forges/remotes.ts";
import { parseJson } from "../../system/files.ts";
import { system } from "../../system/os/index.ts";
import type { Processes } from "../../workspace/processes.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { failure } from "./failure.ts";
import type { Pushed } from "./push.ts";
import { bodyOf } from "./text.ts";
import { pullRequestBaseOf } from "../../contract/stages/stack.ts";

/** gh's output is read. */
const UNATTENDED = { GH_NO_UPDATE_NOTIFIER: "1", CLICOLOR_FORCE: "0" };
/** What gh says of a remote that isn't GitHub's, and when it is signed in nowhere. */
const NOT_GITHUB = /none of the git remotes|To get started with GitHub CLI/;
const Listed = z.array(z.object({ url: z.string(), state: z.string(), headRefOid: z.string() }));

export async function openElsewhere(
  workspace: Workspace,
  processes: Processes,
  order: PullRequestOrder,
  pushed: Pushed,
): Promise<void> {
  const { commit, output = "" } = pushed;
  const { journal } = workspace;
  const { remote, branch } = order;
  const url = (await mayAskGh(workspace)) && (await openWithGh(workspace, processes, order, pushed));
  if (order.follow) {
    const message = `Vibe knows no forge at ${remote}, so it can't follow this. You can add one to "forges" in your config.`;
    journal.append({ type: "notice", message });
  }
  // GitLab, Bitbucket and others answer a push with the page that opens a request.
  const link = /^remote: +(https?:\/\/\S+)/m.exec(output)?.[1];
  await journal.write(
    url
      ? { type: "pull_request_opened", url, remote, branch, commit }
      : { type: "branch_pushed", remote, branch, commit, link },
  );
}

/** Among several remotes gh chooses for itself, so it must have none to choose that Vibe knows to be another's. */
async function mayAskGh({ git, forges }: Workspace): Promise<boolean> {
  if (!system.programs.find("gh", git.env)) return false;
  return (await forgeRemotes(git, forges.sites)).length === 0;
}

/** Undefined if gh doesn't know the remote either. */
async function openWithGh(
  workspace: Workspace,
  processes: Processes,
  order: PullRequestOrder,
  { commit, output: said }: Pushed,
): Promise<string | undefined> {
  const { journal, worktree } = workspace;
  const { branch, title, draft } = order;
  const gh = async (problem: string, args: string[]): Promise<string | undefined> => {
    const { exit, output } = await processes.read({ command: "gh", args, env: UNATTENDED }, "pull-request.txt");
    if (exit.code === 0) return output;
    if (NOT_GITHUB.test(output)) return undefined;
    throw failure(problem, output.trim() || `gh ${exit.description}.`);
  };
  // An attempt that was cut short may have opened it.
  if (said === undefined || pullRequest.stateOf(journal.run).pushes.length > 1) {
    const args = ["pr", "list", "--head", branch, "--state", "all", "--json", "url,state,headRefOid"];
    const output = await gh("gh could not look for the pull request", args);
    const listed = Listed.safeParse(parseJson(/^\[[^]*\]$/m.exec(output ?? "")?.[0] ?? "")).data;
    const found = listed?.find(({ state, headRefOid }) => state === "OPEN" || headRefOid === commit);
    if (found) return found.url;
  }
  const textFile = worktree.adminFile("VIBE_PULL_REQUEST");
  writeFileSync(textFile, await bodyOf(workspace, order, undefined));
  const options = [
    "--base",
    pullRequestBaseOf(journal.run),
    "--head",
    branch,
    "--title",
    title,
    "--body-file",
    textFile,
  ];
  const problem = "The branch is pushed, but gh could not open the pull request";
  const output = await gh(problem, ["pr", "create", ...options, ...(draft ? ["--draft"] : [])]);
  if (output === undefined) return undefined;
  const url = output.match(/^https?:\/\/\S+$/gm)?.at(-1);
  if (!url) throw failure("gh gave no address for the pull request", output);
  return url;
}
