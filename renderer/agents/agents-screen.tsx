import { useState, type ReactNode } from "react";
import type { AgentStatus } from "../../engine/contract/agents.ts";
import { useOperation } from "../connection/queries.ts";
import { Loaded } from "../ui/states.tsx";
import { AddAgent } from "./add-agent.tsx";
import { AgentRow } from "./agent-row.tsx";
import { CommandLink } from "./command-link.tsx";
import { Doctor } from "./doctor.tsx";

export function AgentsScreen(): ReactNode {
  const [added, setAdded] = useState<string>();
  return (
    <div className="page agents">
      <header>
        <div className="row">
          <h1 className="grow">Agents</h1>
          <AddAgent onAdded={setAdded} />
        </div>
        <p className="dim">Vibe drives the agents that you already use, with the login that each one has.</p>
      </header>
      <Loaded query={useOperation("agents", {})} what="the agents">
        {(agents) => <AgentLists agents={agents.filter(({ scripted }) => !scripted)} added={added} />}
      </Loaded>
      <section aria-label="This computer">
        <h2>This computer</h2>
        <ul className="panels">
          <CommandLink />
          <Doctor />
        </ul>
      </section>
    </div>
  );
}

function AgentLists({ agents, added }: { agents: AgentStatus[]; added?: string }): ReactNode {
  const installed = agents.filter((agent) => agent.installed);
  const missing = agents.filter((agent) => !agent.installed);
  return (
    <>
      <AgentList title="Installed" agents={installed} added={added} />
      <AgentList title={installed.length > 0 ? "Not installed" : "Install one to begin"} agents={missing} />
    </>
  );
}

function AgentList({ title, agents, added }: { title: string; agents: AgentStatus[]; added?: string }): ReactNode {
  if (agents.length === 0) return null;
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      <ul className="panels">
        {agents.map((agent) => (
          <AgentRow key={agent.id} agent={agent} isNew={agent.id === added} />
        ))}
      </ul>
    </section>
  );
}
