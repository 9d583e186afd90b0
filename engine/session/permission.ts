import { on } from "node:events";
import type { Answer } from "../agents/agent.ts";
import { changesFiles, reasonToAllow } from "../agents/policy.ts";
import type { RunEvent } from "../contract/events.ts";
import { phaseIs } from "../contract/phases.ts";
import { withdraw } from "../contract/transitions.ts";
import { firstLine } from "../contract/wording.ts";
import { allowedCommands } from "../store/allowed-commands.ts";
import type { LoggedCall } from "./recorder.ts";
import type { Surroundings } from "./surroundings.ts";

const NO_SINGLE_YES = "The agent offers no way to allow this only once, and would stop asking.";

/**
 * Answers an agent's request by the run's policy, or else waits for a person. Either way, the answer is on the disk
 * before the agent hears it.
 *
 * @param canAllowOnce False if the agent's only yes is a standing one. That is given only where the user's is too.
 * @param signal Aborts if the agent takes the request back.
 */
export async function decidePermission(
  { project, journal, cwd }: Surroundings,
  { call, details, paths }: LoggedCall,
  canAllowOnce: boolean,
  signal: AbortSignal,
): Promise<Answer> {
  const { permissions } = journal.run.settings;
  const { command } = details;
  const commands = (): string[] => allowedCommands(project.dataDir, project.root);
  const yes = (): Answer | undefined => {
    if (canAllowOnce) return "allow_once";
    const isStanding = permissions === "all" || (command !== undefined && commands().includes(command));
    return isStanding ? "allow_always" : undefined;
  };
  const policy = { permissions, worktree: cwd, commands: commands() };
  const { phase } = journal.run;
  const allowance = reasonToAllow({ kind: details.tool_kind, command, paths }, policy);
  const isForbidden = phaseIs("readOnly", phase) && changesFiles(details.tool_kind);
  const denial = isForbidden ? `No file may change in the ${phase} phase.` : allowance && !yes() && NO_SINGLE_YES;
  const comment = denial || allowance;
  if (!isForbidden && !yes()) {
    const ways = `${command === undefined ? "" : "always allow the command, or "}start a run that allows everything`;
    const message = `${NO_SINGLE_YES} So "${firstLine(details.title)}" is refused even if it is allowed once. To let it through, ${ways}.`;
    journal.append({ type: "notice", message });
  }
  const question = { approval: journal.nextId("a"), kind: "permission" } as const;
  if (comment) {
    await journal.write(
      { type: "approval_requested", ...question, automatic: true, call, ...details },
      { type: "approval_resolved", ...question, approved: !denial, by: "policy", comment },
    );
    return (!denial && yes()) || "reject_once";
  }

  journal.append({ type: "approval_requested", ...question, call, ...details });
  try {
    for await (const [event] of on(journal, "stored", { signal }) as AsyncIterable<[RunEvent]>) {
      if (event.type !== "approval_resolved" || event.approval !== question.approval) continue;
      if (event.withdrawn) break;
      return (event.approved && yes()) || "reject_once";
    }
  } catch {
    const pending = journal.run.approvals.filter(({ id }) => id === question.approval);
    journal.append(...withdraw(pending, "The agent stopped before this was answered."));
  }
  return "cancel";
}
