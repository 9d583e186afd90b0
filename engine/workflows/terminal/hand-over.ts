// A run's time in a terminal. The hosted agent is gone before it begins, and the terminal's before it ends.
import { z } from "zod";
import { LaunchFolder } from "../../agents/terminal/launch-folder.ts";
import { requireAllowed } from "../../contract/decide.ts";
import { VibeError } from "../../contract/errors.ts";
import type { Run } from "../../contract/run.ts";
import { terminal } from "../../contract/stages/terminal.ts";
import { pause, withdraw } from "../../contract/transitions.ts";
import { ProcessTree } from "../../system/process-tree.ts";
import { checkpoint } from "../../workspace/checkpoint.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { CommandContext } from "../work.ts";

const STOP_GRACE_MS = 2000;
const IN_TERMINAL = "The agent is open in your terminal. Exit it, or take the run back, and Vibe checks what changed.";

export const HandOver = z.object({ ticket: z.uuid() });

/** What marks every process that a run's terminal session starts. */
export function terminalMarkOf({ uuid }: Run): string {
  return `${uuid}/terminal`;
}

/** Stops the hosted agent and pauses the run, for the launch with this ticket. */
export async function handOver(
  { workspace, by, log, stop }: CommandContext,
  { ticket }: z.infer<typeof HandOver>,
): Promise<void> {
  const { journal, worktree } = workspace;
  requireAllowed(journal.run, "handOver");
  if (!worktree.isWhole)
    throw new VibeError("wrong_state", `The worktree of ${journal.run.id} is gone. Resume the run to rebuild it.`);
  await stop();
  requireAllowed(journal.run, "handOver");
  await checkpoint(workspace, "outside");
  const { run } = journal;
  await log(
    ...withdraw(run.approvals, "The run went to a terminal."),
    { type: "terminal_opened", ticket, by },
    ...pause(run, "in_terminal", IN_TERMINAL),
  );
}

/** Ends the run's terminal session, if it has one, and commits what was done there. */
export async function closeTerminal(workspace: Workspace): Promise<void> {
  const { journal, dataDir } = workspace;
  const { ticket } = terminal.stateOf(journal.run);
  if (!ticket) return;
  const mark = terminalMarkOf(journal.run);
  LaunchFolder.of(dataDir, ticket).remove();
  await new ProcessTree((candidate) => candidate === mark).stop(STOP_GRACE_MS);
  workspace.worktree.removeStaleLocks();
  // The run must come back even so. Its edits then stay in the worktree, for the next checkpoint or the clean-up.
  await checkpoint(workspace, "terminal").catch(() => {});
  await journal.write({ type: "terminal_closed" });
}

export function isTerminalAlive(run: Run, dataDir: string): boolean {
  const { ticket } = terminal.stateOf(run);
  return ticket !== null && !LaunchFolder.of(dataDir, ticket).isAbandoned;
}
