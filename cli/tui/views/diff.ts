import type { ChangedFile } from "../../../engine/contract/operations.ts";
import type { Seam } from "../../../engine/contract/seam.ts";
import { printableLine } from "../../terminal/printable.ts";
import { bold, dim } from "../../terminal/style.ts";
import { fileLines, lineCounts, patchLines } from "../../views/changes.ts";
import { inPieces } from "../terminal/cells.ts";

/** Reads a run's diff file by file, and remembers the files that haven't changed since the last time. */
export class DiffReader {
  readonly #seam: Seam;
  readonly #run: string;
  readonly #signal: AbortSignal;
  #known = new Map<string, string[]>();

  constructor(seam: Seam, run: string, signal: AbortSignal) {
    this.#seam = seam;
    this.#run = run;
    this.#signal = signal;
  }

  /** @param show Is given the lines so far, before each file that has to be read. */
  async read(since: "base" | "push", show: (lines: string[]) => void): Promise<string[]> {
    const { from, to, files } = await this.#seam.call("diff", { run: this.#run, since });
    if (!from || !to || files.length === 0) return [dim("No changes.")];
    const lines = files.length > 1 ? [...fileLines(files), ""] : [];
    if (since === "push") lines.unshift(dim(`Since the last push. "vibe diff ${this.#run}" prints the whole change.`));
    const known = new Map<string, string[]>();
    for (const file of files) {
      this.#signal.throwIfAborted();
      const version = JSON.stringify([from, file]);
      if (known.size > 0) lines.push("");
      show(lines);
      const hunks = this.#known.get(version) ?? (await this.#hunksOf(from, to, file));
      known.set(version, hunks);
      lines.push(headingOf(file));
      for (const line of hunks) lines.push(line);
    }
    this.#known = known;
    return lines;
  }

  async #hunksOf(from: string, to: string, { path, old_path, binary }: ChangedFile): Promise<string[]> {
    if (binary) return [dim("A binary file.")];
    const { patch } = await this.#seam.call("fileDiff", { from, to, path, old_path });
    if (patch === null) return [dim(`Too large to show here. "vibe diff ${this.#run}" prints it.`)];
    const firstHunk = patch.search(/^@@/m);
    const modes = patch.slice(0, firstHunk === -1 ? undefined : firstHunk).match(/^(old|new) mode \d+$/gm) ?? [];
    return [...modes.map(dim), ...(firstHunk === -1 ? [] : patchLines(patch.slice(firstHunk)).flatMap(inPieces))];
  }
}

function headingOf(file: ChangedFile): string {
  const name = printableLine(file.old_path ? `${file.old_path} → ${file.path}` : file.path);
  return `${bold(name)}  ${dim(file.status)}${file.binary ? "" : `  ${lineCounts(file)}`}`;
}
