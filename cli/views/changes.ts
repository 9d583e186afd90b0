import type { ChangedFile } from "../../engine/contract/operations.ts";
import type { Changes } from "../../engine/contract/values.ts";
import { count } from "../../engine/contract/wording.ts";
import { printableLine, printableLines } from "../terminal/printable.ts";
import { bold, cyan, dim, green, red } from "../terminal/style.ts";
import { table } from "../terminal/table.ts";

export function lineCounts({ additions, deletions }: Omit<Changes, "files">): string {
  return `${green(`+${additions}`)} ${red(`-${deletions}`)}`;
}

export function changeSummary(changes: Changes): string {
  return `${count(changes.files, "file")}, ${lineCounts(changes)}`;
}

export function fileLines(files: ChangedFile[]): string[] {
  return table(
    files.map((file) => [
      dim(file.status),
      file.binary ? "binary" : lineCounts(file),
      printableLine(file.old_path ? `${file.old_path} → ${file.path}` : file.path),
    ]),
  );
}

export function patchLines(patch: string): string[] {
  let inHeader = true;
  return printableLines(patch).map((line) => {
    if (line.startsWith("diff ")) inHeader = true;
    if (line.startsWith("@@")) {
      inHeader = false;
      return cyan(line);
    }
    if (inHeader) return bold(line);
    if (line.startsWith("+")) return green(line);
    return line.startsWith("-") ? red(line) : line;
  });
}
