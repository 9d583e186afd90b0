import type { ReactNode } from "react";
import type { AgentStatus } from "../../engine/contract/agents.ts";
import { useOperation } from "../connection/queries.ts";
import { Loaded } from "../ui/states.tsx";
import { AgentRow } from "./agent-row.tsx";
import { CommandLink } from "./command-link.tsx";
import { Doctor } from "./doctor.tsx";
import "./agents.css";

export function AgentsScreen(): ReactNode {
  return (
    <div className="page agents">
      <header>
        <h1>Agents</h1>
        <p className="dim">Vibe drives the agents that you already use, with the login that each one has.</p>
      </header>
      <Loaded query={useOperation("agents", {})} what="the agents">
        {(agents) => <AgentLists agents={agents.filter(({ scripted }) => !scripted)} />}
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

function AgentLists({ agents }: { agents: AgentStatus[] }): ReactNode {
  const installed = agents.filter((agent) => agent.installed);
  const missing = agents.filter((agent) => !agent.installed);
  return (
    <>
      <AgentList title="Installed" agents={installed} />
      <AgentList title={installed.length > 0 ? "Not installed" : "Install one to begin"} agents={missing} />
    </>
  );
}

function AgentList({ title, agents }: { title: string; agents: AgentStatus[] }): ReactNode {
  if (agents.length === 0) return null;
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      <ul className="panels">
        {agents.map((agent) => (
          <AgentRow key={agent.id} agent={agent} />
        ))}
      </ul>
    </section>
  );
}
