// What every interface must tell a person about files that don't land, in the same words.
import type { Approval, Run } from "./run.ts";
import { listNames } from "./wording.ts";

/** What to show at a merge gate, beside the change. Each can have several lines, and hold an agent's text. */
export function gateWarnings({ cautions = [], left_out = [], left_out_file }: Approval): string[] {
  const leftOut = `In the worktree but not in the change: ${namesIn(left_out, left_out_file)}. A check may depend on them.`;
  return left_out.length > 0 ? [...cautions, leftOut] : cautions;
}

export function describeKept({ folder, files, files_file }: Run["kept_files"][number]): string {
  return `Files that are in no commit are kept in ${folder}: ${files[0] === "." ? "the whole worktree" : namesIn(files, files_file)}`;
}

/** A list that was cut doesn't say how long it is. */
function namesIn(names: string[], wholeFile: string | undefined): string {
  return wholeFile ? `${listNames(names.slice(0, 10))} and many more` : listNames(names);
}
