import { useState, type ReactNode } from "react";
import { seam } from "../connection/bridge.ts";
import { useAction } from "../connection/queries.ts";
import { runCommand, useCommand } from "../state/commands.ts";
import { useSaved } from "../state/saved.ts";
import { Button } from "../ui/button.tsx";
import { Card, ReplyForm, type ApprovalProps } from "./card.tsx";

/** The gate of a spec or a plan. The text itself has a tab. */
export function DocumentCard({ run, approval }: ApprovalProps): ReactNode {
  const { kind } = approval;
  const [isReplying, setReplying] = useState(false);
  const [reason, setReason] = useSaved(`${run.uuid}/reason`, "");
  const target = { run: run.id, approval: approval.id };
  const approve = useAction(() => seam.call("approve", target));
  const requestChanges = useAction(async () => {
    await seam.call("reject", { ...target, reason });
    setReason(undefined);
  });
  useCommand("approve", `Approve the ${kind}`, !isReplying && approve.run);
  useCommand("reject", "Request changes", () => setReplying(true));

  return (
    <Card title={isReplying ? "What should change?" : `Go ahead with this ${kind}?`} tone="asking">
      {isReplying ? (
        <ReplyForm
          label="Changes to request"
          placeholder={`The agent writes the ${kind} again.`}
          text={reason}
          onText={setReason}
          canSend={reason.trim() !== ""}
          send={requestChanges}
          onBack={() => setReplying(false)}
        />
      ) : (
        <div className="row wrap">
          <Button look="primary" command="approve" busy={approve.pending} onClick={() => approve.run()}>
            Approve
          </Button>
          <Button onClick={() => setReplying(true)}>Request changes</Button>
          <span className="grow" />
          <Button look="quiet" onClick={() => runCommand(`tab:${kind}`)}>
            Read the {kind}
          </Button>
        </div>
      )}
    </Card>
  );
}
