import { on } from "node:events";
import type { Answer } from "../../agents/agent.ts";
import { changesFiles, reasonToAllow } from "../../agents/policy.ts";
import type { RunEvent } from "../../contract/events.ts";
import { isReadOnly } from "../../contract/workflows.ts";
import { allowedCommands } from "../../store/allowed-commands.ts";
import type { HeldRun } from "../held-run.ts";
import { withdraw } from "../transitions.ts";
import type { LoggedCall } from "./recorder.ts";

/**
 * Answers an agent's request by the run's policy, or else waits for a person. Either way, the answer is on the disk
 * before the agent hears it.
 *
 * @param signal Aborts if the agent takes the request back.
 */
export async function decidePermission(
  { project, journal, worktree }: HeldRun,
  { call, details, paths }: LoggedCall,
  signal: AbortSignal,
): Promise<Answer> {
  const { permissions } = journal.run.settings;
  const policy = { permissions, worktree: worktree.path, commands: allowedCommands(project.dataDir, project.root) };
  const { phase } = journal.run;
  const isForbidden = isReadOnly(phase) && changesFiles(details.tool_kind);
  const comment = isForbidden
    ? `No file may change in the ${phase} phase.`
    : reasonToAllow({ kind: details.tool_kind, command: details.command, paths }, policy);
  const question = { approval: journal.nextId("a"), kind: "permission" } as const;
  if (comment) {
    await journal.write(
      { type: "approval_requested", ...question, automatic: true, call, ...details },
      { type: "approval_resolved", ...question, approved: !isForbidden, by: "policy", comment },
    );
    return isForbidden ? "deny" : "allow";
  }

  journal.append({ type: "approval_requested", ...question, call, ...details });
  try {
    for await (const [event] of on(journal, "stored", { signal }) as AsyncIterable<[RunEvent]>) {
      if (event.type !== "approval_resolved" || event.approval !== question.approval) continue;
      if (event.withdrawn) break;
      return event.approved ? "allow" : "deny";
    }
  } catch {
    const pending = journal.run.approvals.filter(({ id }) => id === question.approval);
    journal.append(...withdraw(pending, "The agent stopped before this was answered."));
  }
  return "cancel";
}
