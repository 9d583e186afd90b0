import { LIMITS } from "../contract/limits.ts";
import { checkout, isReady } from "../contract/parts/checkout.ts";
import { Pause } from "../contract/pause.ts";
import type { Run } from "../contract/run.ts";
import { noticeOfRemains } from "../contract/transitions.ts";
import { traceFile } from "../store/traces.ts";
import { Processes, type CommandResult } from "./processes.ts";
import type { Workspace } from "./workspace.ts";

export const TEARDOWN = { timeoutMs: LIMITS.teardownMs };

/** Runs the `teardown` commands that haven't ended yet. Nothing cuts them short, and no failure holds the run back. */
export async function tearDown(workspace: Workspace): Promise<void> {
  const { journal, venue } = workspace;
  if (commandsLeft(journal.run).length === 0 || !(await venue.isThere())) return;
  const processes = new Processes(workspace, new AbortController().signal);
  for (const command of commandsLeft(journal.run)) {
    const call = journal.nextId("c");
    await journal.write({ type: "teardown_started", call, command });
    const result = await processes.call(call, command, TEARDOWN).catch((error: unknown): CommandResult => {
      // Its runner is out of reach.
      if (!(error instanceof Pause)) throw error;
      const output_file = journal.folder.store.relative(traceFile(journal.folder, call));
      return { call, command, passed: false, exit_code: null, duration_ms: 0, preview: error.message, output_file };
    });
    await journal.write(
      { type: "teardown_finished", ...result },
      ...(result.passed ? [] : [noticeOfRemains("The teardown failed", command)]),
    );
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
