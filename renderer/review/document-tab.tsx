import { Eye, Pencil, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import type { Document, Run } from "../../engine/contract/run.ts";
import type { DocumentKind } from "../../engine/contract/values.ts";
import { Markdown } from "../code/markdown.tsx";
import { useWholeText } from "../connection/attachments.ts";
import { PlanView } from "../subtasks/plan-view.tsx";
import { Button } from "../ui/button.tsx";
import { confirm } from "../ui/confirm.tsx";
import { CopyButton } from "../ui/copy.tsx";
import { Loaded, Notice } from "../ui/states.tsx";
import { useDocumentEdit } from "./document-edit.ts";

interface DocumentProps {
  run: Run;
  kind: DocumentKind;
  document: Document;
}

const STATUS_NAMES: Record<Document["status"], string> = {
  written: "As the agent wrote it",
  approved: "Approved",
  outdated: "The last version. The agent has been asked for a new one.",
};

export function DocumentTab({ run, kind, document }: DocumentProps): ReactNode {
  return (
    <Loaded query={useWholeText(run.id, document.text, document.text_file)} what="the document">
      {(whole) => <DocumentView run={run} kind={kind} document={document} whole={whole} />}
    </Loaded>
  );
}

function DocumentView({ run, kind, document, whole }: DocumentProps & { whole: string }): ReactNode {
  const edit = useDocumentEdit(run, kind);
  const isAtGate = run.approvals.some((approval) => approval.kind === kind);
  const mine = isAtGate ? edit.text : undefined;
  const earlier = isAtGate ? edit.earlier : undefined;
  const canEdit = isAtGate && earlier === undefined;
  const isEditing = canEdit && edit.isEditing;
  const text = mine ?? whole;
  const isList = run.settings.workflow === "split";
  const setText = (next: string): void => edit.setText(next === whole ? undefined : next);

  async function dropEdits(): Promise<void> {
    const detail = `The ${kind} stays as the agent wrote it.`;
    if (await confirm({ title: "Drop your edits?", detail, action: "Drop my edits" })) edit.setText(undefined);
  }

  return (
    <>
      <div className="toolbar document-bar row">
        <small className="grow dim clip">{mine === undefined ? STATUS_NAMES[document.status] : "Edited by you"}</small>
        {(mine ?? earlier) !== undefined && (
          <Button look="quiet" icon={Undo2} onClick={() => void dropEdits()}>
            Drop my edits
          </Button>
        )}
        {canEdit && (
          <Button look="quiet" icon={isEditing ? Eye : Pencil} onClick={() => edit.setEditing(!isEditing)}>
            {isEditing ? "Preview" : "Edit"}
          </Button>
        )}
        <CopyButton what={`the ${kind}`} text={text} />
      </div>
      {isEditing && !isList ? (
        <textarea
          ref={focusUnlessOnTabs}
          className="document document-editor mono"
          aria-label={`The ${kind}, in Markdown`}
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
      ) : (
        <article className="document stack" tabIndex={0}>
          {earlier !== undefined && (
            <Notice
              action={
                <Button look="quiet" onClick={() => edit.setText(earlier)}>
                  Use my version
                </Button>
              }
            >
              The agent wrote this {kind} anew after you edited it.
            </Notice>
          )}
          {isList ? (
            <PlanView
              runner={run.settings.runner}
              text={text}
              isEdited={mine !== undefined}
              onText={isEditing ? setText : undefined}
            />
          ) : (
            <Markdown text={text} />
          )}
        </article>
      )}
    </>
  );
}

/** Arrow keys that pass over this tab must be able to go on to the next. */
function focusUnlessOnTabs(editor: HTMLElement | null): void {
  if (document.activeElement?.role !== "tab") editor?.focus();
}
