import { Pencil, Trash2 } from "lucide-react";
import { useEffect, useEffectEvent, useState, type ReactNode } from "react";
import type { LineComment } from "../../engine/contract/operations.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { fieldKeys, focusOnMount } from "../ui/keys.tsx";
import type { Comments } from "./comments.ts";

interface CommentBoxProps {
  comment: LineComment;
  /** Its line is not in the diff on screen. */
  isAdrift: boolean;
  /** Nor is its file. */
  isStray?: boolean;
  comments: Comments;
  isEditing: boolean;
  onEdit: () => void;
  onEdited: () => void;
}

/** A line comment. It is saved as it is typed. */
export function CommentBox({
  comment,
  isAdrift,
  isStray,
  comments,
  isEditing,
  onEdit,
  onEdited,
}: CommentBoxProps): ReactNode {
  const [box, setBox] = useState<HTMLElement | null>(null);
  const isBlank = comment.text.trim() === "";

  // Scrolling away ends the edit, or the field would take the focus when it came back.
  const onGone = useEffectEvent(onEdited);
  useEffect(() => () => onGone(), []);

  function finish(): void {
    // The field is about to go, and the keyboard should stay on the line above it.
    box?.parentElement?.previousElementSibling?.querySelector("button")?.focus();
    if (isBlank) comments.remove(comment);
    onEdited();
  }

  return (
    <div ref={setBox} className="comment stack">
      <div className="row">
        <small className="grow clip dim">
          {isAdrift ? (
            <>
              {isStray
                ? `On ${comment.path}:${comment.line}, which is not in this diff`
                : `On an earlier line ${comment.line}`}
              : <code>{comment.code}</code>
            </>
          ) : (
            "Your comment, sent with a follow-up or a request for changes"
          )}
        </small>
        {!isEditing && <IconButton icon={Pencil} label="Edit comment" onClick={onEdit} />}
        <IconButton icon={Trash2} label="Delete comment" onClick={() => comments.remove(comment)} />
      </div>
      {isEditing ? (
        <>
          <textarea
            ref={focusOnMount}
            className="input"
            aria-label="Comment"
            placeholder="What should change here?"
            value={comment.text}
            onChange={(event) => comments.put({ ...comment, text: event.target.value })}
            onKeyDown={fieldKeys(finish, finish)}
          />
          <Button command="approve" onClick={finish}>
            Done
          </Button>
        </>
      ) : (
        <p className="verbatim">{isBlank ? <span className="dim">Nothing written yet.</span> : comment.text}</p>
      )}
    </div>
  );
}
