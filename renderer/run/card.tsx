import type { ReactNode } from "react";
import type { Approval, Run } from "../../engine/contract/run.ts";
import type { Action } from "../connection/queries.ts";
import { Button } from "../ui/button.tsx";
import { fieldKeys, focusOnMount } from "../ui/keys.tsx";
import { IsSettling, Settling } from "../ui/settling.tsx";

export interface ApprovalProps {
  run: Run;
  approval: Approval;
}

interface CardProps {
  title: string;
  tone: "asking" | "failing" | "settled";
  icon?: ReactNode;
  aside?: ReactNode;
  children: ReactNode;
}

export function Card({ title, tone, icon, aside, children }: CardProps): ReactNode {
  return (
    <section className={`card stack ${tone}`} aria-label={title}>
      <div className="row">
        {icon}
        <h2 className="grow clip" title={title}>
          {title}
        </h2>
        {aside}
      </div>
      <Settling>{children}</Settling>
    </section>
  );
}

interface ReplyFormProps {
  label: string;
  placeholder: string;
  text: string;
  onText: (text: string) => void;
  canSend: boolean;
  send: Action<void>;
  onBack: () => void;
}

/** The words that go to the agent with a no. */
export function ReplyForm({ label, placeholder, text, onText, canSend, send, onBack }: ReplyFormProps): ReactNode {
  return (
    // The user asked for this form, and sends their own words with it.
    <IsSettling value={false}>
      <textarea
        ref={focusOnMount}
        className="input"
        aria-label={label}
        placeholder={placeholder}
        value={text}
        onChange={(event) => onText(event.target.value)}
        onKeyDown={fieldKeys(() => canSend && send.run(), onBack)}
      />
      <div className="row wrap">
        <Button look="primary" command="approve" disabled={!canSend} busy={send.pending} onClick={() => send.run()}>
          Send to the agent
        </Button>
        <Button onClick={onBack}>Back</Button>
      </div>
    </IsSettling>
  );
}
