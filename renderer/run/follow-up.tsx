import { ArrowUp, MessageSquare } from "lucide-react";
import { useRef, type KeyboardEvent, type ReactNode } from "react";
import type { NewImage } from "../../engine/contract/operations.ts";
import { isWorking, type Run } from "../../engine/contract/run.ts";
import { count } from "../../engine/contract/wording.ts";
import { seam } from "../connection/bridge.ts";
import { useAction, useAgentName } from "../connection/queries.ts";
import { useComments } from "../review/comments.ts";
import { forgetSent, useSaved } from "../state/saved.ts";
import { unsettle } from "../state/settling.ts";
import { PERMISSION_OPTIONS } from "../task/options.ts";
import { PromptBox } from "../task/prompt-box.tsx";
import { IconButton } from "../ui/button.tsx";
import { isSubmitKey } from "../ui/keys.tsx";
import { useActionCommand, useRunAction } from "./actions.ts";

const NO_IMAGES: NewImage[] = [];

export function FollowUp({ run }: { run: Run }): ReactNode {
  const textKey = `${run.uuid}/follow-up`;
  const imagesKey = `${run.uuid}/follow-up-images`;
  const [text, setText] = useSaved(textKey, "");
  const [images, setImages] = useSaved(imagesKey, NO_IMAGES);
  const comments = useComments(run);
  const field = useRef<HTMLTextAreaElement>(null);
  const agent = useAgentName(run.agent);
  const action = useRunAction(run, "follow_up");
  useActionCommand(run, "follow_up", () => field.current?.focus());

  const send = useAction(async () => {
    // An older Vibe that drives the run refuses any message that names comments.
    const { written } = comments;
    await seam.call("send", { run: run.id, text, images, comments: written.length > 0 ? written : undefined });
    forgetSent(textKey, text);
    forgetSent(imagesKey, images);
    comments.forgetSent();
    // The box is empty from now on, so an impatient Ctrl+Enter would answer the approval above.
    unsettle();
  }, textKey);
  const isEmpty = text.trim() === "" && images.length === 0;
  const commentCount = comments.written.length;
  // The box stays while the change lands, since a landing can be called off.
  const canSend = (!isEmpty || commentCount > 0) && action !== undefined;
  const submit = (): void => (canSend ? send.run() : undefined);

  function onKeyDown(event: KeyboardEvent): void {
    // With nothing typed, Ctrl+Enter is left to answer the approval above.
    if (!isSubmitKey(event) || isEmpty) return;
    event.preventDefault();
    submit();
  }

  const permissions = PERMISSION_OPTIONS.find(({ value }) => value === run.settings.permissions)?.label;
  return (
    <PromptBox
      label="Follow-up"
      placeholder={isWorking(run) ? "Queue a follow-up for the next turn…" : "Send a follow-up…"}
      field={field}
      text={text}
      onText={setText}
      images={images}
      onImages={setImages}
      files={{ run: run.id }}
      onEnter={submit}
      onKeyDown={onKeyDown}
    >
      <small className="grow clip dim">
        {[agent, run.session?.model ?? run.settings.model, permissions].filter(Boolean).join(" · ")}
      </small>
      {commentCount > 0 && (
        <small className="with-comments row accent fixed">
          <MessageSquare />
          With your {count(commentCount, "line comment")}
        </small>
      )}
      <IconButton
        data-action={action?.id}
        look={canSend ? "primary" : "quiet"}
        icon={ArrowUp}
        label="Send follow-up"
        disabled={!canSend}
        busy={send.pending}
        onClick={submit}
      />
    </PromptBox>
  );
}
