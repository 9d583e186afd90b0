// The pauses whose way on is not a plain "Resume".
import { GitPullRequest, MessageSquare, RotateCw } from "lucide-react";
import type { ComponentProps, ComponentType, ReactNode } from "react";
import { LIMITS } from "../../engine/contract/limits.ts";
import type { Run } from "../../engine/contract/run.ts";
import { describeStatus } from "../../engine/contract/status.ts";
import { BudgetCard } from "../budget/run-budget.tsx";
import { seam } from "../connection/bridge.ts";
import { useAction } from "../connection/queries.ts";
import { runCommand, useCommand } from "../state/commands.ts";
import { Button } from "../ui/button.tsx";
import { StatusMark } from "../ui/marks.tsx";
import { SignInCard, TerminalCard } from "./agent-cards.tsx";
import { Card } from "./card.tsx";

interface PauseProps {
  run: Run;
}

export const PAUSE_CARDS: Partial<Record<NonNullable<Run["reason_code"]>, ComponentType<PauseProps>>> = {
  budget: BudgetCard,
  in_terminal: TerminalCard,
  sign_in: SignInCard,
  review_failed: ReviewFailed,
  review_unreadable: ReviewUnreadable,
  conflict: Conflict,
  rewound: Rewound,
  pull_request_failed: PullRequestFailed,
};

function ReviewFailed({ run }: PauseProps): ReactNode {
  const reason = `The agent has had ${LIMITS.reviewRounds} rounds to fix the findings. The last ones are on the diff. Judge the change yourself, or tell the agent what to do.`;
  return (
    <PauseCard run={run} reason={reason}>
      <Resume run={run} look="primary">
        Go to the merge gate
      </Resume>
    </PauseCard>
  );
}

function ReviewUnreadable({ run }: PauseProps): ReactNode {
  return (
    <PauseCard run={run}>
      <Resume run={run} look="primary" icon={RotateCw}>
        Review again
      </Resume>
    </PauseCard>
  );
}

function Conflict({ run }: PauseProps): ReactNode {
  return (
    <PauseCard run={run}>
      <Button look="primary" icon={MessageSquare} onClick={() => runCommand("follow_up")}>
        Tell the agent what to do
      </Button>
      <Resume run={run}>Go to the merge gate</Resume>
    </PauseCard>
  );
}

function Rewound({ run }: PauseProps): ReactNode {
  return (
    <PauseCard run={run}>
      <Button look="primary" icon={MessageSquare} onClick={() => runCommand("follow_up")}>
        Tell the agent what to do
      </Button>
      <Resume run={run}>Resume</Resume>
    </PauseCard>
  );
}

function PullRequestFailed({ run }: PauseProps): ReactNode {
  return (
    <PauseCard run={run}>
      <Button look="primary" icon={GitPullRequest} onClick={() => runCommand("pull_request")}>
        Try again
      </Button>
      <Resume run={run}>Back to the merge gate</Resume>
    </PauseCard>
  );
}

function PauseCard({ run, reason, children }: PauseProps & { reason?: string; children: ReactNode }): ReactNode {
  return (
    <Card title={describeStatus(run)} tone="asking" icon={<StatusMark run={run} />}>
      <p className="reason dim verbatim" tabIndex={0}>
        {reason ?? run.reason}
      </p>
      <div className="row wrap">
        {children}
        <span className="grow" />
        <Button look="quiet" onClick={() => runCommand("discard")}>
          Discard
        </Button>
      </div>
    </Card>
  );
}

function Resume({ run: { id }, ...button }: PauseProps & ComponentProps<typeof Button>): ReactNode {
  const resume = useAction(() => seam.call("resume", { run: id }));
  useCommand("resume", `Resume run ${id}`, resume.run);
  return <Button {...button} busy={resume.pending} onClick={() => resume.run()} />;
}
