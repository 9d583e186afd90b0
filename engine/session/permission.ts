import type { Answer } from "../agents/agent.ts";
import { changesFiles, reasonToAllow } from "../agents/policy.ts";
import { phaseIs } from "../contract/phases.ts";
import { firstLine } from "../contract/wording.ts";
import { allowedCommands } from "../store/allowed-commands.ts";
import { askPerson } from "./ask-person.ts";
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
  if (comment) {
    const question = { approval: journal.nextId("a"), kind: "permission" } as const;
    await journal.write(
      { type: "approval_requested", ...question, automatic: true, call, ...details },
      { type: "approval_resolved", ...question, approved: !denial, by: "policy", comment },
    );
    return (!denial && yes()) || "reject_once";
  }

  const answer = await askPerson(journal, { kind: "permission", call, ...details }, signal);
  return answer ? (answer.approved && yes()) || "reject_once" : "cancel";
}
