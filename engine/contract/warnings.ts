// What every interface must tell a person about files that don't land, in the same words.
import { winnersOf } from "./race.ts";
import type { Approval, Run } from "./run.ts";
import { listNames } from "./wording.ts";

/** What to show at a merge gate, beside the change. Each can have several lines, and hold an agent's text. */
export function gateWarnings(approval: Approval, rivals: readonly Run[] = []): string[] {
  const { cautions = [], left_out = [], left_out_file } = approval;
  const [winner] = winnersOf(rivals);
  // A rival that wins while this gate is open isn't among its cautions.
  const isNewWinner = winner && !cautions.some((text) => text.startsWith(`${winner.id} `));
  const leftOut = `In the worktree but not in the change: ${namesIn(left_out, left_out_file)}. A check may rely on that.`;
  return [
    ...(isNewWinner ? [`${winner.id} has already won this race.`] : []),
    ...cautions,
    ...(left_out.length > 0 ? [leftOut] : []),
  ];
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
