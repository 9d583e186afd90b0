import { useId, useState, type ReactNode } from "react";
import type { PullRequestOrder } from "../../engine/contract/events/forge.ts";
import { describeRoute, describeUnpushed, proposedPullRequest, pullRequestForm } from "../../engine/contract/forms.ts";
import { remoteBranchOf } from "../../engine/contract/parts/published.ts";
import type { Run } from "../../engine/contract/run.ts";
import { count, firstLine, revealHidden } from "../../engine/contract/wording.ts";
import { seam } from "../connection/bridge.ts";
import { useOperation } from "../connection/queries.ts";
import { HiddenNotice } from "../forge/hidden-notice.tsx";
import { useComments } from "../review/comments.ts";
import { useSaved } from "../state/saved.ts";
import { FormDialog } from "../ui/form-dialog.tsx";
import { Notice } from "../ui/states.tsx";
import { useCommitMessage } from "./actions.ts";

const LINES = ["title", "branch", "remote", "into"] as const;

export function PullRequestDialog({ run, onClose }: { run: Run; onClose: () => void }): ReactNode {
  const [message] = useCommitMessage(run);
  const commit_message = message?.trim() || undefined;
  const proposed = proposedPullRequest(run, commit_message);
  const [edits, setEdits] = useSaved<Partial<PullRequestOrder>>(`${run.uuid}/pull-request`, {});
  const order = { ...proposed, ...edits };
  const [title, branch, remote, into] = LINES.map((key) => order[key]?.trim() || proposed[key] || undefined);
  const preview = useOperation("prPreview", { run: run.id, remote, into, commit_message }, { isExact: true });
  // The fields stay as they are while another remote is typed.
  const [known, setKnown] = useState(preview.data);
  if (preview.data && preview.data !== known) setKnown(preview.data);
  const warning = preview.data && describeUnpushed(preview.data);
  const body = edits.body ?? known?.body ?? "";
  const follows = order.follow ?? true;
  // The answer is to the change that the user saw, and not to one that arrives while this is open.
  const [approval] = useState(run.approvals[0]?.id);
  const unsent = useComments(run).written.length;
  const bodyId = useId();

  async function open(): Promise<void> {
    const place = { branch, remote, into };
    const choices = { draft: order.draft, follow: known?.forge ? follows : undefined };
    await seam.call("pr", { run: run.id, approval, title, body: edits.body, commit_message, ...place, ...choices });
    // Another try starts from what the run says of this one.
    setEdits(undefined);
  }
  const field = (key: (typeof LINES)[number], label: string, placeholder: string): ReactNode => (
    <label className="labelled">
      <small className="dim">{label}</small>
      <input
        className={key === "title" ? "input" : "input mono"}
        placeholder={placeholder}
        // A branch that was pushed can't move.
        disabled={key !== "title" && remoteBranchOf(run) !== null}
        value={order[key] ?? ""}
        onChange={({ target }) => setEdits({ ...edits, [key]: target.value })}
      />
    </label>
  );
  const choice = (key: "draft" | "follow", label: string, isOn: boolean, about?: string): ReactNode => (
    <label className="row" title={about}>
      <input type="checkbox" checked={isOn} onChange={({ target }) => setEdits({ ...edits, [key]: target.checked })} />
      {label}
    </label>
  );
  if (known?.obstacle) {
    return (
      <FormDialog {...pullRequestForm(run)} submit={open} canSubmit={false} onClose={onClose}>
        <Notice>{known.obstacle}</Notice>
      </FormDialog>
    );
  }
  return (
    <FormDialog {...pullRequestForm(run)} submit={open} canSubmit={!preview.isPending} onClose={onClose}>
      {field("title", "Title", proposed.title)}
      <div className="labelled">
        <small className="row dim">
          <label className="grow" htmlFor={bodyId}>
            Text
          </label>
          {edits.body !== undefined && (
            <button type="button" className="link" onClick={() => setEdits({ ...edits, body: undefined })}>
              Drop my edits
            </button>
          )}
        </small>
        <textarea
          id={bodyId}
          className="input request-text"
          readOnly={!known && preview.isPending}
          value={body}
          onChange={({ target }) => setEdits({ ...edits, body: target.value })}
        />
      </div>
      <HiddenNotice text={`${order.title}\n${body}`} />
      <div className="route">
        {field("branch", "Branch", proposed.branch)}
        {field("remote", "Remote", known?.remote ?? "")}
        {field("into", "Into", known?.forge?.into ?? "")}
      </div>
      <p className="dim verbatim">{known ? revealHidden(describeRoute(known)) : " "}</p>
      <div className="choices row wrap">
        {known?.forge &&
          choice("follow", "Follow it", follows, "The run stays open, and the agent fixes what CI and reviews find.")}
        {choice("draft", "Open it as a draft", order.draft)}
      </div>
      {commit_message && <p className="dim clip">The commit has your message: {firstLine(commit_message)}</p>}
      {preview.error && <Notice>Vibe can't tell which commits would be pushed. {preview.error.message}</Notice>}
      {warning && <Notice>{revealHidden(warning)}</Notice>}
      {unsent > 0 && <Notice>The agent has not seen your {count(unsent, "line comment")}.</Notice>}
    </FormDialog>
  );
}
