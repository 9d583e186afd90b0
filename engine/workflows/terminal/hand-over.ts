// A run's time in a terminal. The hosted agent is gone before it begins, and the terminal's before it ends.
import { z } from "zod";
import { LaunchFolder } from "../../agents/terminal/launch-folder.ts";
import { VibeError } from "../../contract/errors.ts";
import type { Run } from "../../contract/run.ts";
import { pendingDocument } from "../../contract/workflows.ts";
import { ProcessTree } from "../../system/process-tree.ts";
import type { CommandContext } from "../command-context.ts";
import type { HeldRun } from "../../workspace/workspace.ts";
import { checkpoint } from "../../workspace/checkpoint.ts";
import { pause, withdraw } from "../../contract/transitions.ts";

const STOP_GRACE_MS = 2000;
const IN_TERMINAL = "The agent is open in your terminal. Exit it, or take the run back, and Vibe checks what changed.";

export const HandOver = z.object({ ticket: z.uuid() });

/** What marks every process that a run's terminal session starts. */
export function terminalMarkOf({ uuid }: Run): string {
  return `${uuid}/terminal`;
}

export function refuseHandOver(run: Run): void {
  const refuse = (why: string): VibeError => new VibeError("wrong_state", `Run ${run.id} ${why}`);
  if (run.status === "done")
    throw refuse("is done, and its worktree is gone. Launch the agent in the project instead.");
  if (run.progress.landing || run.merged_commit) throw refuse("is landing. Launch the agent in the project instead.");
  if (run.progress.terminal) throw refuse("is already open in a terminal. Exit the agent there, or resume the run.");
  const document = pendingDocument(run);
  if (document) throw refuse(`has no approved ${document} yet, so its code may not change. Approve that first.`);
  if (!run.progress.ready) throw refuse("has no worktree ready. Start or resume it, then try again.");
}

/** Stops the hosted agent and pauses the run, for the launch with this ticket. */
export async function handOver(context: CommandContext, { ticket }: z.infer<typeof HandOver>): Promise<void> {
  const { journal, worktree, by, log, stopDriver } = context;
  refuseHandOver(journal.run);
  if (!worktree.isWhole)
    throw new VibeError("wrong_state", `The worktree of ${journal.run.id} is gone. Resume the run to rebuild it.`);
  await stopDriver();
  refuseHandOver(journal.run);
  await checkpoint(context, "outside");
  const { run } = journal;
  await log(
    ...withdraw(run.approvals, "The run went to a terminal."),
    { type: "terminal_opened", ticket, by },
    ...pause(run, "in_terminal", IN_TERMINAL),
  );
}

/** Ends the run's terminal session, if it has one, and commits what was done there. */
export async function takeBack(held: HeldRun): Promise<void> {
  const { project, journal } = held;
  const ticket = journal.run.progress.terminal;
  if (!ticket) return;
  const mark = terminalMarkOf(journal.run);
  LaunchFolder.of(project.dataDir, ticket).remove();
  await new ProcessTree((candidate) => candidate === mark).stop(STOP_GRACE_MS);
  held.worktree.removeStaleLocks();
  // The run must come back even so. Its edits then stay in the worktree, for the next checkpoint or the clean-up.
  await checkpoint(held, "terminal").catch(() => {});
  await journal.write({ type: "terminal_closed" });
}

/** Whether the run waits for a terminal that is no longer there. */
export function isTerminalGone(dataDir: string, { progress }: Run): boolean {
  return progress.terminal !== null && LaunchFolder.of(dataDir, progress.terminal).isAbandoned;
}
