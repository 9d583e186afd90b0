import { listNames } from "../../contract/wording.ts";
import { changedPaths } from "../../git/diff.ts";
import type { HeldRun } from "../held-run.ts";
import { enterPhase, leavePhase } from "../transitions.ts";
import { nameLeftOut, noteGenerated } from "../workspace/strays.ts";
import { checkpoint } from "./checkpoint.ts";
import { runCommand, type CommandResult } from "./command.ts";
import { cautionOnConflicts, holdForConflicts } from "./conflicts.ts";
import { Pause, type StepContext } from "./context.ts";
import { handOverFailure } from "./fix.ts";

/** Runs the checks in order on the run's head, and hands the first failure to the agent. */
export async function check(context: StepContext): Promise<void> {
  const { journal, baseClaim } = context;
  const { head, settings } = journal.run;
  const commit = head ?? "";
  // Checking the merged result is part of landing.
  const isLanding = baseClaim.isHeld;
  if (!isLanding) journal.append(...enterPhase(journal.run, "checks"));

  if (await holdForConflicts(context)) return;
  // A check can pass because of these, and then fail on the base.
  await nameLeftOut(context);
  if (settings.checks.length > 0) {
    const failure = await noteGenerated(context, "checks", () => runChecks(context, commit));
    if (failure) return handOverFailure(context, failure);
    if (await checkpoint(context, "checks")) return;
  }
  await cautionOnConflicts(context);
  await journal.write({ type: "checks_passed", commit }, ...(isLanding ? [] : leavePhase(journal.run, true)));
}

/** Gives the first failure. */
async function runChecks(context: StepContext, commit: string): Promise<CommandResult | undefined> {
  const { journal } = context;
  for (const command of journal.run.settings.checks) {
    const call = journal.nextId("c");
    await journal.write({ type: "validation_started", call, command, commit });
    const result = await runCommand(context, call, command);
    journal.append({ type: "validation_finished", ...result, commit });
    if (!result.passed) return result;
  }
  return undefined;
}

export async function pauseUnsettled({ journal, git }: HeldRun): Promise<never> {
  const head = journal.run.head ?? "";
  const files = listNames(await changedPaths(git, `${head}^`, head));
  // They are in a checkpoint by now, and ignoring a file doesn't untrack it.
  const advice = "If they are generated, delete them in the worktree and add them to its .gitignore. Then resume.";
  throw new Pause(
    "files_keep_changing",
    `The checks or commit hooks change these files every time: ${files}. ${advice}`,
  );
}
