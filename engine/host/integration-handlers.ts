import * as integration from "../agents/integrate/integration.ts";
import { commandStatus, linkCommand } from "../agents/integrate/path-link.ts";
import { findAgent, readRegistry, type AgentEntry } from "../agents/registry.ts";
import type { CommandStatus, Integration, IntegrationScope } from "../contract/integration.ts";
import type { Parsed } from "../contract/operations.ts";

export interface Caller {
  project: integration.Site;
}

function changing(change: (entry: AgentEntry, site: integration.Site, scope: IntegrationScope) => void) {
  return (
    { project }: Caller,
    { agent, scope = "global" }: { agent: string; scope?: IntegrationScope },
  ): Integration => {
    const entry = findAgent(project.dataDir, agent);
    change(entry, project, scope);
    return integration.describeIntegration(entry, project);
  };
}

/** These need no runs, so a host that is outside any project can stand in for one. */
export const integrationHandlers = {
  integrations({ project }: Caller, { agent }: Parsed<"integrations">): Integration[] {
    const entries = agent ? [findAgent(project.dataDir, agent)] : readRegistry(project.dataDir);
    return entries.map((entry) => integration.describeIntegration(entry, project));
  },
  addIntegration: changing(integration.addIntegration),
  removeIntegration: changing(integration.removeIntegration),
  markIntegrationOffered: changing(integration.markOffered),
  commandStatus: ({ project }: Caller): CommandStatus => commandStatus(project),
  linkCommand: ({ project }: Caller): CommandStatus => linkCommand(project),
};
