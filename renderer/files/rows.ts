// The rows of the Files tab: a tree of folders, or what a search found.
import type { EntryKind } from "../../engine/contract/file-operations.ts";
import type { Output } from "../../engine/contract/operations.ts";
import { count } from "../../engine/contract/wording.ts";

/** Beside lines that hold the text, names that only have its letters in order are mostly noise. */
const NAMES_BESIDE_MATCHES = 6;

export type FileRow = { key: string; level: number } & (
  | { type: "entry"; path: string; name: string; kind: EntryKind; ignored?: boolean; isOpen?: boolean; folder?: string }
  | { type: "match"; path: string; line: number; text: string }
  | { type: "note"; text: string }
);

/** By path, with `""` for the top. A folder that is still being read is missing. */
export type Folders = ReadonlyMap<string, Output<"folder"> | Error | undefined>;

export function treeRows(folders: Folders, open: readonly string[], folder = "", level = 1): FileRow[] {
  const listing = folders.get(folder);
  const note = (text: string): FileRow[] => [{ key: `${folder}\0`, level, type: "note", text }];
  if (!listing) return [];
  if (listing instanceof Error) return note(listing.message);
  if (listing.entries.length === 0) return note("Empty");
  const rows = listing.entries.flatMap((entry): FileRow[] => {
    const path = folder ? `${folder}/${entry.name}` : entry.name;
    const isOpen = entry.kind === "folder" ? open.includes(path) : undefined;
    const row: FileRow = { key: path, level, type: "entry", path, isOpen, ...entry };
    return isOpen ? [row, ...treeRows(folders, open, path, level + 1)] : [row];
  });
  return listing.more > 0
    ? [...rows, ...note(`And ${listing.more.toLocaleString("en")} more. Search to find them.`)]
    : rows;
}

export function searchRows(names: string[], { matches, more }: Output<"search">): FileRow[] {
  const note = (text: string): FileRow => ({ key: `\0${text}`, level: 1, type: "note", text });
  const named = matches.length > 0 ? names.slice(0, NAMES_BESIDE_MATCHES) : names;
  const lines = matches.flatMap((match, index): FileRow[] => [
    ...(match.path === matches[index - 1]?.path ? [] : [fileRow("text", match.path)]),
    { key: `${match.path}\0${match.line}`, level: 2, type: "match", ...match },
  ]);
  const found = more ? `The first ${count(matches.length, "line")}` : count(matches.length, "line");
  return [
    ...(named.length > 0 ? [note("By name"), ...named.map((path) => fileRow("name", path))] : []),
    ...(lines.length > 0 ? [note(`${found} with this text`), ...lines] : []),
  ];
}

function fileRow(group: string, path: string): FileRow {
  const folder = parentsOf(path).at(-1);
  const name = folder ? path.slice(folder.length + 1) : path;
  return { key: `${group}\0${path}`, level: 1, type: "entry", kind: "file", path, name, folder };
}

/** `a` and `a/b` for `a/b/c`. */
export function parentsOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}
