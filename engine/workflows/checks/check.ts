import { Pause } from "../../contract/pause.ts";
import { failingChecks, waivedChecks } from "../../contract/stages/checks.ts";
import { enterPhase, leavePhase } from "../../contract/transitions.ts";
import { listNames } from "../../contract/wording.ts";
import { changedPaths } from "../../git/diff.ts";
import { checkpoint } from "../../workspace/checkpoint.ts";
import type { CommandResult } from "../../workspace/processes.ts";
import { nameLeftOut, noteGenerated } from "../../workspace/strays.ts";
import { fullDiskOf, type Workspace } from "../../workspace/workspace.ts";
import { handOverFailure } from "../common/fix.ts";
import { baselineOf } from "../common/trial.ts";
import type { Means } from "../work.ts";
import { cautionOnConflicts, holdForConflicts } from "./conflicts.ts";

/** Runs the checks in order on the run's head, and hands the first failure that isn't waived to the agent. */
export async function check(means: Omit<Means, "session">): Promise<void> {
  const { workspace, baseClaim } = means;
  const { journal } = workspace;
  const { head, settings } = journal.run;
  const commit = head ?? "";
  // Checking the merged result is part of the landing, and no phase of its own.
  const isLanding = baseClaim.isHeld;
  if (!isLanding) journal.append(...enterPhase(journal.run, "checks"));
  if (await holdForConflicts(workspace)) return;
  // A check can pass because of these, and then fail on the base.
  await nameLeftOut(workspace);
  if (settings.checks.length > 0) {
    const failure = await noteGenerated(workspace, "checks", () => runChecks(means, commit));
    if (failure) return handOverFailure(workspace, failure);
    if (await checkpoint(workspace, "checks")) return;
  }
  await cautionOnConflicts(workspace);
  const commands = failingChecks(journal.run).map(({ command }) => command);
  await journal.write(
    commands.length > 0 ? { type: "checks_excused", commit, commands } : { type: "checks_passed", commit },
    ...(isLanding ? [] : leavePhase(journal.run, true)),
  );
}

/** Gives the first failure that stops the run. A waiver also covers a check that fails on the base too. */
async function runChecks(
  { workspace, processes, baseClaim, signal }: Omit<Means, "session">,
  commit: string,
): Promise<CommandResult | undefined> {
  const { journal } = workspace;
  const waived = waivedChecks(journal.run);
  for (const command of journal.run.settings.checks) {
    const earlier = journal.run.checks.find((result) => result.command === command && result.commit === commit);
    if (waived && (earlier?.passed || (earlier?.passed === false && waived.includes(command)))) continue;
    const call = journal.nextId("c");
    await journal.write({ type: "validation_started", call, command, commit });
    const result = await processes.call(call, command);
    journal.append({ type: "validation_finished", ...result, commit });
    if (result.passed || waived?.includes(command)) continue;
    if (result.exit_code === null || fullDiskOf(workspace)) return result;
    // A baseline can take minutes, in which other runs may land.
    baseClaim.release();
    if ((await baselineOf(workspace, command, signal)) !== false || !waived) return result;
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
