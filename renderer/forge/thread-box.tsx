import { Bot, Reply } from "lucide-react";
import { useState, type ReactNode } from "react";
import { allows } from "../../engine/contract/decide.ts";
import type { ForgeComment } from "../../engine/contract/forge-operations.ts";
import { describeFate } from "../../engine/contract/forge-wording.ts";
import { whyOnlyShown } from "../../engine/contract/later.ts";
import type { Run } from "../../engine/contract/run.ts";
import { revealHidden } from "../../engine/contract/wording.ts";
import { seam } from "../connection/bridge.ts";
import { useAction } from "../connection/queries.ts";
import { useSaved } from "../state/saved.ts";
import { Button } from "../ui/button.tsx";
import { fieldKeys, focusOnMount } from "../ui/keys.tsx";
import { Ago } from "../ui/time.tsx";
import { WebLink } from "../ui/web-link.tsx";
import { HiddenNotice } from "./hidden-notice.tsx";
import { describePlace, type Thread } from "./threads.ts";

const VERDICTS = { approved: "approved", changes_requested: "requested changes" };

interface ThreadProps {
  run: Run;
  thread: Thread;
  /** It is drawn under its line, and so needn't name that. */
  isInPlace?: boolean;
}

/** A comment from the forge with its replies, and what the user can do about it. */
export function ThreadBox({ run, thread: { comment, replies }, isInPlace }: ThreadProps): ReactNode {
  const { comment: number, draft } = comment;
  const [written, setWritten] = useSaved<string | null>(`${run.uuid}/reply/${number}`, null);
  const [isAskedFor, setAskedFor] = useState(false);
  const scope = `${run.uuid}/comment ${number}`;
  const target = { run: run.id, comment: number };
  const text = written ?? draft;
  const send = useAction(() => seam.call("sendComments", { run: run.id, comments: [number] }), scope);
  function close(): void {
    setWritten(undefined);
    setAskedFor(false);
  }
  // The text is always named, so that what is posted is what was on the screen.
  const post = useAction(() => seam.call("reply", { ...target, text: text ?? "" }).then(close), scope);
  const drop = useAction(async () => {
    if (draft !== null) await seam.call("dropReply", target);
    close();
  }, scope);
  function beginReply(): void {
    setWritten("");
    setAskedFor(true);
  }

  const canAct = !whyOnlyShown(run);
  const canPost = Boolean(text?.trim());
  const place = !isInPlace && describePlace(comment);
  return (
    <article className="comment thread stack" aria-label={`Comment ${number}, by ${revealHidden(comment.author)}`}>
      {place && <code className="dim verbatim">{revealHidden(place)}</code>}
      <Words comment={comment} />
      {replies.map((reply) => (
        <div key={reply.comment} className="reply stack">
          <Words comment={reply} />
        </div>
      ))}
      {canAct && text !== null && (
        <div className="reply stack">
          {draft !== null && (
            <small className="row dim">
              <Bot />
              The agent's reply. It is posted under your name, and only if you say so.
            </small>
          )}
          <textarea
            ref={isAskedFor ? focusOnMount : undefined}
            className="input"
            aria-label="Reply"
            placeholder="Your reply is posted on the pull request."
            readOnly={post.pending}
            value={text}
            onChange={(event) => setWritten(event.target.value)}
            onKeyDown={fieldKeys(
              () => canPost && post.run(),
              () => written === "" && close(),
            )}
          />
          <HiddenNotice text={text} />
        </div>
      )}
      {canAct && (
        <div className="thread-actions row wrap">
          {text !== null && (
            <>
              <Button look="primary" disabled={!canPost} busy={post.pending} onClick={() => post.run()}>
                Post
              </Button>
              <Button busy={drop.pending} onClick={() => drop.run()}>
                Drop
              </Button>
            </>
          )}
          {comment.fate === "held" && allows(run, "sendComments") && (
            <Button icon={Bot} busy={send.pending} onClick={() => send.run()}>
              Send to the agent
            </Button>
          )}
          {text === null && allows(run, "sync") && (
            <Button look="quiet" icon={Reply} onClick={beginReply}>
              Reply
            </Button>
          )}
        </div>
      )}
    </article>
  );
}

/** As plain text, since Markdown can hide words from a person that an agent would still read. */
function Words({ comment }: { comment: ForgeComment }): ReactNode {
  const { comment: number, reply_to, author, verdict, url, written_at, text, fate, may_write } = comment;
  return (
    <>
      <div className="byline row wrap">
        <strong className="clip">{revealHidden(author)}</strong>
        <small className="grow dim">
          {verdict && `${VERDICTS[verdict]} · `}
          {/* The timeline and the CLI name it by its number. */}
          {reply_to === undefined && `comment ${number} · `}
          <WebLink href={url}>
            <Ago at={written_at} />
          </WebLink>
        </small>
        <small className={fate === "held" && !may_write ? "wait" : "dim"}>{describeFate(comment)}</small>
      </div>
      {text.trim() !== "" && <p className="verbatim">{revealHidden(text.trim().replaceAll("\r\n", "\n"))}</p>}
    </>
  );
}
