import {
  ArrowRightLeft,
  Bot,
  Brain,
  Check,
  CircleSlash,
  FlaskConical,
  CornerUpLeft,
  FileText,
  GitCommitHorizontal,
  GitMerge,
  Globe,
  MessageSquare,
  Pencil,
  ScanEye,
  Search,
  SquareTerminal,
  Trash2,
  TriangleAlert,
  Wrench,
  X,
  type LucideIcon,
} from "lucide-react";
import type { ReactNode } from "react";
import type { Run } from "../../engine/contract/run.ts";
import { callWords, wordsOf, type CallRow, type NoteRow } from "../../engine/contract/timeline/rows.ts";
import { count, revealHidden } from "../../engine/contract/wording.ts";
import { CodeBox } from "../code/code.tsx";
import { Markdown } from "../code/markdown.tsx";
import { planStartIn } from "../subtasks/plan-edits.ts";
import { PlanReply } from "../subtasks/plan-reply.tsx";
import { Disclosure } from "../ui/disclosure.tsx";
import { Counts, Duration, ResultMark } from "../ui/marks.tsx";
import { Spinner } from "../ui/states.tsx";
import { AllowButton } from "./allow-button.tsx";
import { CallDetails, LiveOutput, WholeText } from "./call-details.tsx";
import { Images, Message } from "./message.tsx";
import type { NestedRow } from "./nesting.ts";
import { ReviewEntry } from "./review-entry.tsx";

const LONG_THOUGHT_CHARS = 20_000;
const NESTING_PX = 18;

const TOOL_ICONS = new Map<string, LucideIcon>(
  Object.entries({
    read: FileText,
    edit: Pencil,
    delete: Trash2,
    move: ArrowRightLeft,
    search: Search,
    execute: SquareTerminal,
    think: Brain,
    fetch: Globe,
  }),
);

const NOTE_ICONS: Record<NoteRow["icon"], ReactNode> = {
  agent: <Bot />,
  terminal: <SquareTerminal />,
  commit: <GitCommitHorizontal />,
  comment: <MessageSquare />,
  merge: <GitMerge />,
  passed: <Check className="ok" />,
  stopped: <CircleSlash />,
  warning: <TriangleAlert className="wait" />,
  failed: <X className="bad" />,
};

interface RowViewProps<Shown = NestedRow> {
  run: Run;
  row: Shown;
  open: boolean;
  onToggle: () => void;
}

export function RowView({ run, row, ...toggle }: RowViewProps): ReactNode {
  const step = (line: ReactNode): ReactNode => (
    <div className="entry">
      <div className="step" style={row.depth ? { marginLeft: row.depth * NESTING_PX } : undefined}>
        {line}
      </div>
    </div>
  );
  switch (row.type) {
    case "text":
      return (
        row.text.trim() && (
          <div className="entry speech">
            {run.settings.workflow === "split" && planStartIn(row.text) >= 0 ? (
              <PlanReply text={row.text} {...toggle} />
            ) : (
              <Markdown text={row.text} />
            )}
          </div>
        )
      );
    case "thought":
      return step(
        <Disclosure icon={<Brain />} summary={wordsOf(row)} {...toggle}>
          {row.text.length > LONG_THOUGHT_CHARS ? (
            <CodeBox label="Thinking" text={row.text} />
          ) : (
            <div className="dim">
              <Markdown text={row.text} />
            </div>
          )}
        </Disclosure>,
      );
    case "reply":
      return step(
        <Disclosure icon={<ScanEye />} summary={wordsOf(row)} {...toggle}>
          <CodeBox label="Reply" text={row.text} />
        </Disclosure>,
      );
    case "image":
      return (
        <div className="entry speech">
          <span className="visually-hidden">{wordsOf(row)}</span>
          <Images run={run.id} images={[row.image]} />
        </div>
      );
    case "review":
      return (
        <div className="entry speech">
          <ReviewEntry run={run.id} review={row} />
        </div>
      );
    case "message":
      return (
        <div className="entry speech">
          <Message run={run.id} message={row} {...toggle} />
        </div>
      );
    case "handover":
      return step(
        <Disclosure icon={<CornerUpLeft />} summary={wordsOf(row)} {...toggle}>
          <WholeText run={run.id} label="Message" text={row.text} file={row.text_file} />
        </Disclosure>,
      );
    case "call":
      return step(<Call run={run} row={row} {...toggle} />);
    case "note":
      if (row.remedy)
        return step(
          <Disclosure
            icon={NOTE_ICONS[row.icon]}
            summary={revealHidden([row.text, row.detail].filter(Boolean).join(". "))}
            aside={<AllowButton remedy={row.remedy} />}
            {...toggle}
          />,
        );
      return step(
        <Disclosure icon={NOTE_ICONS[row.icon]} summary={revealHidden(row.text)} {...toggle}>
          {row.detail && <p className="dim verbatim">{revealHidden(row.detail.replaceAll("\r\n", "\n"))}</p>}
        </Disclosure>,
      );
  }
}

function Call({ run, row, ...toggle }: RowViewProps<CallRow & NestedRow>): ReactNode {
  const isWaiting = run.approvals.some((approval) => approval.call === row.call);
  const [lead, subject, remarks] = callWords(row);
  const summary = (
    <>
      {lead}
      {row.isCommand ? <code>{revealHidden(subject)}</code> : subject}
      {row.calls !== undefined && `, in a subagent · ${count(row.calls, "call")}`}
      {remarks}
      {isWaiting && " · waiting for you"}
    </>
  );
  const aside = row.changes && row.state !== "failed" ? <Counts {...row.changes} /> : <Duration ms={row.durationMs} />;
  return (
    <>
      <Disclosure icon={iconOf(row, isWaiting)} summary={summary} aside={aside} {...toggle}>
        <CallDetails run={run.id} row={row} />
      </Disclosure>
      {row.state === "running" && row.isCommand && !isWaiting && !toggle.open && (
        <LiveOutput run={run.id} call={row.call} />
      )}
      {row.images && (
        <div className="disclosed">
          <Images run={run.id} images={row.images} />
        </div>
      )}
    </>
  );
}

function iconOf({ source, toolKind = "", state }: CallRow, isWaiting: boolean): ReactNode {
  const Icon = TOOL_ICONS.get(toolKind) ?? Wrench;
  if (isWaiting) return <Icon className="wait" />;
  if (state === "running") return <Spinner />;
  if (state === "abandoned") return <CircleSlash />;
  if (state === "expected") return <FlaskConical />;
  if (state === "failed" || source !== "tool") return <ResultMark passed={state === "passed"} />;
  return <Icon />;
}
