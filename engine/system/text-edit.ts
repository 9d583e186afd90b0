// Edits of a file that a person wrote, which leave every other character as it was.

export interface Span {
  start: number;
  end: number;
}

/** The last one, in a file that mixes them. */
export function lineBreakOf(text: string): string {
  return /\r?\n(?=[^\n]*$)/.exec(text)?.[0] ?? "\n";
}

export function splice(text: string, { start, end }: Span, replacement = ""): string {
  return text.slice(0, start) + replacement + text.slice(end);
}

/** Widens a span to its whole lines, if nothing else is on them. */
export function withOwnLines(text: string, span: Span): Span {
  const lineStart = text.slice(0, span.start).lastIndexOf("\n") + 1;
  const rest = /^[ \t]*(\r?\n|$)/.exec(text.slice(span.end))?.[0];
  const isAlone = rest !== undefined && text.slice(lineStart, span.start).trim() === "";
  return isAlone ? { start: lineStart, end: span.end + rest.length } : span;
}

/** Cuts an item from a list, with the comma on one side of it, if it has one. */
export function cutItem(text: string, item: Span, comma: number | undefined): string {
  if (comma === undefined) return splice(text, withOwnLines(text, item));
  const rest = splice(text, { start: comma, end: comma + 1 });
  const shift = comma < item.start ? 1 : 0;
  return splice(rest, withOwnLines(rest, { start: item.start - shift, end: item.end - shift }));
}
