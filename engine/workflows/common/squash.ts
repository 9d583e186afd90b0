import { rmSync, writeFileSync } from "node:fs";
import { FailurePause } from "../../contract/pause.ts";
import { missingHooks } from "../../git/hooks.ts";
import { detachAt, squashArguments } from "../../git/land.ts";
import { OWN_REFLOG } from "../../git/worktree.ts";
import { checkpoint } from "../../workspace/checkpoint.ts";
import { forgetDeliveryCommit, MESSAGE_FILE } from "../../workspace/on-branch.ts";
import { describeFailure, type CommandResult, type Processes } from "../../workspace/processes.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { commitMessageOf } from "./commit-message.ts";
import { handOverFailure } from "./fix.ts";

/** git's exit code when a hook refuses a commit. Its own failures, such as signing, give 128. */
const HOOK_REFUSED = 1;
/** git writes this after the pre-commit hook has passed, and before the hooks that read the message. */
const GITS_MESSAGE_FILE = "COMMIT_EDITMSG";

/**
 * Makes the run's files one commit on these parents, as the user would: with their identity, hooks and signing. Gives
 * the commit, or undefined if a hook changed files or refused, and the run must go round again.
 */
export async function squash(
  workspace: Workspace,
  processes: Processes,
  wanted: [tip: string, merged?: string],
): Promise<string | undefined> {
  const { journal, venue } = workspace;
  const head = journal.run.head ?? "";
  const proposed = commitMessageOf(journal.run);
  const judged = venue.isLocal
    ? undefined
    : await (await import("../../workspace/runners/commit-hooks.ts")).runCommitHooks(workspace, processes, proposed);
  const { result, isAboutMessage, commit } =
    judged?.result.passed === false
      ? { result: judged.result, isAboutMessage: judged.message !== "", commit: undefined }
      : await commitHere(workspace, processes.here, wanted, judged?.message || proposed);

  if (await checkpoint(workspace, "hook")) return undefined;
  if (commit) return commit;
  if (result.exit_code === HOOK_REFUSED && isAboutMessage) {
    const advice = "Write another (in the CLI, with --commit-message) and approve again.";
    const text = ["Your commit-msg hook refused the commit message.", result.preview.trim(), advice]
      .filter(Boolean)
      .join("\n");
    await journal.write({ type: "caution_raised", text });
    return undefined;
  }
  if (result.exit_code === HOOK_REFUSED) {
    journal.append({ type: "validation_finished", ...result, commit: head });
    await handOverFailure(workspace, result);
    return undefined;
  }
  const cause = result.passed ? "A hook committed something other than the run's files." : describeFailure(result);
  throw new FailurePause("landing_blocked", `The commit could not be made. Clear the cause, then resume. ${cause}`);
}

/** `commit` is there only if it has exactly the run's files, on these parents. */
async function commitHere(
  workspace: Workspace,
  processes: Processes,
  wanted: [tip: string, merged?: string],
  message: string,
): Promise<{ result: CommandResult; isAboutMessage: boolean; commit: string | undefined }> {
  const { journal, worktree } = workspace;
  const [tip, merged] = wanted;
  const head = journal.run.head ?? "";
  const messageFile = worktree.adminFile(MESSAGE_FILE);
  const args = squashArguments(messageFile, await hooksFolderFor(workspace));
  writeFileSync(messageFile, message);
  rmSync(worktree.adminFile(GITS_MESSAGE_FILE), { force: true });

  await detachAt(worktree, tip);
  if (merged) writeFileSync(worktree.adminFile("MERGE_HEAD"), `${merged}\n`);
  const result = await processes.call(journal.nextId("c"), "git commit", { command: "git", args, env: OWN_REFLOG });
  const isAboutMessage = worktree.hasAdminFile(GITS_MESSAGE_FILE);
  const [commit, tree, approvedTree, ...parents] = await worktree.git.lines([
    "rev-parse",
    "HEAD",
    "HEAD^{tree}",
    `${head}^{tree}`,
    "HEAD^@",
  ]);
  await worktree.attach();
  forgetDeliveryCommit(worktree);
  const isRight = result.passed && tree === approvedTree && parents.join() === wanted.join();
  return { result, isAboutMessage, commit: isRight ? commit : undefined };
}

async function hooksFolderFor({ journal, git, worktree }: Workspace): Promise<string | undefined> {
  const hooks = await missingHooks(git, worktree);
  if (!hooks) return undefined;
  const consequence = hooks.substitute ? "The hooks in your checkout ran instead." : "No commit hook ran.";
  journal.append({
    type: "notice",
    message: `The hooks folder ${hooks.configured} is not in the worktree. ${consequence}`,
  });
  return hooks.substitute;
}
