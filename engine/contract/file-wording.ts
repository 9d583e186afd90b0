import type { Taken } from "./events/take-back.ts";
import type { FileContent } from "./file-operations.ts";
import { formatBytes } from "./wording.ts";

/** `the change to a.ts at line 12`. */
export function describeTaken({ path, old_path, line }: Omit<Taken, "take_back">): string {
  if (old_path) return `the move of ${old_path} to ${path}`;
  return `the change to ${path}${line === undefined ? "" : ` at line ${line}`}`;
}

/** What a file is, for where its content isn't shown. */
export function describeContent(content: FileContent): string {
  switch (content.kind) {
    case "text":
      return content.bytes === 0 ? "An empty file." : `A text file of ${formatBytes(content.bytes)}.`;
    case "image":
      return `An image of ${formatBytes(content.bytes)}.`;
    case "binary":
      return `A binary file of ${formatBytes(content.bytes)}.`;
    case "too_large":
      return `A file of ${formatBytes(content.bytes)}, too large to show here. Open it in your editor.`;
    case "link":
      return `A link to ${content.target}`;
    case "folder":
      return "A folder.";
    case "submodule":
      return "A submodule, whose files are in a repository of its own.";
    default:
      return "A pipe, a socket or a device, which has no content to show.";
  }
}
