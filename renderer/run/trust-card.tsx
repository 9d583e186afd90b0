import { ShieldAlert } from "lucide-react";
import type { ReactNode } from "react";
import { questionOf } from "../../engine/contract/actions.ts";
import { gateWarnings } from "../../engine/contract/warnings.ts";
import { revealHidden, shortCommit } from "../../engine/contract/wording.ts";
import { seam } from "../connection/bridge.ts";
import { useAction } from "../connection/queries.ts";
import { runCommand } from "../state/commands.ts";
import { Button } from "../ui/button.tsx";
import { ActionButton } from "./action-button.tsx";
import { answering, useActionCommand } from "./actions.ts";
import { Card, ChangeSize, Warnings, type ApprovalProps } from "./card.tsx";

/** Asks before anything runs on a stranger's commits. Changes shows them meanwhile. */
export function TrustCard({ run, approval }: ApprovalProps): ReactNode {
  const target = { run: run.id, approval: approval.id };
  const scope = answering(run, approval.id);
  const allow = useAction(() => seam.call("approve", target), scope);
  const refuse = useAction(() => seam.call("reject", target), scope);
  useActionCommand(run, "approve", allow.run);
  useActionCommand(run, "reject", refuse.run);
  return (
    <Card
      title={questionOf(run, approval)}
      tone="asking"
      icon={<ShieldAlert className="wait" />}
      aside={approval.changes && <ChangeSize changes={approval.changes} />}
    >
      <p className="dim verbatim">
        {revealHidden(approval.title)}, at <code>{shortCommit(approval.commit ?? "")}</code>.
      </p>
      <Warnings label="Before you run it" warnings={gateWarnings(approval)} />
      <div className="row wrap">
        <ActionButton run={run} action="approve" look="primary" command="approve" busy={allow.pending} />
        <ActionButton run={run} action="reject" busy={refuse.pending} />
        <div className="lesser row">
          <Button look="quiet" onClick={() => runCommand("tab:changes")}>
            Read the changes
          </Button>
        </div>
      </div>
    </Card>
  );
}
