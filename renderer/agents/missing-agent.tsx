import type { ReactNode } from "react";
import type { AgentInfo } from "../../engine/contract/agents.ts";
import { hrefOf } from "../state/route.ts";
import { Notice } from "../ui/states.tsx";

/** Leads from a task that no agent could take to the screen that installs one. */
export function MissingAgent({ agents, chosen }: { agents: AgentInfo[]; chosen: AgentInfo | undefined }): ReactNode {
  const hasAny = agents.some(({ installed, scripted }) => installed && !scripted);
  if (hasAny && chosen?.installed !== false) return null;
  const action = (
    <a className="button" href={hrefOf({ screen: "agents" })}>
      Install an agent
    </a>
  );
  return (
    <Notice action={action}>
      {hasAny ? `${chosen?.name} is not installed.` : "No agent is installed yet."} What you type here is kept.
    </Notice>
  );
}
