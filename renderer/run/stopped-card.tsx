import { KeyRound, SquareTerminal } from "lucide-react";
import type { ReactNode } from "react";
import { canSwitchHelp, profileAtWork } from "../../engine/contract/actions.ts";
import { agentAtWork } from "../../engine/contract/agents.ts";
import { LIMITS } from "../../engine/contract/limits.ts";
import type { Run } from "../../engine/contract/run.ts";
import { runnerOf } from "../../engine/contract/runners.ts";
import { describeStatus } from "../../engine/contract/status.ts";
import { useAgentName } from "../connection/queries.ts";
import { showRunnerTest } from "../runners/runner-tests.ts";
import { Button } from "../ui/button.tsx";
import { StatusMark } from "../ui/marks.tsx";
import { ActionButton } from "./action-button.tsx";
import { useRunActions, WAYS } from "./actions.ts";
import { Card } from "./card.tsx";
import { showProfiles, SwitchMenu } from "./switch-menu.tsx";

/** Why a run stopped, and the ways on. */
export function StoppedCard({ run }: { run: Run }): ReactNode {
  const { status, reason_code: code } = run;
  const agent = useAgentName(agentAtWork(run));
  const ways = useRunActions(run).filter(({ isWayOn }) => isWayOn);
  const ids = ways.map(({ id }) => id);
  const needsKey = code === "sign_in" && profileAtWork(run) !== undefined;
  const obvious = needsKey ? undefined : ids[0];
  const tone = status === "paused" ? "asking" : status === "cancelled" ? "settled" : "failing";
  const icon = code === "in_terminal" ? <SquareTerminal className="wait" /> : <StatusMark run={run} />;
  return (
    <Card title={describeStatus(run)} tone={tone} icon={icon}>
      <p className="reason dim verbatim" tabIndex={0}>
        {obvious === "sign_in"
          ? `Sign in to ${agent} in your terminal, and the run resumes. Your prompt is kept.`
          : reasonOf(run)}
      </p>
      <div className="row wrap">
        {needsKey && (
          <Button look="primary" icon={KeyRound} onClick={showProfiles}>
            Edit profiles
          </Button>
        )}
        {ids
          // The box for a follow-up is just below.
          .filter((id) => id !== "discard" && (id !== "follow_up" || id === obvious))
          .map((id) => (
            <ActionButton
              key={id}
              run={run}
              action={id}
              {...(id === obvious && { look: "primary", icon: WAYS[id].icon })}
            />
          ))}
        {run.remedy?.action === "runners" && (
          <Button onClick={() => void showRunnerTest(runnerOf(run.settings))}>Test the runner</Button>
        )}
        {code === "in_terminal" && <small className="dim">This stops the agent there, and keeps its edits.</small>}
        {canSwitchHelp(run) && <SwitchMenu run={run} />}
        {ids.includes("discard") && (
          <div className="lesser row">
            <ActionButton run={run} action="discard" look="quiet" />
          </div>
        )}
      </div>
    </Card>
  );
}

function reasonOf({ reason, reason_code }: Run): string {
  // The engine's reason lists the findings, which the window has on the diff.
  if (reason_code === "review_failed") {
    return `The agent has had ${LIMITS.reviewRounds} rounds to fix the findings. The last ones are on the diff. Judge the change yourself, or tell the agent what to do.`;
  }
  return reason ?? "The work so far is kept, and the agent can carry on from it.";
}
