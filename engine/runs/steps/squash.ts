import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Run } from "../../contract/run.ts";
import { startOf } from "../../contract/wording.ts";
import { detachAt, missingHooks, squashArguments, trailerOf } from "../../git/land.ts";
import { handOverFailure } from "./check.ts";
import { checkpoint } from "./checkpoint.ts";
import { describeFailure, runCommand } from "./command.ts";
import { Pause, type StepContext } from "./context.ts";

const BODY_CHARS = 2000;
/** git's exit code when a hook refuses a commit. Its own failures, such as signing, give 128. */
const HOOK_REFUSED = 1;

/**
 * Makes the whole run one commit on the base's tip, as the user would: with their identity, hooks and signing. Gives
 * the commit, or undefined if a hook changed files or refused, and the run must go round again.
 */
export async function squash(context: StepContext, tip: string): Promise<string | undefined> {
  const { journal, worktree } = context;
  const head = journal.run.head ?? "";
  const messageFile = join(worktree.adminDir ?? "", "VIBE_MESSAGE");
  writeFileSync(messageFile, commitMessageOf(journal.run));
  const args = squashArguments(messageFile, await hooksFolderFor(context));

  await detachAt(worktree, tip);
  const result = await runCommand(context, journal.nextId("c"), "git commit", { command: "git", args });
  const revisions = await worktree.git.text(["rev-parse", "HEAD", "HEAD^{tree}", `${head}^{tree}`]);
  const [commit, tree, approvedTree] = revisions.split("\n");
  await worktree.attach();

  if (await checkpoint(context, "hook")) return undefined;
  if (result.passed && tree === approvedTree) return commit;
  if (result.exit_code === HOOK_REFUSED) {
    journal.append({ type: "validation_finished", ...result, commit: head });
    await handOverFailure(context, result);
    return undefined;
  }
  const cause = result.passed ? "A hook committed something other than the run's files." : describeFailure(result);
  throw new Pause("landing_blocked", `The commit could not be made. Clear the cause, then resume. ${cause}`);
}

async function hooksFolderFor({ journal, git, worktree }: StepContext): Promise<string | undefined> {
  const hooks = await missingHooks(git, worktree);
  if (!hooks) return undefined;
  const consequence = hooks.substitute ? "The hooks in your checkout ran instead." : "No commit hook ran.";
  journal.append({
    type: "notice",
    message: `The hooks folder ${hooks.configured} is not in the worktree. ${consequence}`,
  });
  return hooks.substitute;
}

/** The message that a person gave, or else the title with the rest of the prompt under it. */
function commitMessageOf({ title, prompt, uuid, progress }: Run): string {
  const text = prompt.trim();
  const rest = (text.startsWith(title) ? text.slice(title.length) : text).trim();
  const body = rest.length > BODY_CHARS ? `${startOf(rest, BODY_CHARS)}…` : rest;
  const paragraphs = progress.commit_message ? [progress.commit_message] : [title, body].filter(Boolean);
  return `${[...paragraphs, trailerOf(uuid)].join("\n\n").replace(/[^\P{Cc}\n\t]/gu, "")}\n`;
}
