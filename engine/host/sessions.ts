import { locateAgent } from "../agents/installation.ts";
import { listOwnSessions } from "../agents/own-sessions.ts";
import { readRegistry, type AgentEntry } from "../agents/registry.ts";
import { messageOf } from "../contract/errors.ts";
import { LIMITS } from "../contract/limits.ts";
import type { OwnSession } from "../contract/offers.ts";
import type { Output, Parsed } from "../contract/operations.ts";
import { firstLine } from "../contract/wording.ts";
import { defaultProfile } from "../session/agent-choice.ts";
import type { Project } from "../tasks/project.ts";
import type { AgentCatalog } from "./agent-catalog.ts";

/** One agent that can't be asked doesn't hide the sessions of the others. */
export async function sessionsOf(
  project: Project,
  catalog: AgentCatalog,
  { agent, profile }: Parsed<"sessions">,
): Promise<Output<"sessions">> {
  const problems: string[] = [];
  async function ask(entry: AgentEntry): Promise<OwnSession[]> {
    try {
      const visit = { profile: profile ?? defaultProfile(project.dataDir, entry), signal: catalog.closing };
      const sessions = await catalog.whileOpen(() => listOwnSessions(entry, project, visit));
      if (!sessions)
        problems.push(`${entry.name} doesn't list its sessions. One whose id you know may still be carried on.`);
      return sessions ?? [];
    } catch (error) {
      if (agent) throw error;
      problems.push(`${entry.name} could not be asked. ${firstLine(messageOf(error), 300)}`);
      return [];
    }
  }
  const entries = agent
    ? [catalog.find(agent)]
    : readRegistry(project.dataDir).filter((entry) => !entry.scripted && locateAgent(entry, project));
  const all = (await Promise.all(entries.map(ask))).flat();
  const timeOf = ({ updated_at }: OwnSession): number => Date.parse(updated_at ?? "") || 0;
  return {
    sessions: all.toSorted((first, second) => timeOf(second) - timeOf(first)).slice(0, LIMITS.sessions),
    problems: problems.toSorted(),
  };
}
