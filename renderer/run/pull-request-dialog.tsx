import { useState, type ReactNode } from "react";
import type { PullRequestOrder } from "../../engine/contract/events/forge.ts";
import { describeUnpushed, proposedPullRequest, pullRequestForm } from "../../engine/contract/forms.ts";
import type { Run } from "../../engine/contract/run.ts";
import { count, firstLine, revealHidden } from "../../engine/contract/wording.ts";
import { seam } from "../connection/bridge.ts";
import { useOperation } from "../connection/queries.ts";
import { useComments } from "../review/comments.ts";
import { useSaved } from "../state/saved.ts";
import { FormDialog } from "../ui/form-dialog.tsx";
import { Notice } from "../ui/states.tsx";
import { useCommitMessage } from "./actions.ts";

export function PullRequestDialog({ run, onClose }: { run: Run; onClose: () => void }): ReactNode {
  const [message] = useCommitMessage(run);
  const proposed = proposedPullRequest(run, message ?? undefined);
  const [edits, setEdits] = useSaved<Partial<PullRequestOrder>>(`${run.uuid}/pull-request`, {});
  const order = { ...proposed, ...edits };
  const [title, branch, remote] = (["title", "branch", "remote"] as const).map(
    (key) => order[key].trim() || proposed[key] || undefined,
  );
  const preview = useOperation("prPreview", { run: run.id, remote }, { isExact: true });
  const warning = preview.data && describeUnpushed(preview.data);
  // The answer is to the change that the user saw, and not to one that arrives while this is open.
  const [approval] = useState(run.approvals[0]?.id);
  const unsent = useComments(run).written.length;
  async function open(): Promise<void> {
    const commit_message = message?.trim() || undefined;
    await seam.call("pr", { run: run.id, approval, title, branch, remote, draft: order.draft, commit_message });
    // Another try starts from what the run says of this one.
    setEdits(undefined);
  }
  const field = (key: "title" | "branch" | "remote", label: string, placeholder: string): ReactNode => (
    <label className="labelled grow">
      <small className="dim">{label}</small>
      <input
        className={key === "title" ? "input" : "input mono"}
        placeholder={placeholder}
        value={order[key]}
        onChange={({ target }) => setEdits({ ...edits, [key]: target.value })}
      />
    </label>
  );
  return (
    <FormDialog {...pullRequestForm(run)} submit={open} canSubmit={!preview.isPending} onClose={onClose}>
      {field("title", "Title", proposed.title)}
      {field("branch", "Branch", proposed.branch)}
      {field("remote", "Remote", `where ${run.base} is pushed`)}
      <label className="row">
        <input
          type="checkbox"
          checked={order.draft}
          onChange={({ target }) => setEdits({ ...edits, draft: target.checked })}
        />
        Open it as a draft
      </label>
      {message?.trim() && <p className="dim clip">The commit has your message: {firstLine(message)}</p>}
      {preview.error && <Notice>Vibe can't tell which commits would be pushed. {preview.error.message}</Notice>}
      {warning && <Notice>{revealHidden(warning)}</Notice>}
      {unsent > 0 && <Notice>The agent has not seen your {count(unsent, "line comment")}.</Notice>}
    </FormDialog>
  );
}
