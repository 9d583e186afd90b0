// What every interface must tell a person about files that don't land, in the same words.
import type { Approval, Run } from "./run.ts";
import { listNames } from "./wording.ts";

/** What to show at a merge gate, beside the change. Each can have several lines, and hold an agent's text. */
export function gateWarnings({ cautions = [], left_out = [], left_out_file }: Approval): string[] {
  const leftOut = `In the worktree but not in the change: ${namesIn(left_out, left_out_file)}. A check may rely on that.`;
  return left_out.length > 0 ? [...cautions, leftOut] : cautions;
}

type Kept = Run["kept_files"][number];

export function describeKept(kept: Kept): string {
  return `Files that are in no commit are kept in ${kept.folder}: ${keptNames(kept)}`;
}

export function keptNames({ files, files_file }: Kept): string {
  return files[0] === "." ? "the whole worktree" : namesIn(files, files_file);
}

/** A list that was cut doesn't say how long it is. */
function namesIn(names: string[], wholeFile: string | undefined): string {
  return wholeFile ? `${listNames(names.slice(0, 10))} and many more` : listNames(names);
}
