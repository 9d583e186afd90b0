import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Approval, Run } from "../../engine/contract/run.ts";
import { count, revealHidden } from "../../engine/contract/wording.ts";
import type { Action } from "../connection/queries.ts";
import { Button } from "../ui/button.tsx";
import { fieldKeys, focusOnMount } from "../ui/keys.tsx";
import { Counts } from "../ui/marks.tsx";
import { IsSettling, Settling } from "../ui/settling.tsx";

export interface ApprovalProps {
  run: Run;
  approval: Approval;
}

interface CardProps {
  title: string;
  tone: "asking" | "failing" | "waiting" | "settled";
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

export function ChangeSize({ changes }: { changes: Run["changes"] }): ReactNode {
  return (
    <small className="row dim fixed">
      {count(changes.files, "file")}
      <Counts {...changes} />
    </small>
  );
}

export function Warnings({ label, warnings }: { label: string; warnings: string[] }): ReactNode {
  if (warnings.length === 0) return null;
  return (
    <ul className="warnings" aria-label={label} tabIndex={0}>
      {warnings.map((text) => (
        <li key={text} className="row">
          <TriangleAlert className="wait" />
          <span className="grow verbatim">{revealHidden(text)}</span>
        </li>
      ))}
    </ul>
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
