import type { Turn } from "../../engine/contract/history.ts";
import { printableLine } from "../terminal/printable.ts";
import { changeSummary } from "./changes.ts";

/** A point that a run can be rewound to, as a row of a table. */
export function turnCells({ turn, current, changes, summary }: Turn): string[] {
  return [current ? `${turn} (now)` : String(turn), changeSummary(changes), printableLine(summary)];
}
