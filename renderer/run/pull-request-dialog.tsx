import { useState, type ReactNode } from "react";
import type { Run } from "../../engine/contract/run.ts";
import { pullRequestOrderOf } from "../../engine/contract/stages/pull-request.ts";
import { count } from "../../engine/contract/wording.ts";
import { seam } from "../connection/bridge.ts";
import { useComments } from "../review/comments.ts";
import { useSaved } from "../state/saved.ts";
import { FormDialog } from "../ui/form-dialog.tsx";
import { Notice } from "../ui/states.tsx";

export function PullRequestDialog({ run, onClose }: { run: Run; onClose: () => void }): ReactNode {
  const earlier = pullRequestOrderOf(run);
  // Another try keeps a draft a draft.
  const isDraftAlready = earlier?.draft === true;
  const blank = { title: run.title, branch: run.branch ?? "", remote: "", draft: false };
  const [order, setOrder] = useSaved(`${run.uuid}/pull-request`, earlier ?? blank);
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
    <FormDialog
      title="Open a pull request"
      detail={`Vibe pushes the change as one commit and opens it with gh, with the task, the plan and the checks as its text. Nothing is merged into ${run.base}.`}
      action="Push and open"
      submit={open}
      onClose={onClose}
    >
      {field("title", "Title", blank.title)}
      {field("branch", "Branch", blank.branch)}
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
