import { MessageSquare } from "lucide-react";
import type { ReactNode } from "react";
import { commentsThatAre, draftsOf } from "../../engine/contract/parts/discussion.ts";
import type { Run } from "../../engine/contract/run.ts";
import { count } from "../../engine/contract/wording.ts";
import { runCommand } from "../state/commands.ts";

export function showComments(): void {
  runCommand("tab:pull request");
}

/** Points to what waits for a person among the comments. */
export function CommentPointer({ run }: { run: Run }): ReactNode {
  const drafts = draftsOf(run).length;
  const held = commentsThatAre(run, "held").length;
  const things = [
    ...(drafts > 0 ? [`${drafts} drafted ${drafts === 1 ? "reply" : "replies"}`] : []),
    ...(held > 0 ? [`${count(held, "comment")} that the agent hasn't seen`] : []),
  ];
  if (things.length === 0) return null;
  return (
    <p className="row">
      <MessageSquare className="dim" />
      <button type="button" className="link" onClick={showComments}>
        {things.join(", and ")}
      </button>
    </p>
  );
}
