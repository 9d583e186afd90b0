import type { FileContent, FolderEntry } from "../../engine/contract/file-operations.ts";
import type { Output } from "../../engine/contract/operations.ts";
import { describeContent } from "../../engine/contract/file-wording.ts";
import { printableLine, printableLines } from "../terminal/printable.ts";
import { dim } from "../terminal/style.ts";

export function folderLines({ entries, more }: Output<"folder">): string[] {
  if (entries.length === 0) return ["An empty folder."];
  return [...entries.map(entryLine), ...(more > 0 ? [dim(`and ${more.toLocaleString("en")} more`)] : [])];
}

function entryLine({ name, kind, ignored }: FolderEntry): string {
  const marks = [(kind === "link" || kind === "submodule") && kind, ignored && "ignored"].filter(Boolean).join(", ");
  return `${printableLine(name)}${kind === "folder" ? "/" : ""}${marks && dim(`  (${marks})`)}`;
}

export function contentLines(content: FileContent): string[] {
  return content.kind === "text" ? printableLines(content.text) : [printableLine(describeContent(content))];
}

export function matchLines({ matches, more }: Output<"search">): string[] {
  if (matches.length === 0 && !more) return ["No line has that text."];
  return [
    ...matches.map(({ path, line, text }) => `${dim(`${printableLine(path)}:${line}:`)} ${printableLine(text)}`),
    ...(more ? [dim("There are more. Search for a longer text, or in one folder.")] : []),
  ];
}
