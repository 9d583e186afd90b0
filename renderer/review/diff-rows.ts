import { isPlainFile } from "../../engine/contract/file-modes.ts";
import { imageTypeOf } from "../../engine/contract/image-types.ts";
import type { ChangedFile, LineComment } from "../../engine/contract/operations.ts";
import type { Finding } from "../../engine/contract/values.ts";
import { sideBySide, type DiffLine, type Hunk } from "../code/patch.ts";
import type { Thread } from "../forge/threads.ts";
import { keyOf, placeOf } from "./comments.ts";
import { sectionsOf, type Bar, type Context } from "./context-lines.ts";

/** What is known of a file's changes: its hunks, a sentence to show in their place, or why they couldn't be read. */
export type FileBody = Hunk[] | string | Error;

export type DiffRow = { key: string; file: ChangedFile } & (
  | { type: "file" }
  | { type: "unloaded" }
  | { type: "failed"; text: string }
  | { type: "remark"; text: string }
  | { type: "images" }
  | ({ type: "bar" } & Bar)
  | { type: "line"; line: DiffLine }
  | { type: "pair"; left: DiffLine | undefined; right: DiffLine | undefined }
  | { type: "comment"; comment: LineComment; isAdrift: boolean }
  | { type: "thread"; thread: Thread; isInPlace: boolean }
  | { type: "finding"; text: string; place?: string }
);

/** What has been said about one file. */
interface Remarks {
  comments: LineComment[];
  findings: Finding[];
  /** Whether the reviewer read the code that this diff shows, so that its line numbers hold. */
  isReviewCurrent: boolean;
  /** From the forge. */
  threads: Thread[];
  /** The sides of this diff that are those of the whole change, so that a thread's line number holds. */
  sides: Record<"old" | "new", boolean>;
}

/** The rows under one file's heading. A comment or a finding with no line in this diff comes first, so none is hidden. */
export function bodyRows(
  file: ChangedFile,
  body: FileBody | undefined,
  context: Context | undefined,
  isSplit: boolean,
  { comments, findings, isReviewCurrent, threads, sides }: Remarks,
): DiffRow[] {
  // A line keeps its key as others are shown above it. Whatever stands for the whole body has one key.
  const rowKey = (name = ""): string => `${file.path}\0${name}`;
  const lineKey = (line: DiffLine | undefined): string => rowKey(`${line?.oldNumber} ${line?.newNumber}`);
  if (body === undefined) return [{ key: rowKey(), file, type: "unloaded" }];
  const rows: DiffRow[] = isPicture(file) ? [{ key: rowKey("images"), file, type: "images" }] : [];
  const adrift = new Map(comments.map((comment) => [keyOf(comment), comment]));
  const unplaced = new Map(findings.map((finding, index) => [`${file.path}\0finding ${index}`, finding]));

  function addFindings(line: DiffLine | undefined): void {
    for (const [key, finding] of isReviewCurrent ? unplaced : []) {
      if (!finding.line || finding.line !== line?.newNumber) continue;
      rows.push({ key, file, type: "finding", text: finding.text });
      unplaced.delete(key);
    }
  }

  const waiting = new Set(threads);
  const threadRow = (thread: Thread, isInPlace: boolean): DiffRow => ({
    key: rowKey(`thread ${thread.comment.comment}`),
    file,
    type: "thread",
    thread,
    isInPlace,
  });

  function addThreads(line: DiffLine | undefined): void {
    for (const thread of waiting) {
      const { place, line: number } = thread.comment;
      if (!place || !sides[place.side] || !number) continue;
      if (number !== (place.side === "old" ? line?.oldNumber : line?.newNumber)) continue;
      rows.push(threadRow(thread, true));
      waiting.delete(thread);
    }
  }

  function addComment(line: DiffLine | undefined): void {
    if (!line || adrift.size === 0) return;
    const key = keyOf(placeOf(file.path, line));
    const comment = adrift.get(key);
    if (comment) rows.push({ key, file, type: "comment", comment, isAdrift: false });
    adrift.delete(key);
  }

  if (typeof body === "string") rows.push({ key: rowKey(), file, type: "remark", text: body });
  if (body instanceof Error) rows.push({ key: rowKey(), file, type: "failed", text: body.message });
  for (const { id, bar, lines } of Array.isArray(body) ? sectionsOf(body, context) : []) {
    if (bar && hasHunks(file)) rows.push({ key: rowKey(id), file, type: "bar", ...bar });
    for (const [left, right] of isSplit ? sideBySide(lines) : lines.map((line) => [line])) {
      if (isSplit) rows.push({ key: lineKey(left ?? right), file, type: "pair", left, right });
      else if (left) rows.push({ key: lineKey(left), file, type: "line", line: left });
      addFindings(right ?? left);
      addThreads(left);
      addThreads(right);
      addComment(left);
      addComment(right);
    }
  }
  const placeOfFinding = ({ line }: Finding): string =>
    line ? `line ${line}${isReviewCurrent ? ", which is outside this diff" : " of an earlier version"}` : "this file";
  return [
    ...[...unplaced].map(([key, finding]): DiffRow => ({
      key,
      file,
      type: "finding",
      text: finding.text,
      place: placeOfFinding(finding),
    })),
    ...[...waiting].map((thread) => threadRow(thread, false)),
    ...[...adrift].map(([key, comment]): DiffRow => ({ key, file, type: "comment", comment, isAdrift: true })),
    ...rows,
  ];
}

export function isPicture({ path, old_mode, mode }: ChangedFile): boolean {
  return imageTypeOf(path) !== undefined && [old_mode, mode].some(isPlainFile);
}

/** A new or deleted file, a link and a submodule are changed as a whole. */
function hasHunks({ old_mode, mode }: ChangedFile): boolean {
  return isPlainFile(old_mode) && isPlainFile(mode);
}
