import stringWidth from "string-width";
import type { Run } from "../../../engine/contract/run.ts";
import { bold } from "../../terminal/style.ts";
import { comparison } from "../../views/race.ts";
import { inverse } from "../terminal/cells.ts";

/** A race side by side, with the open run marked. Runs that don't fit go in a further table below. */
export function raceLines(race: Run[], open: Run, width: number): string[] {
  const tableOf = (runs: Run[]): string[] =>
    comparison(runs, ({ id }) => (id === open.id ? inverse(`▸ ${id} `) : bold(id)));
  const groups: Run[][] = [];
  for (const run of race) {
    const group = groups.at(-1);
    if (group && tableOf([...group, run]).every((line) => stringWidth(line) <= width)) group.push(run);
    else groups.push([run]);
  }
  return groups.flatMap((runs) => ["", ...tableOf(runs)]);
}
