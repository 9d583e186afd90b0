import stringWidth from "string-width";
import { bold, dim } from "../../terminal/style.ts";

const GAP = "  ";

export interface Hint {
  key: string;
  does: string;
  /** The key would do nothing yet. */
  isDisabled?: boolean;
}

/** One row of keys, most needed first. Those that don't fit are left out, but never the last. */
export function hintsRow(hints: Hint[], width: number): string {
  const parts = hints.map(({ key, does, isDisabled }) => `${(isDisabled ? dim : bold)(key)} ${dim(does)}`);
  while (parts.length > 1 && stringWidth(parts.join(GAP)) > width) parts.splice(-2, 1);
  return parts.join(GAP);
}
