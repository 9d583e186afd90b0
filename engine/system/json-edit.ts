// jsonc-parser's own edits won't do: they drop the comments in and beside a value, and reformat the lines around it.
import { diffArrays } from "diff";
import { createScanner, findNodeAtLocation, parseTree, visit, type JSONPath, type Node } from "jsonc-parser";
import { isDeepStrictEqual } from "node:util";
import { cutItem, lineBreakOf, splice, type Span } from "./text-edit.ts";

/**
 * Changes JSON with comments from one value to another. Only the parts that differ are rewritten, and every comment
 * stays, also one whose key or entry goes.
 *
 * @param before What the text was read as. Its keys may be in another letter case, and a key that it lacks is left alone.
 */
export function editJson(text: string, before: object, after: object): string {
  const [old, next]: unknown[] = [before, after].map((value) => JSON.parse(JSON.stringify(value)));
  if (isDeepStrictEqual(old, next)) return text;
  const lineBreak = lineBreakOf(text);
  const lastLineEnd = /(^|\n)$/.test(text) ? "" : lineBreak;
  return update(parseTree(text) ? text : `${text}${lastLineEnd}{}${lineBreak}`, [], old, next);
}

function update(text: string, path: JSONPath, old: unknown, next: unknown): string {
  if (isDeepStrictEqual(old, next)) return text;
  if (Array.isArray(old) && Array.isArray(next)) return updateList(text, path, old, next);
  if (isRecord(old) && isRecord(next)) return updateRecord(text, path, old, next);
  const node = nodeAt(text, path);
  return splice(text, spanOf(node), commentsIn(text, node) + JSON.stringify(next));
}

function updateRecord(start: string, path: JSONPath, old: Record<string, unknown>, next: typeof old): string {
  let text = start;
  for (const key of new Set([...Object.keys(old), ...Object.keys(next)])) {
    const record = nodeAt(text, path);
    const names = record.children?.map(({ children }) => String(children?.[0]?.value)) ?? [];
    const isSpelling = (name: string): boolean => Object.hasOwn(old, key) && name.trim().toLowerCase() === key;
    const name = names.includes(key) ? key : names.find(isSpelling);
    const property = name === undefined ? undefined : nodeAt(text, [...path, name]).parent;
    if (!Object.hasOwn(next, key)) text = property ? remove(text, property) : text;
    else if (name !== undefined) text = update(text, [...path, name], old[key], next[key]);
    else if (!isDeepStrictEqual(old[key], next[key])) text = insert(text, record, names.length, next[key], key);
  }
  return text;
}

/** An entry that takes the place of another is an edit of it, and so stays beside its comments. */
function updateList(start: string, path: JSONPath, old: unknown[], next: unknown[]): string {
  let text = start;
  let index = 0;
  let leaving: unknown[] = [];
  const removeLeaving = (): void => {
    for (; leaving.length > 0; leaving.pop()) text = remove(text, nodeAt(text, [...path, index]));
  };
  for (const { added, removed, value: entries } of diffArrays(old, next, { comparator: isDeepStrictEqual })) {
    if (removed) {
      leaving = [...leaving, ...entries];
    } else if (added) {
      for (const entry of entries) {
        text =
          leaving.length > 0
            ? update(text, [...path, index], leaving.shift(), entry)
            : insert(text, nodeAt(text, path), index, entry);
        index += 1;
      }
    } else {
      removeLeaving();
      index += entries.length;
    }
  }
  removeLeaving();
  return text;
}

/** The new member follows its neighbour's comments, on a line of its own if the neighbour ends one. */
function insert(text: string, parent: Node, index: number, value: unknown, key?: string): string {
  const members = parent.children ?? [];
  const previous = members[index - 1];
  const comma = previous && commaAfter(text, previous);
  const end = previous ? spanOf(previous).end : parent.offset + 1;
  const from = comma === undefined ? end : comma + 1;
  const lead = previous && comma === undefined ? "," : "";
  const tail = index < members.length || comma !== undefined ? "," : "";
  const name = key === undefined ? "" : `${JSON.stringify(key)}: `;

  const restOfLine = /^(?:[ \t]|\/\*(?:(?!\*\/)[^])*\*\/)*(?:\/\/[^\r\n]*)?(?=\r?\n)/.exec(text.slice(from))?.[0];
  const isBareRoot = !parent.parent && parent.length === "{}".length;
  if (restOfLine === undefined && !isBareRoot) {
    const member = `${name}${JSON.stringify(value)}${tail}`;
    return splice(text, { start: from, end: from }, previous ? `${lead} ${member}` : member + (tail && " "));
  }
  const step = indentStepOf(text);
  const neighbour = members.find((member) => beforeOnLine(text, member).trim() === "");
  const indent = neighbour ? beforeOnLine(text, neighbour) : indentOf(text, parent) + step;
  const lines = `${name}${JSON.stringify(value, null, step)}${tail}`.split("\n");
  const block = lines.map((line) => lineBreakOf(text) + indent + line).join("");
  const span = { start: from, end: from + (restOfLine?.length ?? 0) };
  return splice(text, span, lead + (restOfLine ?? "") + block + (isBareRoot ? lineBreakOf(text) : ""));
}

function remove(text: string, member: Node): string {
  const { start, end } = spanOf(member);
  const comma = commaBeside(text, member);
  const comments = commentsIn(text, member);
  if (comments === "") {
    // Among others on one line, it takes the space beside its comma along.
    if (comma === end && text[end + 1] === " ") return cutItem(text, { start, end: end + ", ".length }, undefined);
    if (comma === start - ", ".length && text[start - 1] === " ") return splice(text, { start: comma, end });
    return cutItem(text, { start, end }, comma);
  }
  const endsLine = /^,?[ \t]*\r?\n/.test(text.slice(end));
  const edits = [
    { start, end, replacement: endsLine ? comments.trimEnd() : comments },
    ...(comma === undefined ? [] : [{ start: comma, end: comma + 1, replacement: "" }]),
  ];
  const lastFirst = edits.toSorted((first, second) => second.start - first.start);
  return lastFirst.reduce((result, edit) => splice(result, edit, edit.replacement), text);
}

/** Each ends a line, so that none swallows what follows. */
function commentsIn(text: string, node: Node): string {
  const inside = text.slice(node.offset, spanOf(node).end);
  const lineEnd = lineBreakOf(text) + indentOf(text, node);
  let comments = "";
  visit(`[${inside}]`, {
    onComment: (offset, length) => (comments += inside.slice(offset - 1, offset - 1 + length) + lineEnd),
  });
  return comments;
}

function nodeAt(text: string, path: JSONPath): Node {
  const node = findNodeAtLocation(parseTree(text, [], { allowTrailingComma: true }) as Node, path);
  if (!node) throw new Error(`The text has no ${path.join(".")}.`);
  return node;
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function beforeOnLine(text: string, { offset }: Node): string {
  return text.slice(text.lastIndexOf("\n", offset) + 1, offset);
}

function indentOf(text: string, node: Node): string {
  return /^[ \t]*/.exec(beforeOnLine(text, node))?.[0] ?? "";
}

export function indentStepOf(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
}

export function spanOf({ offset, length }: Node): Span {
  return { start: offset, end: offset + length };
}

/** The comma that goes with a property or an entry: the one after it, or else the one before. */
export function commaBeside(text: string, member: Node): number | undefined {
  const siblings = member.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(member) - 1];
  return commaAfter(text, member) ?? (previous && commaAfter(text, previous));
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(spanOf(node).end);
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}
