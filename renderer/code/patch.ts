import { diffWordsWithSpace, parsePatch, type StructuredPatchHunk } from "diff";
import { highlightLazily, languageOf, type Token } from "./highlight.ts";

const MOST_WORD_EDITS = 24;

export interface DiffLine {
  kind: "context" | "added" | "removed";
  text: string;
  oldNumber: number | null;
  newNumber: number | null;
  /** The file ends here, with no newline. */
  unterminated?: boolean;
  /** It ends in a carriage return and a line feed. */
  isCrlf: boolean;
  /** The line that this one replaces, or is replaced by. */
  partner?: DiffLine;
  tokens: () => Token[];
}

export interface Hunk {
  /** Unchanged lines between this hunk and the one before. */
  skipped: number;
  lines: DiffLine[];
}

export interface FilePatch {
  path: string;
  hunks: Hunk[];
}

export function readPatch(patch: string): FilePatch[] {
  return parsePatch(patch).map(({ oldFileName = "", newFileName = "", hunks }) => {
    const path = (newFileName === "/dev/null" ? oldFileName : newFileName).replace(/^[ab]\//, "");
    return {
      path,
      hunks: hunks.map((hunk, index) => {
        const previous = hunks[index - 1];
        const skipped = hunk.oldStart - (previous ? previous.oldStart + previous.oldLines : 1);
        return { skipped, lines: linesOf(hunk, languageOf(path)) };
      }),
    };
  });
}

/** How a line ends, where that is part of its change. Nothing else on the screen would show it. */
export function endingOf({ unterminated, isCrlf, partner }: DiffLine): string | undefined {
  if (unterminated) return "no newline at the end";
  const differs = partner && !partner.unterminated && partner.isCrlf !== isCrlf;
  return differs ? (isCrlf ? "CRLF" : "LF") : undefined;
}

/** The rows of a split view: old on the left, new on the right. */
export function sideBySide(lines: DiffLine[]): [DiffLine | undefined, DiffLine | undefined][] {
  return lines
    .filter((line) => !(line.kind === "added" && line.partner))
    .map((line) => {
      if (line.kind === "context") return [line, line];
      return line.kind === "removed" ? [line, line.partner] : [undefined, line];
    });
}

function linesOf(hunk: StructuredPatchHunk, language: string): DiffLine[] {
  const lines: DiffLine[] = [];
  const addOld = newSide(language);
  const addNew = newSide(language);
  let { oldStart: oldNumber, newStart: newNumber } = hunk;
  let unpaired: DiffLine[] = [];
  let paired = 0;

  for (const raw of hunk.lines) {
    const last = lines.at(-1);
    if (raw.startsWith("\\")) {
      if (last) last.unterminated = true;
      continue;
    }
    const kind = raw.startsWith("+") ? "added" : raw.startsWith("-") ? "removed" : "context";
    const text = raw.slice(1).replace(/\r$/, "");
    if (kind === "context") addOld(text);
    const syntax = (kind === "removed" ? addOld : addNew)(text);
    const line: DiffLine = {
      kind,
      text,
      isCrlf: raw.endsWith("\r"),
      oldNumber: kind === "added" ? null : oldNumber++,
      newNumber: kind === "removed" ? null : newNumber++,
      tokens: () => markChangedWords(line, syntax()),
    };
    if (kind !== "added" && last?.kind !== kind) [unpaired, paired] = [[], 0];
    if (kind === "removed") unpaired.push(line);
    if (kind === "added") line.partner = unpaired[paired++];
    if (line.partner) line.partner.partner = line;
    lines.push(line);
  }
  return lines;
}

/** One version of a hunk's text. Gives the function that adds a line, which gives the one that highlights it. */
function newSide(language: string): (text: string) => () => Token[] {
  const lines: string[] = [];
  const tokensAt = highlightLazily(lines, language);
  return (text) => {
    const index = lines.push(text) - 1;
    return () => tokensAt(index);
  };
}

function markChangedWords(line: DiffLine, tokens: Token[]): Token[] {
  if (!line.partner) return tokens;
  const parts = diffWordsWithSpace(line.partner.text, line.text, { maxEditLength: MOST_WORD_EDITS }) ?? [];
  const sharedChars = parts.reduce(
    (total, part) => total + (part.added || part.removed ? 0 : part.value.trim().length),
    0,
  );
  const isRewritten = sharedChars * 2 <= Math.min(line.text.trim().length, line.partner.text.trim().length);
  if (isRewritten) return tokens;

  const marked: Token[] = [];
  const rest = tokens.toReversed();
  for (const part of parts.filter(({ removed }) => !removed)) {
    for (let chars = part.value.length; chars > 0;) {
      const token = rest.pop();
      if (!token) break;
      marked.push({ text: token.text.slice(0, chars), className: token.className + (part.added ? " changed" : "") });
      if (token.text.length > chars) rest.push({ ...token, text: token.text.slice(chars) });
      chars -= token.text.length;
    }
  }
  return marked;
}
