import { parseTree, printParseErrorCode, type Node, type ParseError } from "jsonc-parser";
import { commaBeside, indentStepOf, spanOf } from "../../system/json-edit.ts";
import { cutItem, lineBreakOf, splice, type Span } from "../../system/text-edit.ts";
import { Malformed, type Address, type EntryText } from "./syntax.ts";

/** An entry in JSON with comments. jsonc-parser's own edits won't do: they reformat the lines around a change. */
export function jsonEntry(text: string, { key, name }: Address): EntryText {
  const root = parse(text);
  const group = valueIn(root, key);
  if (root && root.type !== "object") throw new Malformed("is not a JSON object");
  if (group && group.type !== "object") throw new Malformed(`has a "${key}" that is not an object`);
  const entry = valueIn(group, name);
  return {
    strings: entry && stringsIn(entry),
    insert(value) {
      if (group) return { text: prepend(text, group, name, value), made: "entry" };
      if (root) return { text: prepend(text, root, key, { [name]: value }), made: "group" };
      const document = `${JSON.stringify({ [key]: { [name]: value } }, null, 2)}\n`;
      return { text: document.replaceAll("\n", lineBreakOf(text)) + text, made: "document" };
    },
    remove(made) {
      if (!root || !group?.parent || !entry?.parent) return text;
      if (made === "entry" || !holdsOnly(text, group, entry.parent)) return cutProperty(text, entry.parent);
      if (made === "group" || !holdsOnly(text, root, group.parent)) return cutProperty(text, group.parent);
      return cutItem(text, spanOf(root), undefined);
    },
  };
}

function parse(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (!error) return root;
  const cause = printParseErrorCode(error.error).replace(/\B(?=[A-Z])/g, " ");
  const line = text.slice(0, error.offset).split("\n").length;
  throw new Malformed(`is not valid JSON (line ${line}: ${cause.toLowerCase()})`);
}

/** Of a key that is set twice, agents take the last. */
function valueIn(object: Node | undefined, key: string): Node | undefined {
  return object?.children?.findLast((property) => property.children?.[0]?.value === key)?.children?.[1];
}

function stringsIn(node: Node): (Span & { value: string })[] {
  if (node.type === "string") return [{ ...spanOf(node), value: String(node.value) }];
  return node.children?.slice(node.type === "property" ? 1 : 0).flatMap(stringsIn) ?? [];
}

/** A property added first needs no change to its neighbours: it brings its own comma, and takes nobody's comment. */
function prepend(text: string, object: Node, key: string, value: unknown): string {
  const comma = object.children?.length ? "," : "";
  const inside = object.offset + 1;
  const restOfLine = /^[ \t]*(\/\/[^\r\n]*)?\r?\n/.exec(text.slice(inside))?.[0];
  if (restOfLine === undefined) {
    return splice(text, { start: inside, end: inside }, `${JSON.stringify(key)}:${JSON.stringify(value)}${comma}`);
  }
  const step = indentStepOf(text);
  const indent = step.repeat(object.parent ? 2 : 1);
  const lines = `${JSON.stringify(key)}: ${JSON.stringify(value, null, step)}${comma}`.split("\n");
  const start = inside + restOfLine.length;
  return splice(text, { start, end: start }, lines.map((line) => indent + line + lineBreakOf(text)).join(""));
}

function holdsOnly(text: string, object: Node, property: Node): boolean {
  const { start, end } = spanOf(property);
  return /^\{[\s,]*\}$/.test(text.slice(object.offset, start) + text.slice(end, spanOf(object).end));
}

function cutProperty(text: string, property: Node): string {
  return cutItem(text, spanOf(property), commaBeside(text, property));
}
