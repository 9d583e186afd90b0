import { MessageSquare } from "lucide-react";
import type { ReactNode } from "react";
import type { Diff } from "../../engine/contract/operations.ts";
import { count } from "../../engine/contract/wording.ts";
import { showComments } from "./comment-pointer.tsx";
import { isAbout, type Thread } from "./threads.ts";

/** Points to the comments on files that a diff doesn't have. */
export function ThreadsElsewhere({ threads, diff }: { threads: Thread[]; diff: Diff }): ReactNode {
  const strays = threads.filter((thread) => !diff.files.some((file) => isAbout(thread, file))).length;
  if (strays === 0) return null;
  return (
    <p className="elsewhere row dim">
      <MessageSquare />
      <button type="button" className="link" onClick={showComments}>
        {count(strays, "comment")} on files that are not in this diff
      </button>
    </p>
  );
}
