/** Control characters but tab and newline, and those that reorder or hide text. Joiners stay: emoji need them. */
const HIDDEN = /(?![\t\n\u200c\u200d])[\p{Cc}\p{Cf}\u2028\u2029]/gu;
// oxlint-disable-next-line no-control-regex
const TERMINAL_CODES = /\u001b\[[0-?]*[ -/]*[@-~]/g;

/** Spells out the characters that could make a command or a line of code read as something else. */
export function revealHidden(text: string): string {
  return text.replace(
    HIDDEN,
    (character) => `‹U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}›`,
  );
}

export function withoutTerminalCodes(text: string): string {
  return text.replace(TERMINAL_CODES, "");
}
