import { Bot, ChevronDown, Download, KeyRound, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { DIRECT } from "../../engine/contract/agents.ts";
import type { Run } from "../../engine/contract/run.ts";
import { agentsOn } from "../../engine/contract/runners.ts";
import { seam } from "../connection/bridge.ts";
import { useAction, useOperation } from "../connection/queries.ts";
import { navigate } from "../state/route.ts";
import { ActionMenu, type MenuAction } from "../ui/action-menu.tsx";
import { Button } from "../ui/button.tsx";

/** Resumes a stopped run with another agent, or with the same one under another profile. */
export function SwitchMenu({ run, label = "Switch agent or profile" }: { run: Run; label?: string }): ReactNode {
  const agents = agentsOn(run.settings, useOperation("project", {}).data?.agents ?? []);
  const profiles = useOperation("profiles", {}).data ?? [];
  const resume = useAction(
    (choice: { agent: string } | { profile: string }) => seam.call("resume", { run: run.id, ...choice }),
    `${run.uuid}/resume`,
  );

  const otherAgents = agents
    .filter(({ id, installed, scripted }) => id !== run.agent && installed && !scripted)
    .map(({ id, name }) => ({ id: `agent:${id}`, label: name, icon: Bot, run: () => resume.run({ agent: id }) }));
  const otherProfiles = [
    DIRECT,
    ...profiles.filter(({ agent = run.agent }) => agent === run.agent).map(({ name }) => name),
  ]
    .filter((profile) => profile !== (run.settings.profile ?? DIRECT))
    .map((profile) => ({
      id: `profile:${profile}`,
      label: profile === DIRECT ? "The agent's own login" : `Profile ${profile}`,
      icon: KeyRound,
      run: () => resume.run({ profile }),
    }));
  const actions: MenuAction[] = [...otherAgents, ...otherProfiles];
  if (otherAgents.length === 0) {
    const showAgents = (): void => navigate({ screen: "agents" });
    actions.push({ id: "install_agent", label: "Install another agent…", icon: Download, run: showAgents });
  }
  if (otherProfiles.length === 0) {
    actions.push({ id: "add_profile", label: "Add a profile…", icon: Plus, run: showProfiles });
  }
  const trigger = (
    <Button busy={resume.pending}>
      {label}
      <ChevronDown />
    </Button>
  );
  return <ActionMenu trigger={trigger} actions={actions} />;
}

export function showProfiles(): void {
  navigate({ screen: "settings" }, "profiles");
}
