import { ArrowUp, Hammer, MessageSquare, Square } from "lucide-react";
import { useRef, type KeyboardEvent, type ReactNode } from "react";
import { isQuestion, isWorking, type Run } from "../../engine/contract/run.ts";
import { count } from "../../engine/contract/wording.ts";
import { seam } from "../connection/bridge.ts";
import { useAction } from "../connection/queries.ts";
import { useComments } from "../review/comments.ts";
import { forgetSent, useSaved } from "../state/saved.ts";
import { unsettle } from "../state/settling.ts";
import { PromptBox } from "../task/prompt-box.tsx";
import { IconButton } from "../ui/button.tsx";
import { isSubmitKey } from "../ui/keys.tsx";
import { ActionButton } from "./action-button.tsx";
import { useActionCommand, useRunAction } from "./actions.ts";
import { NO_IMAGES, useCarryOn } from "./carry-on.tsx";
import { NO_QUOTES, QuoteChips, quotesKeyOf } from "./quote-chips.tsx";
import { withQuotes } from "./quotes.ts";
import { RunControls } from "./run-controls.tsx";

export function FollowUp({ run }: { run: Run }): ReactNode {
  const textKey = `${run.uuid}/follow-up`;
  const imagesKey = `${run.uuid}/follow-up-images`;
  const [text, setText] = useSaved(textKey, "");
  const [images, setImages] = useSaved(imagesKey, NO_IMAGES);
  const [quotes, setQuotes] = useSaved(quotesKeyOf(run), NO_QUOTES);
  const comments = useComments(run);
  const field = useRef<HTMLTextAreaElement>(null);
  const carryOn = useCarryOn(run, textKey);
  useActionCommand(run, "carry_on", carryOn.run);
  const action = useRunAction(run, "follow_up");
  useActionCommand(run, "follow_up", () => field.current?.focus());

  const send = useAction(async (now: boolean) => {
    // An older Vibe that drives the run refuses any message that names comments.
    const { written } = comments;
    await seam.call("send", {
      run: run.id,
      text: withQuotes(text, quotes),
      images: [...images, ...quotes.flatMap(({ image }) => image ?? [])],
      comments: written.length > 0 ? written : undefined,
      now: now || undefined,
    });
    forgetSent(textKey, text);
    forgetSent(imagesKey, images);
    forgetSent(quotesKeyOf(run), quotes);
    comments.forgetSent();
    // The box is empty from now on, so an impatient Ctrl+Enter would answer the approval above.
    unsettle();
  }, textKey);
  const isEmpty = text.trim() === "" && images.length + quotes.length === 0;
  const commentCount = comments.written.length;
  // The box stays while the change lands, since a landing can be called off.
  const canSend = (!isEmpty || commentCount > 0) && action !== undefined;
  const submit = (): void => (canSend ? send.run(false) : undefined);
  useActionCommand(run, "send_now", canSend && (() => send.run(true)));

  function onKeyDown(event: KeyboardEvent): void {
    // With nothing typed, Ctrl+Enter is left to answer the approval above.
    if (!isSubmitKey(event) || isEmpty) return;
    event.preventDefault();
    submit();
  }

  return (
    <PromptBox
      label="Follow-up"
      placeholder={placeholderOf(run)}
      field={field}
      text={text}
      onText={setText}
      images={images}
      onImages={setImages}
      attached={<QuoteChips quotes={quotes} onRemove={(index) => setQuotes((latest) => latest.toSpliced(index, 1))} />}
      files={{ run: run.id }}
      agent={run.agent}
      onEnter={submit}
      onKeyDown={onKeyDown}
    >
      <span className="run-controls row">
        <RunControls run={run} />
      </span>
      <span className="sending row wrap">
        {commentCount > 0 && (
          <small className="with-comments row accent fixed">
            <MessageSquare />
            With your {count(commentCount, "line comment")}
          </small>
        )}
        <ActionButton
          run={run}
          action="stop"
          look="quiet"
          className="icon"
          icon={Square}
          aria-label="Stop the turn"
          title="Stop the turn (Esc)"
          hidden={canSend}
        >
          {() => null}
        </ActionButton>
        <ActionButton run={run} action="send_now" look="quiet" command="send_now" hidden={!canSend} />
        <ActionButton run={run} action="carry_on" icon={Hammer} busy={carryOn.pending} />
        <IconButton
          data-action={action?.id}
          look={canSend ? "primary" : "quiet"}
          icon={ArrowUp}
          label={isQuestion(run) ? "Ask more" : "Send follow-up"}
          disabled={!canSend}
          busy={send.pending}
          onClick={submit}
        />
      </span>
    </PromptBox>
  );
}

function placeholderOf(run: Run): string {
  if (isWorking(run)) return "Queue a follow-up for the next turn…";
  if (isQuestion(run)) return "Ask more, or say what to build…";
  return run.status === "done" ? "Send a follow-up, to add to the same branch…" : "Send a follow-up…";
}
