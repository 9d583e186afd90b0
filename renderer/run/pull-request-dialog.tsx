import { useState, type ReactNode } from "react";
import { proposedPullRequest, pullRequestForm } from "../../engine/contract/forms.ts";
import type { Run } from "../../engine/contract/run.ts";
import { count } from "../../engine/contract/wording.ts";
import { seam } from "../connection/bridge.ts";
import { useComments } from "../review/comments.ts";
import { useSaved } from "../state/saved.ts";
import { FormDialog } from "../ui/form-dialog.tsx";
import { Notice } from "../ui/states.tsx";

export function PullRequestDialog({ run, onClose }: { run: Run; onClose: () => void }): ReactNode {
  const proposed = proposedPullRequest(run);
  // Another try keeps a draft a draft.
  const isDraftAlready = proposed.draft;
  const [order, setOrder] = useSaved(`${run.uuid}/pull-request`, proposed);
  // The answer is to the change that the user saw, and not to one that arrives while this is open.
  const [approval] = useState(run.approvals[0]?.id);
  const unsent = useComments(run).written.length;
  function open(): Promise<Run> {
    const [title, branch, remote] = [order.title, order.branch, order.remote].map((text) => text.trim() || undefined);
    return seam.call("pr", { run: run.id, approval, title, branch, remote, draft: order.draft });
  }
  const field = (key: "title" | "branch" | "remote", label: string, placeholder: string): ReactNode => (
    <label className="labelled grow">
      <small className="dim">{label}</small>
      <input
        className={key === "title" ? "input" : "input mono"}
        placeholder={placeholder}
        value={order[key]}
        onChange={({ target }) => setOrder({ ...order, [key]: target.value })}
      />
    </label>
  );
  return (
    <FormDialog {...pullRequestForm(run)} submit={open} onClose={onClose}>
      {field("title", "Title", proposed.title)}
      {field("branch", "Branch", proposed.branch)}
      {field("remote", "Remote", `where ${run.base} is pushed`)}
      <label className="row">
        <input
          type="checkbox"
          checked={order.draft || isDraftAlready}
          disabled={isDraftAlready}
          onChange={({ target }) => setOrder({ ...order, draft: target.checked })}
        />
        Open it as a draft
      </label>
      {unsent > 0 && <Notice>The agent has not seen your {count(unsent, "line comment")}, which this drops.</Notice>}
    </FormDialog>
  );
}
