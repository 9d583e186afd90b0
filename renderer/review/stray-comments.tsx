import { useState, type ReactNode } from "react";
import type { Diff } from "../../engine/contract/operations.ts";
import type { Run } from "../../engine/contract/run.ts";
import { CommentBox } from "./comment-box.tsx";
import { keyOf, useComments } from "./comments.ts";

/** The user's comments on files that have left the diff. They would still be sent, so they must be seen. */
export function StrayComments({ run, diff }: { run: Run; diff: Diff }): ReactNode {
  const comments = useComments(run);
  const [editing, setEditing] = useState<string>();
  const strays = comments.all.filter((comment) => !diff.files.some(({ path }) => path === comment.path));
  if (strays.length === 0) return null;
  return (
    <section className="stray-comments" aria-label="Comments on other files" tabIndex={0}>
      {strays.map((comment) => (
        <CommentBox
          key={keyOf(comment)}
          comment={comment}
          isAdrift
          isStray
          comments={comments}
          isEditing={editing === keyOf(comment)}
          onEdit={() => setEditing(keyOf(comment))}
          onEdited={() => setEditing(undefined)}
        />
      ))}
    </section>
  );
}
