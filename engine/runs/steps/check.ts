import { join } from "node:path";
import { LIMITS } from "../../contract/limits.ts";
import { listNames } from "../../contract/wording.ts";
import { changedFiles } from "../../git/diff.ts";
import { filesWithMarkers } from "../../git/merge.ts";
import { readTraceEnd } from "../../store/traces.ts";
import type { HeldRun } from "../held-run.ts";
import { enterPhase, leavePhase } from "../transitions.ts";
import { checkpoint } from "./checkpoint.ts";
import { describeFailure, runCommand, type CommandResult } from "./command.ts";
import { Pause, type StepContext } from "./context.ts";

const OUTPUT_FOR_AGENT_BYTES = 16 * 1024;

/** Runs the checks in order on the run's head, and hands the first failure to the agent. */
export async function check(context: StepContext): Promise<void> {
  const { journal, git, baseClaim } = context;
  const { head, settings, progress } = journal.run;
  const commit = head ?? "";
  // Checking the merged result is part of landing.
  const isLanding = baseClaim.isHeld;
  if (!isLanding) journal.append(...enterPhase(journal.run, "checks"));

  const unresolved = await filesWithMarkers(git, commit, progress.conflicts);
  if (unresolved.length > 0) return handOverConflicts(context, unresolved);
  for (const command of settings.checks) {
    const call = journal.nextId("c");
    await journal.write({ type: "validation_started", call, command, commit });
    const result = await runCommand(context, call, command);
    journal.append({ type: "validation_finished", ...result, commit });
    if (!result.passed) return handOverFailure(context, result);
  }
  if (settings.checks.length > 0 && (await checkpoint(context, "checks"))) return;
  await journal.write({ type: "checks_passed", commit }, ...(isLanding ? [] : leavePhase(journal.run, true)));
}

export async function pauseUnsettled({ journal, git }: HeldRun): Promise<never> {
  const head = journal.run.head ?? "";
  const files = listNames((await changedFiles(git, `${head}^`, head)).map(({ path }) => path));
  // They are in a checkpoint by now, and ignoring a file doesn't untrack it.
  const advice = "If they are generated, delete them in the worktree and add them to its .gitignore. Then resume.";
  throw new Pause(
    "files_keep_changing",
    `The checks or commit hooks change these files every time: ${files}. ${advice}`,
  );
}

export function handOverFailure(held: HeldRun, result: CommandResult): Promise<void> {
  const { project, journal } = held;
  const output = readTraceEnd(journal.folder, result.call, OUTPUT_FOR_AGENT_BYTES);
  const whole = output.startsWith("…") ? `\n\nThe whole output is in ${join(project.root, result.output_file)}` : "";
  refuseFurtherFixes(held, describeFailure(result));
  return tellAgent(held, "check_failure", describeFailure(result, output) + whole);
}

export function handOverConflicts(held: HeldRun, files: string[]): Promise<void> {
  refuseFurtherFixes(held, `These files conflict with the base: ${listNames(files)}.`);
  return tellAgent(held, "conflict", files.map((file) => `- ${file}`).join("\n"));
}

function refuseFurtherFixes({ journal }: HeldRun, problem: string): void {
  if (journal.run.progress.fixes < LIMITS.fixAttempts) return;
  const advice = "Send it a hint, fix it in the worktree yourself, or resume for more attempts.";
  throw new Pause(
    "checks_failed",
    `The agent could not fix this in ${LIMITS.fixAttempts} attempts. ${advice}\n\n${problem}`,
  );
}

function tellAgent({ journal }: HeldRun, kind: "check_failure" | "conflict", text: string): Promise<void> {
  return journal.write({ type: "message_queued", message: journal.nextId("m"), kind, by: "vibe", text });
}
