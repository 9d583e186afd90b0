import { constants } from "node:fs";
import { cp } from "node:fs/promises";
import { dirname, join } from "node:path";
import { VibeError } from "../../contract/errors.ts";
import { listNames } from "../../contract/wording.ts";
import { listUntracked, tipOf } from "../../git/repository.ts";
import { statusOf } from "../../git/status.ts";
import { withLock } from "../../store/lock.ts";
import { isInside, realPathOf } from "../../system/files.ts";
import type { HeldRun } from "../held-run.ts";
import { describeFailure, runCommand } from "./command.ts";
import { Pause, type StepContext } from "./context.ts";

const SETUP_ADVICE = "Fix the cause, then resume. To change the command itself, edit the config and start a new task.";

export async function begin({ journal, git, worktree }: HeldRun): Promise<void> {
  const { base, base_commit: known } = journal.run;
  const base_commit = known ?? (await tipOf(git, base));
  if (!base_commit) throw new VibeError("not_found", `The base branch ${base} is gone. Restore it, then resume.`);
  await journal.write({ type: "run_started", base_commit, branch: worktree.branch, worktree: worktree.path });
}

/** Makes the worktree, or rebuilds it from the branch, then copies files into it and runs the setup commands. */
export async function prepare(context: StepContext): Promise<void> {
  const { project, journal, worktree } = context;
  const { head, settings } = journal.run;
  await withLock(project.store.path, () => worktree.register(head ?? ""));
  await worktree.populate();
  const copied = await copyFiles(context);
  for (const command of settings.setup) {
    const call = journal.nextId("c");
    await journal.write({ type: "setup_started", call, command });
    const result = await runCommand(context, call, command);
    journal.append({ type: "setup_finished", ...result });
    if (!result.passed) throw new Pause("setup_failed", `${SETUP_ADVICE}\n\n${describeFailure(result)}`);
  }
  if (settings.setup.length > 0) await warnOfSetupEdits(context, copied);
  await journal.write({ type: "worktree_ready", copied });
}

/** A rewritten lock file would otherwise pass for the agent's work. */
async function warnOfSetupEdits({ journal, worktree }: StepContext, copied: string[]): Promise<void> {
  const { changed } = await statusOf(worktree.git, copied);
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
    for (const path of new Set(files.map((file) => (file.startsWith(`${pattern}/`) ? pattern : file)))) {
      signal.throwIfAborted();
      const target = join(worktree.path, path);
      if (!isInside(worktree.path, realPathOf(dirname(target)))) continue;
      const options = { recursive: true, force: false, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE };
      await cp(join(project.root, path), target, options);
      copied.add(path);
    }
  }
  return [...copied];
}
