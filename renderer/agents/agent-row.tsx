import { Download, SquareTerminal, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import type { AgentStatus } from "../../engine/contract/agents.ts";
import { seam } from "../connection/bridge.ts";
import { refreshProject, useAction, useOperation } from "../connection/queries.ts";
import { shortPath } from "../state/window.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { confirm } from "../ui/confirm.tsx";
import { Notice, Spinner } from "../ui/states.tsx";
import { AgentOffer } from "./agent-offer.tsx";
import { IntegrationSwitches } from "./integration-switches.tsx";
import { launchAgent, openSignIn } from "./launch.ts";
import { Limitations } from "./limitations.tsx";
import { useInstall } from "./use-install.ts";

export function AgentRow({ agent, isNew }: { agent: AgentStatus; isNew: boolean }): ReactNode {
  return (
    <li className="stack" aria-label={agent.name}>
      {agent.installed ? <Installed agent={agent} /> : <Missing agent={agent} />}
      {agent.install_error && !agent.installing && <Notice>{agent.install_error}</Notice>}
      <Limitations agent={agent} />
      {agent.installed && <AgentOffer agent={agent} isNew={isNew} />}
      <IntegrationSwitches agent={agent} />
    </li>
  );
}

function Installed({ agent }: { agent: AgentStatus }): ReactNode {
  const { id, name, path, source } = agent;
  const isDefault = useOperation("project", {}).data?.defaults.agent === id;
  const launch = useAction(() => launchAgent(id, agent.name));
  const signIn = useAction(() => openSignIn({ agent: id }));
  return (
    <div className="row wrap">
      <div className="subject">
        <h3 className="row">
          {name}
          {isDefault && <span className="badge">Default</span>}
        </h3>
        <small className="dim verbatim">
          {source === "vibe" ? "Installed by Vibe" : "Your own"}, at <code>{shortPath(path ?? "")}</code>
        </small>
      </div>
      <div className="row">
        {agent.has_sign_in && (
          <Button busy={signIn.pending} onClick={() => signIn.run()}>
            Sign in
          </Button>
        )}
        {agent.has_terminal && (
          <Button icon={SquareTerminal} busy={launch.pending} onClick={() => launch.run()}>
            Launch in terminal
          </Button>
        )}
        <Remove agent={agent} />
      </div>
    </div>
  );
}

function Missing({ agent }: { agent: AgentStatus }): ReactNode {
  const { start, cancel, progress } = useInstall(agent);
  const source = agent.package ? (
    <code>
      {agent.package.name}@{agent.package.version}
    </code>
  ) : (
    <>
      Install it yourself. Vibe looks for <code>{agent.command}</code> on your PATH.
    </>
  );
  return (
    <div className="row wrap">
      <div className="subject">
        <h3>{agent.name}</h3>
        {progress ? (
          <output className="row accent">
            <Spinner />
            <small className="clip">{progress}</small>
          </output>
        ) : (
          <small className="dim verbatim">{source}</small>
        )}
      </div>
      {progress && (
        <Button busy={cancel.pending} onClick={() => cancel.run()}>
          Cancel
        </Button>
      )}
      {!progress && agent.package && (
        <Button icon={Download} onClick={() => start.run()}>
          Install
        </Button>
      )}
      <Remove agent={agent} />
    </div>
  );
}

function Remove({ agent: { id, name, added } }: { agent: AgentStatus }): ReactNode {
  const question = {
    title: `Remove ${name}?`,
    detail: "Its entry is taken out of your agents.json. Its program and its runs stay.",
    action: "Remove",
  };
  const remove = useAction(
    async () => (await confirm(question)) && seam.call("removeAgent", { agent: id }).then(refreshProject),
  );
  return (
    added && <IconButton icon={Trash2} label={`Remove ${name}`} busy={remove.pending} onClick={() => remove.run()} />
  );
}
