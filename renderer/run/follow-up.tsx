import { ArrowUp } from "lucide-react";
import { useRef, type KeyboardEvent, type ReactNode } from "react";
import type { NewImage } from "../../engine/contract/operations.ts";
import { isWorking, type Run } from "../../engine/contract/run.ts";
import { seam } from "../connection/bridge.ts";
import { useAction, useAgentName } from "../connection/queries.ts";
import { readSaved, useSaved } from "../state/saved.ts";
import { PERMISSION_OPTIONS } from "../task/options.ts";
import { PromptBox } from "../task/prompt-box.tsx";
import { IconButton } from "../ui/button.tsx";
import { useActionCommand, useRunAction } from "./actions.ts";

export function FollowUp({ run }: { run: Run }): ReactNode {
  const textKey = `${run.uuid}/follow-up`;
  const [text, setText] = useSaved(textKey, "");
  const [images, setImages] = useSaved<NewImage[]>(`${run.uuid}/follow-up-images`, []);
  const field = useRef<HTMLTextAreaElement>(null);
  const agent = useAgentName(run.agent);
  const action = useRunAction(run, "follow_up");
  useActionCommand(run, "follow_up", () => field.current?.focus());

  const send = useAction(async () => {
    await seam.call("send", { run: run.id, text, images });
    // The user may have typed on meanwhile.
    const typed = readSaved(textKey) as string;
    setText(typed.startsWith(text) ? typed.slice(text.length) : typed);
    setImages(undefined);
  });
  const isEmpty = text.trim() === "";
  // The box stays while the change lands, since a landing can be called off.
  const canSend = !isEmpty && action !== undefined;

  function onKeyDown(event: KeyboardEvent): void {
    const hasModifier = event.ctrlKey || event.metaKey;
    // With nothing typed, Ctrl+Enter is left to answer the approval above.
    if (event.key !== "Enter" || (hasModifier ? isEmpty : event.shiftKey)) return;
    event.preventDefault();
    if (canSend) send.run();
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
      onKeyDown={onKeyDown}
    >
      <small className="grow clip dim">
        {[agent, run.session?.model ?? run.settings.model, permissions].filter(Boolean).join(" · ")}
      </small>
      <IconButton
        data-action={action?.id}
        look={canSend ? "primary" : "quiet"}
        icon={ArrowUp}
        label="Send follow-up"
        disabled={!canSend}
        busy={send.pending}
        onClick={() => send.run()}
      />
    </PromptBox>
  );
}
