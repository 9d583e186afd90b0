import type { ChangedFile, LineComment } from "../../engine/contract/operations.ts";
import { sideBySide, type DiffLine, type Hunk } from "../code/patch.ts";
import { keyOf, placeOf } from "./comments.ts";

/** What is known of a file's changes: its hunks, or a sentence to show in their place. */
export type FileBody = Hunk[] | string;

export type DiffRow = { key: string; file: ChangedFile } & (
  | { type: "file" }
  | { type: "unloaded" }
  | { type: "remark"; text: string }
  | { type: "skipped"; lines: number }
  | { type: "line"; line: DiffLine }
  | { type: "pair"; left: DiffLine | undefined; right: DiffLine | undefined }
  | { type: "comment"; comment: LineComment; isAdrift: boolean }
);

/** The rows under one file's heading. A comment whose line isn't in this diff comes first, so that none is hidden. */
export function bodyRows(
  file: ChangedFile,
  body: FileBody | undefined,
  isSplit: boolean,
  comments: LineComment[],
): DiffRow[] {
  let keys = 0;
  const nextKey = (): string => `${file.path}\0${keys++}`;
  if (body === undefined) return [{ key: nextKey(), file, type: "unloaded" }];
  const rows: DiffRow[] = [];
  const adrift = new Map(comments.map((comment) => [keyOf(comment), comment]));

  function addComment(line: DiffLine | undefined): void {
    if (!line || adrift.size === 0) return;
    const key = keyOf(placeOf(file.path, line));
    const comment = adrift.get(key);
    if (comment) rows.push({ key, file, type: "comment", comment, isAdrift: false });
    adrift.delete(key);
  }

  if (typeof body === "string") rows.push({ key: nextKey(), file, type: "remark", text: body });
  for (const { skipped, lines } of typeof body === "string" ? [] : body) {
    if (skipped > 0) rows.push({ key: nextKey(), file, type: "skipped", lines: skipped });
    for (const [left, right] of isSplit ? sideBySide(lines) : lines.map((line) => [line])) {
      if (isSplit) rows.push({ key: nextKey(), file, type: "pair", left, right });
      else if (left) rows.push({ key: nextKey(), file, type: "line", line: left });
      addComment(left);
      addComment(right);
    }
  }
  return [
    ...[...adrift].map(([key, comment]): DiffRow => ({ key, file, type: "comment", comment, isAdrift: true })),
    ...rows,
  ];
}
