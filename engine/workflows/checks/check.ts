import { Pause } from "../../contract/pause.ts";
import { isUp } from "../../contract/services.ts";
import { failingChecks, waivedChecks } from "../../contract/stages/checks.ts";
import { enterPhase, leavePhase } from "../../contract/transitions.ts";
import { commandInBrief, listNames } from "../../contract/wording.ts";
import { changedPaths } from "../../git/diff.ts";
import { checkpoint } from "../../workspace/checkpoint.ts";
import { enterSetUp } from "../../workspace/prepare.ts";
import type { CommandResult } from "../../workspace/processes.ts";
import { nameLeftOut, noteGenerated } from "../../workspace/strays.ts";
import { fullDiskOf, type Workspace } from "../../workspace/workspace.ts";
import { worktreeStatus } from "../../workspace/worktree-status.ts";
import { noteEvidence } from "../common/evidence.ts";
import { handOverFailure } from "../common/fix.ts";
import type { Means } from "../work.ts";
import { cautionOnConflicts, holdForConflicts } from "./conflicts.ts";

/** They get into a checkpoint, and ignoring a file doesn't untrack it. */
const IF_GENERATED = "If they are generated, delete them in the worktree and add them to its .gitignore.";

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
    await enterSetUp(workspace, means.processes);
    const failure = await noteGenerated(workspace, "checks", () => runChecks(means, commit));
    if (failure) {
      // If the run pauses, it may be merged from there.
      await noteEvidence(workspace);
      return handOverFailure(workspace, failure, await remarksOn(workspace, failure));
    }
    if (await checkpoint(workspace, "checks")) return;
  }
  await cautionOnConflicts(workspace);
  const commands = failingChecks(journal.run).map(({ command }) => command);
  await journal.write(
    commands.length > 0 ? { type: "checks_excused", commit, commands } : { type: "checks_passed", commit },
    ...(isLanding ? [] : leavePhase(journal.run, true)),
  );
}

/** Gives the first failure that isn't waived. */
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
    await (await import("../common/trial.ts")).baselineOf(workspace, command, signal);
    return result;
  }
  return undefined;
}

/** What else a person must know before merging despite a failure. */
async function remarksOn(workspace: Workspace, failure: CommandResult): Promise<string[]> {
  const others = failingChecks(workspace.journal.run).filter(({ call }) => call !== failure.call);
  await workspace.venue.fetch();
  const { changed = [], excluded = [] } = (await worktreeStatus(workspace).catch(() => undefined)) ?? {};
  const written = changed.filter((path) => !excluded.includes(path));
  const remarks = [
    others.length > 0 && `These fail too: ${listNames(others.map(({ command }) => commandInBrief(command)))}.`,
    written.length > 0 &&
      `While the checks ran, ${listNames(written)} changed, which makes this another change to check. ${IF_GENERATED}`,
  ];
  return remarks.filter((remark) => remark !== false);
}

export async function pauseUnsettled({ journal, git }: Workspace): Promise<never> {
  const head = journal.run.head ?? "";
  const files = listNames(await changedPaths(git, `${head}^`, head));
  const writers = isUp(journal.run.dev) ? "The checks, commit hooks or dev server" : "The checks or commit hooks";
  throw new Pause(
    "files_keep_changing",
    `${writers} change these files every time: ${files}. ${IF_GENERATED} Then resume.`,
  );
}
