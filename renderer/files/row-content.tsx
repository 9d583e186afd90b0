import {
  ChevronDown,
  ChevronRight,
  File,
  FileQuestionMark,
  FileSymlink,
  FolderGit2,
  type LucideIcon,
} from "lucide-react";
import type { ReactNode } from "react";
import type { EntryKind } from "../../engine/contract/file-operations.ts";
import type { ChangedFile } from "../../engine/contract/operations.ts";
import { revealHidden } from "../../engine/contract/wording.ts";
import { parentsOf, type FileRow } from "./rows.ts";

/** By path, how a file is changed, or that a folder holds a change. */
export type Changed = ReadonlyMap<string, ChangedFile["status"] | "holds">;

/** A narrow list would otherwise cut the line off before its match. */
const CHARS_BEFORE_MATCH = 16;

const ICONS: Record<EntryKind, LucideIcon> = {
  folder: ChevronRight,
  file: File,
  link: FileSymlink,
  submodule: FolderGit2,
  other: FileQuestionMark,
};

const MARKS = {
  added: { sign: "A", name: "New", tone: "ok" },
  modified: { sign: "M", name: "Changed", tone: "wait" },
  renamed: { sign: "R", name: "Renamed", tone: "wait" },
  deleted: { sign: "D", name: "Deleted", tone: "bad" },
  holds: { sign: "•", name: "Holds changes", tone: "wait" },
};

export function changedOf(files: ChangedFile[]): Changed {
  const folders = files.flatMap(({ path }) => parentsOf(path).map((folder) => [folder, "holds"] as const));
  return new Map<string, ChangedFile["status"] | "holds">([
    ...files.map(({ path, status }) => [path, status] as const),
    ...folders,
  ]);
}

export function RowContent({
  row,
  changed,
  wanted = "",
}: {
  row: FileRow;
  changed: Changed;
  wanted?: string;
}): ReactNode {
  if (row.type === "note") return <small className="dim verbatim">{revealHidden(row.text)}</small>;
  if (row.type === "match") {
    return (
      <>
        <code className="dim fixed">{row.line}</code>
        <Excerpt text={row.text} wanted={wanted} />
      </>
    );
  }
  const Icon = row.isOpen ? ChevronDown : ICONS[row.kind];
  const change = changed.get(row.path);
  const mark = change && MARKS[change];
  return (
    <>
      <Icon className="dim" />
      <span className={row.ignored ? "grow clip dim" : "grow clip"} title={revealHidden(row.path)}>
        {revealHidden(row.name)} {row.folder && <small className="dim">{revealHidden(row.folder)}</small>}
      </span>
      {row.ignored && <small className="dim fixed">ignored</small>}
      {mark && (
        <span className={`change-mark fixed ${mark.tone}`} title={mark.name}>
          <span aria-hidden>{mark.sign}</span>
          <span className="visually-hidden">{mark.name}</span>
        </span>
      )}
    </>
  );
}

function Excerpt({ text, wanted }: { text: string; wanted: string }): ReactNode {
  const start = (wanted === wanted.toLowerCase() ? text.toLowerCase() : text).indexOf(wanted);
  if (start < 0) return <code className="clip">{revealHidden(text)}</code>;
  const end = start + wanted.length;
  const before =
    start > CHARS_BEFORE_MATCH ? `…${text.slice(start - CHARS_BEFORE_MATCH, start)}` : text.slice(0, start);
  return (
    <code className="clip">
      {revealHidden(before)}
      <mark>{revealHidden(text.slice(start, end))}</mark>
      {revealHidden(text.slice(end))}
    </code>
  );
}
