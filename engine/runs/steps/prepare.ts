import { constants, readdirSync } from "node:fs";
import { cp } from "node:fs/promises";
import { dirname, join } from "node:path";
import { VibeError } from "../../contract/errors.ts";
import { LIMITS } from "../../contract/limits.ts";
import { firstLine, listNames } from "../../contract/wording.ts";
import { recentSubjects } from "../../git/commit.ts";
import { checkoutHookOf } from "../../git/hooks.ts";
import { listTracked } from "../../git/index-entries.ts";
import { PathSet } from "../../git/path-set.ts";
import { listUntracked, tipOf } from "../../git/repository.ts";
import { statusOf } from "../../git/status.ts";
import { alignSubmodules } from "../../git/submodules.ts";
import { withLock } from "../../store/lock.ts";
import { isInside, realPathOf } from "../../system/files.ts";
import type { HeldRun } from "../held-run.ts";
import { keepFiles, WHOLE_WORKTREE } from "../workspace/keep-files.ts";
import { mendWorktree, whileChanging } from "../workspace/mend.ts";
import { pin } from "../workspace/refs.ts";
import { noteGenerated } from "../workspace/strays.ts";
import { noteCopied } from "../workspace/worktree-status.ts";
import { checkpoint } from "./checkpoint.ts";
import { describeFailure, runCommand, type CommandResult, type Program } from "./command.ts";
import { Pause, type StepContext } from "./context.ts";

const EXAMPLE_SUBJECTS = 8;
const SUBJECT_CHARS = 100;
const SETUP_ADVICE = "Fix the cause, then resume. To change the command itself, edit the config and start a new task.";

export async function begin({ journal, git, worktree }: HeldRun): Promise<void> {
  const { base, base_commit: known } = journal.run;
  const base_commit = known ?? (await tipOf(git, base));
  if (!base_commit) throw new VibeError("not_found", `The base branch ${base} is gone. Restore it, then resume.`);
  await journal.write({ type: "run_started", base_commit, branch: worktree.branch, worktree: worktree.path });
}

/** Makes the worktree, or rebuilds it from the branch, and gives it all that the user's checkout has. */
export async function prepare(context: StepContext): Promise<void> {
  const { project, journal, git, worktree } = context;
  const head = journal.run.head ?? "";
  await mendWorktree(context);
  // Whatever is here isn't a checkout that git can read, so nothing proves that it is safe to delete.
  if (worktree.exists && !worktree.adminDir && readdirSync(worktree.path).length > 0)
    await keepFiles(context, [WHOLE_WORKTREE]);
  await withLock(project.store.path, () => worktree.register(head));
  const [subjects] = await Promise.all([
    recentSubjects(git, journal.run.base_commit ?? head, EXAMPLE_SUBJECTS),
    whileChanging(context, false, () => worktree.populate()),
    pin(context, head),
  ]);
  for (const message of await alignSubmodules(worktree.git, git)) journal.append({ type: "notice", message });

  const { copy, setup } = journal.run.settings;
  const hook = await checkoutHookOf(git, worktree);
  const hasSteps = copy.length > 0 || setup.length > 0 || hook !== undefined;
  const { copied, failure } = hasSteps
    ? await noteGenerated(context, "setup", () => setUp(context, hook))
    : { copied: [] };
  if (failure) throw new Pause("setup_failed", `${SETUP_ADVICE}\n\n${describeFailure(failure)}`);
  if (hasSteps) await warnOfSetupEdits(context, copied);
  const examples = subjects.map((subject) => firstLine(subject, SUBJECT_CHARS));
  await journal.write({ type: "worktree_ready", copied, worktree: worktree.path, subjects: examples });
  // What setup changed must not be taken for the edits of a turn that was only to read.
  if (hasSteps) await checkpoint(context, "outside");
}

/** @param hook The arguments with which git runs the post-checkout hook, if there is one. */
async function setUp(
  context: StepContext,
  hook: string[] | undefined,
): Promise<{ copied: string[]; failure?: CommandResult }> {
  const { journal } = context;
  const run = async (command: string, program?: Program): Promise<CommandResult> => {
    const call = journal.nextId("c");
    await journal.write({ type: "setup_started", call, command });
    const result = await runCommand(context, call, command, program);
    journal.append({ type: "setup_finished", ...result });
    return result;
  };
  const copied = await copyFiles(context);
  if (
    hook &&
    !(await run("post-checkout hook", { command: "git", args: hook, timeoutMs: LIMITS.checkoutHookMs })).passed
  ) {
    journal.append({
      type: "notice",
      message: "Your post-checkout hook failed. The run goes on without what it does.",
    });
  }
  for (const command of journal.run.settings.setup) {
    const result = await run(command);
    if (!result.passed) return { copied, failure: result };
  }
  return { copied };
}

/** A rewritten lock file would otherwise pass for the agent's work. */
async function warnOfSetupEdits({ journal, worktree }: StepContext, copied: string[]): Promise<void> {
  const { changed } = await statusOf(worktree.git, new PathSet(copied));
  if (changed.length === 0) return;
  const advice = "To keep such files out, have git ignore them, or use a command that leaves them alone.";
  journal.append({
    type: "notice",
    message: `Setup changed ${listNames(changed)}, which will be merged too. ${advice}`,
  });
}

/** Gives what must never be committed: each folder that `copy` names, and each other file that it matches. */
async function copyFiles({ project, journal, git, worktree, signal }: StepContext): Promise<string[]> {
  const copied = new Set<string>();
  for (const written of journal.run.settings.copy) {
    const pattern = written.replaceAll("\\", "/").replace(/^\.\/|\/$/g, "");
    const files = (await listUntracked(git, pattern)).filter((file) => !file.startsWith(".vibe/"));
    if (files.length === 0) {
      journal.append({
        type: "notice",
        message: `"copy" names ${written}, but the project has no such untracked file.`,
      });
    }
    // What the worktree tracks is the run's to change, even in a folder that `copy` names.
    const tracked = new PathSet(await listTracked(worktree.git, pattern));
    const paths = files.map((file) =>
      file.startsWith(`${pattern}/`) && !tracked.collidesWith(pattern) ? pattern : file,
    );
    for (const path of new Set(paths.filter((file) => !tracked.covers(file)))) {
      signal.throwIfAborted();
      const target = join(worktree.path, path);
      if (!isInside(worktree.path, realPathOf(dirname(target)))) continue;
      const options = { recursive: true, force: false, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE };
      noteCopied(worktree, path);
      await cp(join(project.root, path), target, options);
      copied.add(path);
    }
  }
  return [...copied];
}
