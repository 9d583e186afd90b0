import { useState, type ReactNode } from "react";
import { agentAtWork } from "../../engine/contract/agents.ts";
import { revealHidden } from "../../engine/contract/wording.ts";
import { seam } from "../connection/bridge.ts";
import { useAction, useAgentName } from "../connection/queries.ts";
import { forgetSent, useSaved } from "../state/saved.ts";
import { ToolInput } from "../timeline/call-details.tsx";
import { Button } from "../ui/button.tsx";
import { ActionButton } from "./action-button.tsx";
import { answering, useActionCommand } from "./actions.ts";
import { Card, ReplyForm, type ApprovalProps } from "./card.tsx";

export function PermissionCard({ run, approval }: ApprovalProps): ReactNode {
  const agent = useAgentName(agentAtWork(run));
  const [isReplying, setReplying] = useState(false);
  const reasonKey = `${run.uuid}/denial`;
  const [reason, setReason] = useSaved(reasonKey, "");
  const target = { run: run.id, approval: approval.id };
  const allow = useAction(() => seam.call("approve", target), answering(run, approval.id));
  const deny = useAction(
    async () => {
      await seam.call("reject", { ...target, reason: isReplying ? reason : undefined });
      if (isReplying) forgetSent(reasonKey, reason);
    },
    answering(run, approval.id),
  );
  useActionCommand(run, "approve", !isReplying && allow.run);
  useActionCommand(run, "reject", deny.run);

  // A long command scrolls, so the title says how much there is to read.
  const lines = approval.command?.trimEnd().split("\n").length ?? 0;
  const size = approval.command_file ? " that is very long" : lines > 1 ? ` of ${lines} lines` : "";
  const wish = approval.command
    ? `wants to run a command${size}`
    : approval.patch
      ? "wants to edit a file"
      : "asks for permission";
  const others = run.approvals.length - 1;
  return (
    <Card
      title={`${agent} ${wish}`}
      tone="asking"
      aside={others > 0 && <small className="dim fixed">{others} more waiting</small>}
    >
      {!approval.command && <p className="reason dim verbatim">{revealHidden(approval.title)}</p>}
      {approval.explanation && <p className="reason dim verbatim">It says: {revealHidden(approval.explanation)}</p>}
      <ToolInput run={run.id} details={approval} />
      {isReplying ? (
        <ReplyForm
          label="What to do instead"
          placeholder="The request is denied, and the agent is told this."
          text={reason}
          onText={setReason}
          canSend={reason.trim() !== ""}
          send={deny}
          onBack={() => setReplying(false)}
        />
      ) : (
        <>
          <div className="row wrap">
            <ActionButton run={run} action="approve" look="primary" command="approve" busy={allow.pending} />
            <ActionButton
              run={run}
              action="always_allow"
              command="always_allow"
              title="Allow this exact command in this project from now on. You can take it back in Settings."
            />
            <ActionButton run={run} action="reject" busy={deny.pending} />
          </div>
          <div className="other-ways row wrap">
            <ActionButton run={run} action="allow_similar" look="quiet">
              {(label) => `${label}…`}
            </ActionButton>
            <Button look="quiet" onClick={() => setReplying(true)}>
              Suggest another way
            </Button>
          </div>
        </>
      )}
    </Card>
  );
}
