import {
  ArrowRightLeft,
  Bot,
  Brain,
  Check,
  CircleSlash,
  CornerUpLeft,
  FileText,
  GitCommitHorizontal,
  GitMerge,
  Globe,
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
import type { MessageKind } from "../../engine/contract/values.ts";
import { CodeBox } from "../code/code.tsx";
import { Markdown } from "../code/markdown.tsx";
import { Disclosure } from "../ui/disclosure.tsx";
import { Counts, Duration, ResultMark } from "../ui/marks.tsx";
import { Spinner } from "../ui/states.tsx";
import { CallDetails, WholeText } from "./call-details.tsx";
import { Message } from "./message.tsx";
import type { Note } from "./notes.ts";
import { ReviewEntry } from "./review-entry.tsx";
import type { CallRow, Row } from "./rows.ts";

const LONG_THOUGHT_CHARS = 20_000;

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

const NOTE_ICONS: Record<Note["icon"], ReactNode> = {
  agent: <Bot />,
  terminal: <SquareTerminal />,
  commit: <GitCommitHorizontal />,
  merge: <GitMerge />,
  passed: <Check className="ok" />,
  stopped: <CircleSlash />,
  warning: <TriangleAlert className="wait" />,
  failed: <X className="bad" />,
};

const HANDOVERS: Partial<Record<MessageKind, string>> = {
  check_failure: "The failure went back to the agent",
  conflict: "The conflicts went to the agent",
  build: "The agent was told to build",
  findings: "The findings went to the agent",
};

interface RowViewProps<Shown = Row> {
  run: Run;
  row: Shown;
  open: boolean;
  onToggle: () => void;
}

export function RowView({ run, row, ...toggle }: RowViewProps): ReactNode {
  const step = (line: ReactNode): ReactNode => (
    <div className="entry">
      <div className="step">{line}</div>
    </div>
  );
  switch (row.type) {
    case "text":
      return (
        row.text.trim() && (
          <div className="entry speech">
            <Markdown text={row.text} />
          </div>
        )
      );
    case "thought":
      return step(
        <Disclosure icon={<Brain />} summary="Thinking" {...toggle}>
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
        <Disclosure icon={<ScanEye />} summary="The reviewer's reply" {...toggle}>
          <CodeBox label="Reply" text={row.text} />
        </Disclosure>,
      );
    case "review_finished":
      return (
        <div className="entry speech">
          <ReviewEntry run={run.id} review={row} />
        </div>
      );
    case "message":
      if (!HANDOVERS[row.kind])
        return (
          <div className="entry speech">
            <Message run={run.id} message={row} {...toggle} />
          </div>
        );
      return step(
        <Disclosure icon={<CornerUpLeft />} summary={HANDOVERS[row.kind]} {...toggle}>
          <WholeText run={run.id} label="Message" text={row.text} file={row.text_file} />
        </Disclosure>,
      );
    case "call":
      return step(<Call run={run} row={row} {...toggle} />);
    case "note":
      return step(
        <Disclosure icon={NOTE_ICONS[row.icon]} summary={row.text} {...toggle}>
          {row.detail && <p className="dim verbatim">{row.detail}</p>}
        </Disclosure>,
      );
  }
}

function Call({ run, row, ...toggle }: RowViewProps<CallRow>): ReactNode {
  const isWaiting = run.approvals.some((approval) => approval.call === row.call);
  const verb = { check: "Check", setup: "Setup" }[row.kind];
  const ending = {
    running: isWaiting && "waiting for you",
    passed: verb && "passed",
    failed: "failed",
    abandoned: "never finished",
  }[row.state];
  const isDenied = row.decision?.startsWith("denied");
  const remarks = [row.decision, !isDenied && ending].filter(Boolean).map((remark) => ` · ${remark}`);
  const summary = (
    <>
      {verb && `${verb} `}
      {row.command ? <code>{row.command}</code> : row.title}
      {remarks}
    </>
  );
  const aside = row.changes && row.state !== "failed" ? <Counts {...row.changes} /> : <Duration ms={row.durationMs} />;
  return (
    <Disclosure icon={iconOf(row, isWaiting)} summary={summary} aside={aside} {...toggle}>
      <CallDetails run={run.id} row={row} />
    </Disclosure>
  );
}

function iconOf({ kind, state }: CallRow, isWaiting: boolean): ReactNode {
  const Icon = TOOL_ICONS.get(kind) ?? Wrench;
  if (isWaiting) return <Icon className="wait" />;
  if (state === "running") return <Spinner />;
  if (state === "abandoned") return <CircleSlash />;
  if (state === "failed" || kind === "check" || kind === "setup") return <ResultMark passed={state === "passed"} />;
  return <Icon />;
}
