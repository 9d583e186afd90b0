import { devNull } from "node:os";
import type { NewEvent } from "../contract/events.ts";
import { LIMITS } from "../contract/limits.ts";
import { checkout, isReady } from "../contract/parts/checkout.ts";
import { Pause } from "../contract/pause.ts";
import type { Run } from "../contract/run.ts";
import { noticeOfRemains } from "../contract/transitions.ts";
import { traceFile } from "../store/traces.ts";
import { Processes, type CommandResult } from "./processes.ts";
import type { Ground, Venue } from "./venue.ts";
import type { Workspace } from "./workspace.ts";

export const TEARDOWN = { timeoutMs: LIMITS.teardownMs };
const NAME = "The teardown";

type Tell = (...events: NewEvent[]) => void;

/** Runs the `teardown` commands that haven't ended yet. Nothing cuts them short, and no failure holds the run back. */
export async function tearDown(workspace: Workspace): Promise<void> {
  const { journal, venue } = workspace;
  const tell: Tell = (...events) => journal.append(...events);
  const processes = new Processes(workspace, new AbortController().signal);
  await runEach(await runnableIn(venue, commandsLeft(journal.run), tell, NAME), tell, NAME, async (command) => {
    const call = journal.nextId("c");
    await journal.write({ type: "teardown_started", call, command });
    const result = await processes.call(call, command, TEARDOWN).catch((error: unknown): CommandResult => {
      // Its runner is out of reach.
      if (!(error instanceof Pause)) throw error;
      const output_file = journal.folder.store.relative(traceFile(journal.folder, call));
      return { call, command, passed: false, exit_code: null, duration_ms: 0, preview: error.message, output_file };
    });
    journal.append({ type: "teardown_finished", ...result });
    return result.passed;
  });
  await journal.write();
}

/** For a place that goes while its run stays. Whoever leaves it may not be the run's owner, so these are no calls of the run. */
export async function tearDownIn(ground: Ground, run: Run, tell: Tell): Promise<void> {
  const { teardown = [], shell = true } = run.settings;
  const common = { ...TEARDOWN, shell, uuid: run.uuid, outputFile: devNull, signal: new AbortController().signal };
  await runEach(teardown, tell, NAME, async (command) => {
    const plan = { command, args: [], cwd: ground.cwd, env: ground.environmentFor(run) };
    return (await ground.run({ ...common, plan }).catch(() => undefined))?.code === 0;
  });
}

/** Runs every command, and tells of each that doesn't pass. */
export async function runEach(
  commands: string[],
  tell: Tell,
  name: string,
  passes: (command: string) => Promise<boolean>,
): Promise<void> {
  for (const command of commands) if (!(await passes(command))) tell(noticeOfRemains(`${name} failed`, command));
}

/** All the commands, or none if the venue has been given up. If it is out of reach, it tells of each. */
export async function runnableIn(venue: Venue, commands: string[], tell: Tell, name: string): Promise<string[]> {
  if (commands.length === 0) return [];
  try {
    return (await venue.isThere()) ? commands : [];
  } catch {
    tell(...commands.map((command) => noticeOfRemains(`${name} was not run, as the runner is out of reach`, command)));
    return [];
  }
}

/** For a worktree that was lost after its setup. */
export function skipTeardown({ journal }: Workspace): void {
  const { run } = journal;
  if (!isReady(run) || run.status === "done") return;
  const cause = "The worktree is gone or damaged, and the teardown was not run";
  journal.append(...commandsLeft(run).map((command) => noticeOfRemains(cause, command)));
}

function commandsLeft(run: Run): string[] {
  return run.settings.teardown?.slice(checkout.stateOf(run).torn_down) ?? [];
}
