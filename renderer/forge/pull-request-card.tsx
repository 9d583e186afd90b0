import { MessageSquare } from "lucide-react";
import type { ReactNode } from "react";
import { canSwitchHelp } from "../../engine/contract/actions.ts";
import { factsOf } from "../../engine/contract/forge-wording.ts";
import { groupOf } from "../../engine/contract/groups.ts";
import { draftsOf } from "../../engine/contract/parts/discussion.ts";
import { waitsOnForge, type Run } from "../../engine/contract/run.ts";
import { describeStatus } from "../../engine/contract/status.ts";
import type { PauseCode } from "../../engine/contract/values.ts";
import { revealHidden } from "../../engine/contract/wording.ts";
import { ActionButton } from "../run/action-button.tsx";
import { useRunActions, WAYS } from "../run/actions.ts";
import { Card } from "../run/card.tsx";
import { SwitchMenu } from "../run/switch-menu.tsx";
import { Button } from "../ui/button.tsx";
import { StatusMark } from "../ui/marks.tsx";
import { CommentPointer, showComments } from "./comment-pointer.tsx";
import { Asking, Facts, PullRequestLink, TroubleLine } from "./facts.tsx";

const PAUSES = new Set<string | null>(["pull_request", "ci_failed", "pull_request_closed"] satisfies PauseCode[]);

export function standsAtPullRequest({ status, reason_code }: Run): boolean {
  return status === "paused" && PAUSES.has(reason_code);
}

/** Whether the run waits for something that no button brings sooner. */
function isBestLeft(run: Run): boolean {
  if (!waitsOnForge(run)) return false;
  const trouble = run.pull_request?.trouble;
  if (trouble) return trouble.kind === "limited";
  const facts = factsOf(run);
  const isMergeable = facts.some(({ subject, tone }) => subject === "Merge" && tone === "good");
  return !isMergeable || facts.some(({ tone }) => tone === "bad" || tone === "pending");
}

/** Where a run's pull request stands, while the run has nothing else to do. */
export function PullRequestCard({ run }: { run: Run }): ReactNode {
  const ids = useRunActions(run).flatMap(({ id, isWayOn }) => (isWayOn ? id : []));
  const isTroubled = Boolean(run.pull_request?.trouble);
  const drafts = waitsOnForge(run) && !isTroubled ? draftsOf(run).length : 0;
  // With drafts, the card's title is about those.
  const obvious = drafts > 0 || isBestLeft(run) ? undefined : ids[0];
  return (
    <Card
      title={describeStatus(run)}
      tone={groupOf(run) === "Waiting" ? "waiting" : "asking"}
      icon={<StatusMark run={run} />}
    >
      <TroubleLine run={run} />
      {!waitsOnForge(run) && run.reason && (
        <p className="reason dim verbatim" tabIndex={0}>
          {revealHidden(run.reason)}
        </p>
      )}
      <PullRequestLink run={run} />
      <Facts run={run} />
      <CommentPointer run={run} />
      <div className="row wrap">
        {drafts > 0 && (
          <Button look="primary" icon={MessageSquare} onClick={showComments}>
            {drafts === 1 ? "Read the reply" : "Read the replies"}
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
        {canSwitchHelp(run) && <SwitchMenu run={run} />}
      </div>
      <div className="request-footer row">
        <Asking run={run} />
        <ActionButton run={run} action={ids.includes("discard") ? "discard" : "unfollow"} look="quiet" />
      </div>
    </Card>
  );
}
