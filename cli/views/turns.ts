import type { Turn } from "../../engine/contract/history.ts";
import { listNames } from "../../engine/contract/wording.ts";
import { printableLine } from "../terminal/printable.ts";
import { changeSummary } from "./changes.ts";

/** A point that a run can be rewound to, as a row of a table. */
export function turnCells({ turn, current, changes, summary, hand_edits }: Turn): string[] {
  const warning = hand_edits.length > 0 ? ` (takes away your edits to ${listNames(hand_edits, 3)})` : "";
  return [current ? `${turn} (now)` : String(turn), changeSummary(changes), printableLine(summary + warning)];
}
