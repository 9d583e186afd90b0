import type { ReactNode } from "react";
import type { AgentStatus } from "../../engine/contract/agents.ts";
import { IntegrationScope, type IntegrationParts } from "../../engine/contract/integration.ts";
import { seam } from "../connection/bridge.ts";
import { refreshProject, useAction, useOperation } from "../connection/queries.ts";
import { shortPath, useWindowState } from "../state/window.ts";
import { Notice } from "../ui/states.tsx";
import { Toggle } from "../ui/toggle.tsx";

const SCOPE_NAMES: Record<IntegrationScope, string> = { global: "All your projects", project: "This project" };

/** An agent that is gone keeps its switches for as long as there is something to take out. */
export function IntegrationSwitches({ agent }: { agent: AgentStatus }): ReactNode {
  const integration = useOperation("integrations", {}).data?.find((other) => other.agent === agent.id);
  const scopes = IntegrationScope.options.filter((scope) => integration?.[scope].mcp);
  if (!integration || !scopes.some((scope) => agent.installed || isAdded(integration[scope]))) return null;
  return (
    <fieldset className="integration stack">
      <legend className="dim">
        Add Vibe's MCP server{integration.global.skill && " and skill"} to its own CLI, to read runs and save drafts
      </legend>
      {scopes.map((scope) => (
        <ScopeSwitch key={scope} agent={agent.id} scope={scope} parts={integration[scope]} />
      ))}
    </fieldset>
  );
}

interface ScopeSwitchProps {
  agent: string;
  scope: IntegrationScope;
  parts: IntegrationParts;
}

function ScopeSwitch({ agent, scope, parts }: ScopeSwitchProps): ReactNode {
  const root = useWindowState((state) => state.root) ?? "";
  const change = useAction((on: boolean) =>
    seam.call(on ? "addIntegration" : "removeIntegration", { agent, scope }).finally(refreshProject),
  );
  const { mcp, skill } = parts;
  const file = mcp?.file ?? "";
  const problem = mcp?.problem ?? skill?.problem;
  const isOn = isAdded(parts);
  return (
    <>
      <div className="scope row wrap">
        <Toggle
          label={SCOPE_NAMES[scope]}
          checked={isOn}
          disabled={Boolean(problem) || (mcp?.state === "users_own" && !isOn)}
          onChange={change.run}
        />
        <small className="dim verbatim">
          <code>{scope === "project" ? file.slice(root.length + 1) : shortPath(file)}</code>
          {mcp?.state === "users_own" && " has your own “vibe” entry, which Vibe leaves alone."}
          {mcp?.state === "added" && scope === "project" && " names a path on this computer, so don't commit it."}
          {skill?.state === "users_own" && " Your own “vibe” skill is left alone."}
        </small>
      </div>
      {problem && <Notice>{problem}</Notice>}
    </>
  );
}

function isAdded({ mcp, skill }: IntegrationParts): boolean {
  return mcp?.state === "added" || (mcp?.state === "users_own" && skill?.state === "added");
}
