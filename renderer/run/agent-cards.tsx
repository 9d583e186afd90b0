// The ways on for a run that stopped over its agent: one that is in a terminal, signed out, or out of quota.
import { Bot, ChevronDown, Download, KeyRound, LogIn, Plus, SquareTerminal, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { DIRECT } from "../../engine/contract/agents.ts";
import type { Run } from "../../engine/contract/run.ts";
import { describeStatus } from "../../engine/contract/status.ts";
import { useSignIn } from "../agents/use-launch.ts";
import { seam } from "../connection/bridge.ts";
import { useAction, useOperation } from "../connection/queries.ts";
import { useCommand } from "../state/commands.ts";
import { navigate } from "../state/route.ts";
import { ActionMenu, type MenuAction } from "../ui/action-menu.tsx";
import { Button } from "../ui/button.tsx";
import { StatusMark } from "../ui/marks.tsx";
import { Card } from "./card.tsx";

export function TerminalCard({ run }: { run: Run }): ReactNode {
  const takeBack = useAction(() => seam.call("resume", { run: run.id }));
  useCommand("resume", `Take run ${run.id} back from the terminal`, takeBack.run);
  return (
    <Card title={describeStatus(run)} tone="asking" icon={<SquareTerminal className="wait" />}>
      <p className="dim">{run.reason}</p>
      <div className="row wrap">
        <Button look="primary" icon={Undo2} busy={takeBack.pending} onClick={() => takeBack.run()}>
          Take back
        </Button>
        <small className="dim">This stops the agent there, and keeps its edits.</small>
      </div>
    </Card>
  );
}

export function SignInCard({ run }: { run: Run }): ReactNode {
  const { settings } = run;
  const id = isWithReviewer(run) ? settings.reviewer : run.agent;
  const profile = isWithReviewer(run) ? settings.reviewer_profile : settings.profile;
  const agent = useOperation("agents", {}).data?.find((other) => other.id === id);
  const signIn = useSignIn({ run: run.id });
  const resume = useAction(() => seam.call("resume", { run: run.id }));
  // A profile's key stands in for the login, so signing in would change nothing.
  const canSignIn = !profile && agent?.has_sign_in === true;
  useCommand("sign_in", `Sign in to ${agent?.name}`, canSignIn && signIn.run);
  useCommand("resume", `Resume run ${run.id}`, resume.run);
  return (
    <Card title={describeStatus(run)} tone="asking" icon={<StatusMark run={run} />}>
      <p className="reason dim verbatim" tabIndex={0}>
        {canSignIn
          ? `Sign in to ${agent.name} in your terminal, and the run resumes. Your prompt is kept.`
          : run.reason}
      </p>
      <div className="row wrap">
        {canSignIn && (
          <Button look="primary" icon={LogIn} busy={signIn.pending} onClick={() => signIn.run()}>
            Sign in
          </Button>
        )}
        {profile && (
          <Button look="primary" icon={KeyRound} onClick={showProfiles}>
            Edit profiles
          </Button>
        )}
        <Button look={canSignIn || profile ? "plain" : "primary"} busy={resume.pending} onClick={() => resume.run()}>
          Resume
        </Button>
        <SwitchMenu run={run} />
      </div>
    </Card>
  );
}

/** Resumes a stopped run with another agent, or with the same one under another profile. */
export function SwitchMenu({ run }: { run: Run }): ReactNode {
  const agents = useOperation("project", {}).data?.agents ?? [];
  const profiles = useOperation("profiles", {}).data ?? [];
  const resume = useAction((choice: { agent: string } | { profile: string }) =>
    seam.call("resume", { run: run.id, ...choice }),
  );
  // A switch changes the builder, and would leave the run with the reviewer that stopped it.
  if (isWithReviewer(run)) return null;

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
      Switch agent or profile
      <ChevronDown />
    </Button>
  );
  return <ActionMenu trigger={trigger} actions={actions} />;
}

function isWithReviewer({ phase, agent, settings }: Run): boolean {
  return phase === "review" && (settings.reviewer ?? agent) !== agent;
}

function showProfiles(): void {
  navigate({ screen: "settings" }, "profiles");
}
