import { GitCommitHorizontal, MessageSquare, TriangleAlert, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import { questionOf } from "../../engine/contract/actions.ts";
import { deliveryOf } from "../../engine/contract/parts/published.ts";
import { rivalsOf } from "../../engine/contract/race.ts";
import { gateWarnings } from "../../engine/contract/warnings.ts";
import { count, firstLine, revealHidden } from "../../engine/contract/wording.ts";
import { useRunsOf } from "../compare/race.ts";
import { seam } from "../connection/bridge.ts";
import { useAction } from "../connection/queries.ts";
import { CommentPointer } from "../forge/comment-pointer.tsx";
import { useComments } from "../review/comments.ts";
import { Verdict } from "../review/verdict.tsx";
import { runCommand, useCommand } from "../state/commands.ts";
import { forgetSent, useSaved } from "../state/saved.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { fieldKeys, focusOnMount } from "../ui/keys.tsx";
import { ActionButton } from "./action-button.tsx";
import { answering, useActionCommand, useCommitMessage, useMerge } from "./actions.ts";
import { Card, ChangeSize, ReplyForm, Warnings, type ApprovalProps } from "./card.tsx";
import { CheckLine, EvidenceList } from "./evidence.tsx";

export function MergeCard({ run, approval }: ApprovalProps): ReactNode {
  const [isReplying, setReplying] = useState(false);
  const [isEditingMessage, setEditingMessage] = useState(false);
  const reasonKey = `${run.uuid}/reason`;
  const [reason, setReason] = useSaved(reasonKey, "");
  const [message, setMessage] = useCommitMessage(run);
  const comments = useComments(run);
  const { written } = comments;
  const warnings = gateWarnings(approval, rivalsOf(run, useRunsOf(run.task)));
  const target = { run: run.id, approval: approval.id };

  const delivery = deliveryOf(run);
  const merge = useMerge(run, approval.id);
  const requestChanges = useAction(
    async () => {
      await seam.call("reject", { ...target, reason: reason.trim() || undefined, comments: written });
      forgetSent(reasonKey, reason);
      comments.forgetSent();
    },
    answering(run, approval.id),
  );
  useActionCommand(run, "approve", !isReplying && merge.run);
  useActionCommand(run, "merge_here", !isReplying && merge.run);
  // The key for a yes goes to whichever button is the obvious one.
  useCommand("approve", "", delivery === "open" && !isReplying && (() => runCommand("pull_request")));
  useActionCommand(run, "reject", () => setReplying(true));

  const proposed = approval.commit_message ?? "";
  const hasField = isEditingMessage || message !== null;
  function closeField(): void {
    if (message?.trim()) return;
    setMessage(undefined);
    setEditingMessage(false);
  }
  const aside = <ChangeSize changes={approval.changes ?? run.changes} />;
  if (isReplying) {
    return (
      <Card title="What should change?" tone="asking" aside={aside}>
        {written.length > 0 && (
          <ul className="reason" aria-label="Line comments">
            {written.map((comment) => (
              <li key={`${comment.path}:${comment.side}:${comment.line}:${comment.code}`} className="row">
                <MessageSquare className="dim" />
                <code className="dim clip">
                  {comment.path}:{comment.line}
                </code>
                <span className="grow clip">{comment.text}</span>
                <IconButton
                  icon={X}
                  label={`Remove the comment on ${comment.path}:${comment.line}`}
                  onClick={() => comments.remove(comment)}
                />
              </li>
            ))}
          </ul>
        )}
        <ReplyForm
          label="Changes to request"
          placeholder={
            written.length > 0
              ? "Anything to add? (optional)"
              : "Tell the agent. You can also click a line number in the diff to comment on it."
          }
          text={reason}
          onText={setReason}
          canSend={written.length > 0 || reason.trim() !== ""}
          send={requestChanges}
          onBack={() => setReplying(false)}
        />
      </Card>
    );
  }
  return (
    <Card title={questionOf(run, approval)} tone="asking" aside={aside}>
      <ul className="results row wrap dim">
        {run.checks.map((check) => (
          <li key={check.call} className="row">
            <CheckLine check={check} base={run.base} />
          </li>
        ))}
        {run.checks.length === 0 && (
          <li className="row">
            <TriangleAlert className="wait" />
            No checks ran on this change.
          </li>
        )}
        {run.review && (
          <li className="row">
            <Verdict review={run.review} />
          </li>
        )}
      </ul>
      <EvidenceList run={run} />
      <Warnings label={delivery === "merge" ? "Before you merge" : "Before you push"} warnings={warnings} />
      <CommentPointer run={run} />
      {!hasField && approval.commit_message && (
        <p className="row dim" title={approval.commit_message}>
          <GitCommitHorizontal />
          <span className="clip">{revealHidden(firstLine(approval.commit_message, 200))}</span>
        </p>
      )}
      {hasField && (
        <textarea
          ref={isEditingMessage ? focusOnMount : undefined}
          className="input"
          aria-label="Commit message"
          placeholder={approval.commit_message ?? run.title}
          value={message ?? proposed}
          onChange={(event) => setMessage(event.target.value)}
          // An empty field is one that is about to be filled in.
          onKeyDown={fieldKeys(() => (message ?? proposed).trim() && runCommand("approve"), closeField)}
        />
      )}
      <div className="row wrap">
        <ActionButton run={run} action="approve" look="primary" command="approve" busy={merge.pending} />
        {delivery === "open" && <ActionButton run={run} action="pull_request" look="primary" command="approve" />}
        <ActionButton run={run} action="reject">
          {(label) => (
            <>
              {label}
              {written.length > 0 && (
                <span className="badge" aria-hidden>
                  {count(written.length, "comment")}
                </span>
              )}
            </>
          )}
        </ActionButton>
        <div className="lesser row">
          {!hasField && (
            <Button look="quiet" onClick={() => setEditingMessage(true)}>
              Commit message
            </Button>
          )}
          {delivery !== "open" && <ActionButton run={run} action="pull_request" look="quiet" />}
          <ActionButton run={run} action="merge_here" look="quiet" busy={merge.pending} />
        </div>
      </div>
    </Card>
  );
}
