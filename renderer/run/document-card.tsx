import { useState, type ReactNode } from "react";
import { questionOf } from "../../engine/contract/actions.ts";
import { DocumentKind } from "../../engine/contract/values.ts";
import { revealHidden } from "../../engine/contract/wording.ts";
import { seam } from "../connection/bridge.ts";
import { useAction } from "../connection/queries.ts";
import { useDocumentEdit } from "../review/document-edit.ts";
import { runCommand } from "../state/commands.ts";
import { forgetSent, useSaved } from "../state/saved.ts";
import { problemOfEdit } from "../subtasks/plan-edits.ts";
import { Button } from "../ui/button.tsx";
import { Notice } from "../ui/states.tsx";
import { ActionButton } from "./action-button.tsx";
import { answering, useActionCommand } from "./actions.ts";
import { Card, ReplyForm, type ApprovalProps } from "./card.tsx";

/** The gate of a spec or a plan. The text itself has a tab. */
export function DocumentCard({ run, approval }: ApprovalProps): ReactNode {
  const kind = DocumentKind.parse(approval.kind);
  const edit = useDocumentEdit(run, kind);
  const isEdited = edit.text !== undefined;
  const problem = run.settings.workflow === "split" && edit.text !== undefined ? problemOfEdit(edit.text) : undefined;
  const [isReplying, setReplying] = useState(false);
  const reasonKey = `${run.uuid}/reason`;
  const [reason, setReason] = useSaved(reasonKey, "");
  const target = { run: run.id, approval: approval.id };
  const approve = useAction(
    async () => {
      await seam.call("approve", { ...target, text: edit.text });
      edit.forgetSent();
      edit.setEditing(false);
    },
    answering(run, approval.id),
  );
  const requestChanges = useAction(
    async () => {
      await seam.call("reject", { ...target, reason });
      forgetSent(reasonKey, reason);
      edit.setEditing(false);
    },
    answering(run, approval.id),
  );
  useActionCommand(run, "approve", !isReplying && !problem && approve.run);
  useActionCommand(run, "reject", () => setReplying(true));
  useActionCommand(run, "edit_document", edit.earlier === undefined && (() => show(true)));

  function show(isEditing: boolean): void {
    edit.setEditing(isEditing);
    runCommand(`tab:${kind}`);
  }

  return (
    <Card title={isReplying ? "What should change?" : questionOf(run, approval)} tone="asking">
      {problem && !isReplying && <Notice>{revealHidden(problem)}</Notice>}
      {isReplying ? (
        <ReplyForm
          label="Changes to request"
          placeholder={`The agent writes the ${kind} again.${isEdited ? " It doesn't see your edits." : ""}`}
          text={reason}
          onText={setReason}
          canSend={reason.trim() !== ""}
          send={requestChanges}
          onBack={() => setReplying(false)}
        />
      ) : (
        <div className="row wrap">
          <ActionButton
            run={run}
            action="approve"
            look="primary"
            command="approve"
            disabled={problem !== undefined}
            busy={approve.pending}
          >
            {(label) => (isEdited ? `${label} my version` : label)}
          </ActionButton>
          <ActionButton run={run} action="reject" />
          <div className="lesser row">
            <Button look="quiet" onClick={() => show(false)}>
              Read the {kind}
            </Button>
            {edit.earlier === undefined && <ActionButton run={run} action="edit_document" look="quiet" />}
          </div>
        </div>
      )}
    </Card>
  );
}
