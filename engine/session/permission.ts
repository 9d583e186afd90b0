import { changesFiles, reasonToAllow } from "../agents/policy.ts";
import type { Answer } from "../agents/requests.ts";
import { LIMITS } from "../contract/limits.ts";
import { phaseIs } from "../contract/phases.ts";
import type { Run } from "../contract/run.ts";
import { firstLine, startOf } from "../contract/wording.ts";
import { isAlwaysAllowed } from "../store/allowed-commands.ts";
import { askPerson } from "./ask-person.ts";
import type { LoggedCall } from "./call-log.ts";
import type { Surroundings } from "./surroundings.ts";

const NO_SINGLE_YES = "The agent offers no way to allow this only once, and would stop asking.";

/** An edit in a phase that only reads, which no policy or person may allow. */
export function isForbidden({ phase }: Run, { details }: Pick<LoggedCall, "details">): boolean {
  return phaseIs("readOnly", phase) && changesFiles(details.tool_kind);
}

/**
 * Answers an agent's request by the run's policy, or else waits for a person. Either way, the answer is on the disk
 * before the agent hears it.
 *
 * @param canAllowOnce False if the agent's only yes is a standing one. That is given only where the user's is too.
 * @param signal Aborts if the agent takes the request back.
 */
export async function decidePermission(
  { project, journal, cwd }: Surroundings & { cwd: string },
  { call, details, tool }: LoggedCall,
  canAllowOnce: boolean,
  signal: AbortSignal,
): Promise<Answer> {
  const {
    phase,
    settings: { permissions, checks },
  } = journal.run;
  const isReadOnly = phaseIs("readOnly", phase);
  const { command } = details;
  const isAllowed = (line: string): boolean => isAlwaysAllowed(project, line);
  const yes = (): Answer | undefined => {
    if (canAllowOnce) return "allow_once";
    const isStanding = permissions === "all" || (command !== undefined && isAllowed(command));
    return isStanding ? "allow_always" : undefined;
  };
  const policy = { permissions, worktree: cwd, isAllowed, checks: isReadOnly ? [] : checks };
  const allowance = reasonToAllow(
    { kind: details.tool_kind, command, paths: tool.paths, folders: tool.folders },
    policy,
  );
  const mayNot = isForbidden(journal.run, { details });
  const denial = mayNot ? `No file may change in the ${phase} phase.` : allowance && !yes() && NO_SINGLE_YES;
  const comment = denial || allowance;
  if (!mayNot && !yes()) {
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

  const explanation = tool.explanation && startOf(tool.explanation, LIMITS.entryChars);
  const answer = await askPerson(journal, { kind: "permission", call, ...details, explanation }, signal);
  return answer ? (answer.approved && yes()) || "reject_once" : "cancel";
}
