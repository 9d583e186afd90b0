import { startOf } from "../../engine/contract/wording.ts";

/** A word that is longer than a row, such as a link, is left for the terminal to wrap, up to this many rows. */
const WORD_ROWS = 4;

/** Breaks lines between words. Wrapping the last row again with more text gives the same as wrapping it all at once. */
export function wrapWords(text: string, columns: number): string {
  return text.replace(/[^\n]+/g, (line) => {
    const rows: string[] = [];
    let rest = line;
    while (rest.length > columns) {
      const longest = startOf(rest, columns * WORD_ROWS);
      const before = longest.lastIndexOf(" ", columns);
      const space = before > 0 ? before : longest.indexOf(" ", columns);
      if (space === -1 && longest === rest) break;
      rows.push(space === -1 ? longest : rest.slice(0, space));
      rest = rest.slice(space === -1 ? longest.length : space + 1);
    }
    return [...rows, rest].join("\n");
  });
}
