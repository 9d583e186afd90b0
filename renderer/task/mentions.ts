/** An `@word` in a text. `start` is just after the `@`, and `query` runs from there to the caret. */
export interface Mention {
  start: number;
  end: number;
  query: string;
}

export function mentionAt(text: string, caret: number): Mention | undefined {
  const query = /(?:^|[\s(])@([^\s@]{0,200})$/.exec(text.slice(Math.max(0, caret - 255), caret))?.[1];
  if (query === undefined) return undefined;
  // The marks that end a sentence are no part of it.
  const rest = /^[^\s,;)]*[^\s,;).:!?"'`]/.exec(text.slice(caret, caret + 255))?.[0] ?? "";
  return { start: caret - query.length, end: caret + rest.length, query };
}

/** The path that a query plainly means, which Enter then takes. `@sam` may be a person, and `@src/` is a folder. */
export function meantPath(query: string, paths: string[]): string | undefined {
  const wanted = query.toLowerCase();
  if (wanted.endsWith("/")) return undefined;
  return paths.find((path) => {
    const name = path.toLowerCase().split("/").at(-1) ?? "";
    return /[./]/.test(wanted) ? path.toLowerCase().includes(wanted) : wanted !== "" && name.split(".")[0] === wanted;
  });
}

/** The text with the whole mention replaced, and where the caret then goes. A word that it was typed in front of stays. */
export function withPath(text: string, { start, end, query }: Mention, path: string): { text: string; caret: number } {
  const caret = start + query.length;
  const isOneWord =
    /[./]/.test(text.slice(caret, end)) || path.toLowerCase().includes(text.slice(start, end).toLowerCase());
  const rest = text.slice(isOneWord ? end : caret);
  const isClosed = /^[,;).:!?"'`]/.test(rest);
  const gap = isClosed || rest.startsWith(" ") ? "" : " ";
  return { text: text.slice(0, start) + path + gap + rest, caret: start + path.length + (isClosed ? 0 : 1) };
}
