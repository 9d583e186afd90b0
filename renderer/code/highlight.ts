import { common, createLowlight } from "lowlight";

/** Highlighting runs on the page's thread, so text longer than this stays plain. */
const MOST_CHARS = 40_000;
const LONGEST_LINE_CHARS = 1000;
const PIECE_LINES = 300;

const lowlight = createLowlight(common);
type Node = ReturnType<typeof lowlight.highlight>["children"][number];

export interface Token {
  text: string;
  className: string;
}

/** Each line's tokens. `language` is a name or a file extension, and an unknown one gives plain text. */
export function highlight(lines: string[], language: string): Token[][] {
  const code = lines.join("\n");
  const isTooLong = code.length > MOST_CHARS || lines.some((line) => line.length > LONGEST_LINE_CHARS);
  if (isTooLong || !lowlight.registered(language)) return lines.map((text) => [{ text, className: "" }]);

  const highlighted: Token[][] = [[]];
  function visit(node: Node, className: string): void {
    if (node.type === "element") {
      for (const child of node.children) visit(child, [node.properties.className].flat().join(" "));
    } else if (node.type === "text") {
      for (const [index, text] of node.value.split("\n").entries()) {
        if (index > 0) highlighted.push([]);
        if (text) highlighted.at(-1)?.push({ text, className });
      }
    }
  }
  for (const node of lowlight.highlight(language, code).children) visit(node, "");
  return highlighted;
}

/**
 * Gives the function that gives a line's tokens. Each piece is highlighted when it is first asked for, and whole, which
 * gets comments and strings of several lines right.
 */
export function highlightLazily(
  lines: string[],
  language: string,
  pieceLines = PIECE_LINES,
): (index: number) => Token[] {
  const pieces: Token[][][] = [];
  return (index) => {
    const piece = Math.floor(index / pieceLines);
    const start = piece * pieceLines;
    pieces[piece] ??= highlight(lines.slice(start, start + pieceLines), language);
    return pieces[piece][index - start] ?? [];
  };
}

export interface FileLines {
  lines: string[];
  tokensAt: (index: number) => Token[];
}

export function linesOfFile(path: string, text: string): FileLines {
  const lines = text.replace(/\r?\n$/, "").split(/\r?\n/);
  const pieceLines = text.length > MOST_CHARS ? PIECE_LINES : lines.length;
  return { lines, tokensAt: highlightLazily(lines, languageOf(path), pieceLines) };
}

/** The extension, or the whole name of a file such as `Makefile`. */
export function languageOf(path: string): string {
  return path.split(/[./]/).at(-1)?.toLowerCase() ?? "";
}
