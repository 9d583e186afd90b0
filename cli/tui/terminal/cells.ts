// Lays styled, printable text out in terminal cells, where a character can take none, one or two.
import cliTruncate from "cli-truncate";
import stringWidth from "string-width";
import wrapAnsi from "wrap-ansi";

const TAB = "    ";
const PIECE_CHARS = 2000;

// oxlint-disable-next-line no-control-regex
const PIECE = new RegExp(`(?:\x1b\\[[\\d;]*m|.){1,${PIECE_CHARS}}`, "gsu");
// oxlint-disable-next-line no-control-regex
const OPENING_STYLE = /^\x1b\[[\d;]*m/;
/** Indentation, and the marker of a list item. */
// oxlint-disable-next-line no-control-regex
const HANGING = /^ *(?:(?:\x1b\[\d+m)?(?:[-*·›✓✗!…]|\d+\.)(?:\x1b\[\d+m)? )?/;

/** Not colour, so it shows with NO_COLOR too. */
export const INVERSE = "\x1b[7m";

export function inverse(text: string): string {
  return `${INVERSE}${text}\x1b[27m`;
}

/** Cuts a line with an ellipsis if it is too wide. */
export function clip(line: string, width: number): string {
  return stringWidth(line) <= width ? line : cliTruncate(line, width);
}

/** Exactly `width` cells, with `right` at the far end. `left` is cut to make room. */
export function spread(left: string, right: string, width: number): string {
  const room = width - stringWidth(right);
  const start = clip(left, right ? room - 1 : room);
  return start + " ".repeat(Math.max(0, room - stringWidth(start))) + right;
}

/** Breaks a line between words, and indents the rows after the first as far as its text. */
export function wrapProse(line: string, width: number): string[] {
  const text = line.replaceAll("\t", TAB);
  if (stringWidth(text) <= width) return [text];
  const [start = ""] = HANGING.exec(text) ?? [];
  const depth = stringWidth(start);
  if (depth > width / 2) return wrapExactly(text, width);
  return wrapAnsi(text.slice(start.length), width - depth, { hard: true })
    .split("\n")
    .map((row, index) => (index === 0 ? start : " ".repeat(depth)) + row);
}

/** Breaks a line at the edge, keeping every space. For code and commands. */
export function wrapExactly(line: string, width: number): string[] {
  const text = line.replaceAll("\t", TAB);
  if (stringWidth(text) <= width) return [text];
  return wrapAnsi(text, width, { hard: true, wordWrap: false, trim: false }).split("\n");
}

/** A line is wrapped whole, so one as long as a minified file's is first cut into several. */
export function inPieces(line: string): string[] {
  if (line.length <= PIECE_CHARS) return [line];
  const [style = ""] = OPENING_STYLE.exec(line) ?? [];
  return Array.from(line.matchAll(PIECE), ([piece], index) => (index === 0 ? piece : style + piece));
}

/** Exactly `height` rows. */
export function fill(rows: string[], height: number): string[] {
  return Array.from({ length: height }, (_row, index) => rows[index] ?? "");
}
