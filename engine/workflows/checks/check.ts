import { Pause } from "../../contract/pause.ts";
import { enterPhase, leavePhase } from "../../contract/transitions.ts";
import { listNames } from "../../contract/wording.ts";
import { changedPaths } from "../../git/diff.ts";
import type { Journal } from "../../store/journal.ts";
import { checkpoint } from "../../workspace/checkpoint.ts";
import type { CommandResult, Processes } from "../../workspace/processes.ts";
import { nameLeftOut, noteGenerated } from "../../workspace/strays.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { handOverFailure } from "../common/fix.ts";
import { cautionOnConflicts, holdForConflicts } from "./conflicts.ts";

/**
 * Runs the checks in order on the run's head, and hands the first failure to the agent.
 *
 * @param isLanding Checking the merged result is part of the landing, and no phase of its own.
 */
export async function check(workspace: Workspace, processes: Processes, isLanding: boolean): Promise<void> {
  const { journal } = workspace;
  const { head, settings } = journal.run;
  const commit = head ?? "";
  if (!isLanding) journal.append(...enterPhase(journal.run, "checks"));

  if (await holdForConflicts(workspace)) return;
  // A check can pass because of these, and then fail on the base.
  await nameLeftOut(workspace);
  if (settings.checks.length > 0) {
    const failure = await noteGenerated(workspace, "checks", () => runChecks(journal, processes, commit));
    if (failure) return handOverFailure(workspace, failure);
    if (await checkpoint(workspace, "checks")) return;
  }
  await cautionOnConflicts(workspace);
  await journal.write({ type: "checks_passed", commit }, ...(isLanding ? [] : leavePhase(journal.run, true)));
}

/** Gives the first failure. */
async function runChecks(journal: Journal, processes: Processes, commit: string): Promise<CommandResult | undefined> {
  for (const command of journal.run.settings.checks) {
    const call = journal.nextId("c");
    await journal.write({ type: "validation_started", call, command, commit });
    const result = await processes.call(call, command);
    journal.append({ type: "validation_finished", ...result, commit });
    if (!result.passed) return result;
  }
  return undefined;
}

export async function pauseUnsettled({ journal, git }: Workspace): Promise<never> {
  const head = journal.run.head ?? "";
  const files = listNames(await changedPaths(git, `${head}^`, head));
  // They are in a checkpoint by now, and ignoring a file doesn't untrack it.
  const advice = "If they are generated, delete them in the worktree and add them to its .gitignore. Then resume.";
  throw new Pause(
    "files_keep_changing",
    `The checks or commit hooks change these files every time: ${files}. ${advice}`,
  );
}
