/** Control characters but tab and newline, and the invisible ones that reorder or hide text. */
const UNSAFE = /[^\P{Cc}\t\n]|[\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff]/gu;

// oxlint-disable-next-line no-control-regex
const COLOURS = /\x1b\[[\d;:]*m/g;

function hexOf(character: string, digits: number): string {
  return character.charCodeAt(0).toString(16).padStart(digits, "0");
}

/** Text that a terminal can only display. What it would obey is spelt out, as `\x1b`, so nothing is hidden. */
export function printable(text: string): string {
  return text
    .replaceAll("\r\n", "\n")
    .replace(UNSAFE, (character) => (character > "\xff" ? `\\u${hexOf(character, 4)}` : `\\x${hexOf(character, 2)}`));
}

export function printableLine(text: string): string {
  return printable(text).replace(/[\t\n]/g, " ");
}

export function printableLines(text: string): string[] {
  return printable(text).replace(/\n$/, "").split("\n");
}

/** A command's output is often coloured, and reads better with the colours dropped than spelt out. */
export function withoutColours(output: string): string {
  return output.replace(COLOURS, "");
}

/** `JSON.stringify` leaves some control characters as they are. Escaped, they parse to the same value. */
export function printableJson(value: unknown): string {
  return JSON.stringify(value).replace(UNSAFE, (character) => `\\u${hexOf(character, 4)}`);
}
