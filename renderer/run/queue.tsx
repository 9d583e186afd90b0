import { ArrowUp, Clock, Pencil, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import { isSteerable } from "../../engine/contract/parts/session.ts";
import { canResume, type Message, type Run } from "../../engine/contract/run.ts";
import { describeQueue, messageInBrief, queuedMessages } from "../../engine/contract/timeline/timeline.ts";
import { wholeText } from "../../engine/contract/whole-text.ts";
import { readImage, useWholeText } from "../connection/attachments.ts";
import { seam } from "../connection/bridge.ts";
import { useAction } from "../connection/queries.ts";
import { runCommand } from "../state/commands.ts";
import { IconButton } from "../ui/button.tsx";
import { addToFollowUp } from "./unsent-notices.tsx";

/** The messages that the agent hasn't got yet. */
export function Queue({ run }: { run: Run }): ReactNode {
  const waiting = queuedMessages(run);
  if (waiting.length === 0) return null;
  return (
    <ul className="queue" aria-label="Queued messages" tabIndex={0}>
      {waiting.map((message) => (
        <Queued key={message.id} run={run} message={message} />
      ))}
    </ul>
  );
}

function Queued({ run, message }: { run: Run; message: Message }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const { data: whole = message.text } = useWholeText(run.id, message.text, isOpen ? message.text_file : undefined);
  const target = { run: run.id, message: message.id };
  const scope = `${run.uuid}/${message.id}`;
  const hurry = useAction(() => seam.call("hurryMessage", target), scope);
  const withdraw = useAction(() => seam.call("withdrawMessage", target), scope);
  // It leaves the queue first, so the agent can't be given it half edited.
  const edit = useAction(async () => {
    const text = await wholeText(seam, run.id, message.text, message.text_file);
    const images = await Promise.all((message.images ?? []).map((image) => readImage(run.id, image)));
    await seam.call("withdrawMessage", target);
    addToFollowUp({ text, images }, run);
    runCommand("follow_up");
  }, scope);
  const isOnItsWay = message.now && isSteerable(run);
  return (
    <li className="row">
      <Clock className="dim" />
      <button
        type="button"
        className={isOpen ? "grow verbatim" : "grow clip"}
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      >
        {(isOpen && whole.trim()) || messageInBrief(message, 200)}
      </button>
      <small className="dim fixed wide-only">{describeQueue(run, message)}</small>
      {!isOnItsWay && (
        <span className="tools row fixed">
          {(isSteerable(run) || canResume(run)) && (
            <IconButton icon={ArrowUp} label="Send this now" busy={hurry.pending} onClick={() => hurry.run()} />
          )}
          <IconButton icon={Pencil} label="Edit this message" busy={edit.pending} onClick={() => edit.run()} />
          <IconButton icon={X} label="Withdraw this message" busy={withdraw.pending} onClick={() => withdraw.run()} />
        </span>
      )}
    </li>
  );
}
