// Running checks on the base. It only informs, so whatever goes wrong leaves the result unknown and the run as it was.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { messageOf } from "../../contract/errors.ts";
import type { NewEvent } from "../../contract/events.ts";
import { LIMITS } from "../../contract/limits.ts";
import { openTrialOf, type OpenTrial } from "../../contract/parts/evidence.ts";
import { runnerOf } from "../../contract/runners.ts";
import { checks } from "../../contract/stages/checks.ts";
import type { Journal } from "../../store/journal.ts";
import { traceFile, writeTrace } from "../../store/traces.ts";
import { ensureFile, readRecord } from "../../system/files.ts";
import { unlessAborted } from "../../system/wakeup.ts";
import { describeFailure, type CommandResult } from "../../workspace/processes.ts";
import { Scratch } from "../../workspace/scratch.ts";
import type { Workspace } from "../../workspace/workspace.ts";

const Baseline = z.object({ passed: z.boolean(), at: z.number() });

/** Runs one check. Null if its result can't be had. */
export type TryCheck = (command: string) => Promise<boolean | null>;

/**
 * Lets `work` run checks in a scratch copy of the base, which is made for the first of them.
 *
 * @param withTests A commit on the base that has the change's tests, to be tried in its place.
 */
export async function withTrials<Result>(
  workspace: Workspace,
  signal: AbortSignal,
  withTests: string | undefined,
  work: (tryCheck: TryCheck) => Promise<Result>,
): Promise<Result> {
  const { journal } = workspace;
  const commit = journal.run.base_commit ?? "";
  const scratch = await Scratch.claim(workspace, signal);
  let preparing: Promise<CommandResult | undefined> | undefined;
  let running: Promise<unknown> = Promise.resolve();

  async function runCheck(call: string, command: string): Promise<CommandResult> {
    const failure = await (preparing ??= scratch.prepare(withTests ?? commit, call, signal));
    if (failure) throw new Error(`The base could not be set up. ${describeFailure(failure)}`);
    return scratch.processes(signal).call(call, command);
  }

  async function tryCheck(command: string): Promise<boolean | null> {
    signal.throwIfAborted();
    const trial = { call: journal.nextId("c"), command, commit, with_tests: withTests !== undefined };
    await journal.write({ type: "trial_started", ...trial });
    try {
      // The log must not wait for a check that is slow to die.
      const result = await unlessAborted((running = runCheck(trial.call, command)), signal);
      const passed = result.exit_code === null ? null : result.passed;
      await journal.write({ type: "trial_finished", ...result, ...trial, passed });
      return passed;
    } catch (error) {
      await journal.write(unknownEnd(journal, trial, signal.aborted ? "" : messageOf(error)));
      signal.throwIfAborted();
      return null;
    }
  }

  try {
    return await work(tryCheck);
  } finally {
    await running.catch(() => {});
    await scratch.dispose(signal);
  }
}

/** Whether a check passes on the commit of the base that the run is measured from. Null if that can't be had. */
export async function baselineOf(workspace: Workspace, command: string, signal: AbortSignal): Promise<boolean | null> {
  const { journal } = workspace;
  const commit = journal.run.base_commit ?? "";
  const { on_base, occasion } = checks.stateOf(journal.run);
  const known = on_base.find((result) => result.command === command && result.commit === commit);
  if (known) return known.passed;
  const shared = readRecord(baselineFile(workspace, command), Baseline);
  // A person who asks again may have mended something outside the repository.
  if (!shared || occasion === "request" || Date.now() - shared.at > LIMITS.baselineMs)
    return tryOnBase(workspace, command, signal);
  await journal.write({ type: "base_checked", command, commit, passed: shared.passed });
  return shared.passed;
}

/** The same, by a trial now, whose result other runs can use. */
export async function tryOnBase(workspace: Workspace, command: string, signal: AbortSignal): Promise<boolean | null> {
  const { journal } = workspace;
  const commit = journal.run.base_commit ?? "";
  const file = baselineFile(workspace, command);
  const passed = await withTrials(workspace, signal, undefined, (tryCheck) => tryCheck(command));
  signal.throwIfAborted();
  if (passed === null) return null;
  ensureFile(file, JSON.stringify({ passed, at: Date.now() }));
  await journal.write({ type: "base_checked", command, commit, passed });
  return passed;
}

function baselineFile({ journal, git, dataDir }: Workspace, command: string): string {
  const { base_commit, settings } = journal.run;
  const { setup, copy, shell } = settings;
  const key = JSON.stringify([git.cwd, base_commit, command, setup, copy, shell, runnerOf(settings)]);
  return join(dataDir, "baselines", `${createHash("sha256").update(key).digest("hex").slice(0, 32)}.json`);
}

/** For recovery: ends the trial that a dead host had begun, if any. It removes the copy, unless that takes a teardown. */
export async function abandonTrial(workspace: Workspace): Promise<void> {
  const { journal } = workspace;
  const trial = openTrialOf(journal.run);
  if (!trial) return;
  await Scratch.sweep(workspace, AbortSignal.abort());
  await journal.write(unknownEnd(journal, trial, ""));
}

/** @param why Takes the place of its output, unless it is empty. */
function unknownEnd({ folder }: Journal, trial: OpenTrial, why: string): NewEvent {
  const file = traceFile(folder, trial.call);
  if (why || !existsSync(file)) writeTrace(folder, trial.call, why);
  const output = { preview: why, output_file: folder.store.relative(file) };
  return { type: "trial_finished", ...trial, passed: null, exit_code: null, duration_ms: 0, ...output };
}
