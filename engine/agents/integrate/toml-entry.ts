import { getStaticTOMLValue, ParseError, parseTOML, traverseNodes, type AST } from "toml-eslint-parser";
import { cutItem, lineBreakOf, splice, withOwnLines, type Span } from "../../system/text-edit.ts";
import { Malformed, type Address, type EntryText } from "./syntax.ts";

/** A table has no end of its own. Without this line, a key that the user appends to the file would go with Vibe's. */
const END_OF_ENTRY = '# End of what "vibe integrate" added.';

type Definition = AST.TOMLTable | AST.TOMLKeyValue;

/** An entry in TOML: a table at the end of the file, or a key of its group if that is written inline. */
export function tomlEntry(text: string, { key, name }: Address): EntryText {
  const program = parse(text);
  const [{ body }] = program.body;
  const group: unknown = getStaticTOMLValue(program)[key];
  if (group !== undefined && (typeof group !== "object" || Array.isArray(group))) {
    throw new Malformed(`has a "${key}" that is not a table`);
  }
  const parts = definitionsOf([key, name], body);
  return {
    strings: parts.length > 0 ? parts.flatMap(stringsIn) : undefined,
    insert(entry) {
      const [first] = definitionsOf([key], body);
      if (first?.type !== "TOMLKeyValue" || first.key.keys.length > 1 || first.value.type !== "TOMLInlineTable") {
        const lines = [`[${keyOf(key)}.${keyOf(name)}]`, ...Object.entries(entry).map(pairOf), END_OF_ENTRY];
        return { text: append(text, lines), made: "entry" };
      }
      const start = first.value.range[0] + 1;
      const comma = first.value.body.length > 0 ? "," : "";
      return { text: splice(text, { start, end: start }, pairOf([name, entry]) + comma), made: "entry" };
    },
    remove() {
      const [part] = parts;
      // An agent may have put tables of its own between the entry and its ending.
      const ending = endingOf(program);
      if (!part) return ending ? splice(text, withOwnLines(text, ending)) : text;
      const rest = part.type === "TOMLTable" ? cutTable(text, program, part) : cutPair(text, program, part);
      return tomlEntry(rest, { key, name }).remove("entry");
    },
  };
}

function parse(text: string): AST.TOMLProgram {
  try {
    return parseTOML(text, { tomlVersion: "1.1" });
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    throw new Malformed(`is not valid TOML (line ${error.lineNumber}: ${error.message.toLowerCase()})`);
  }
}

/** The outermost tables and pairs that are at a path or under it. */
function definitionsOf(path: string[], nodes: Definition[]): Definition[] {
  return nodes.flatMap((node) => {
    const keys = getStaticTOMLValue(node.key);
    if (keys.some((key, depth) => depth < path.length && key !== path[depth])) return [];
    if (keys.length >= path.length) return [node];
    const table = node.type === "TOMLTable" ? node : node.value;
    return "body" in table ? definitionsOf(path.slice(keys.length), table.body) : [];
  });
}

function spanOf({ range: [start, end] }: AST.HasLocs): Span {
  return { start, end };
}

function stringsIn(definition: Definition): (Span & { value: string })[] {
  const strings: (Span & { value: string })[] = [];
  traverseNodes(definition, {
    enterNode(node) {
      if (node.type === "TOMLValue" && node.kind === "string") strings.push({ ...spanOf(node), value: node.value });
    },
    leaveNode() {},
  });
  return strings;
}

function keyOf(key: string): string {
  return /^[\w-]+$/.test(key) ? key : JSON.stringify(key);
}

function pairOf([key, value]: [string, unknown]): string {
  return `${keyOf(key)} = ${valueOf(value)}`;
}

function valueOf(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(valueOf).join(", ")}]`;
  if (typeof value === "object" && value !== null) return `{ ${Object.entries(value).map(pairOf).join(", ")} }`;
  return JSON.stringify(value);
}

/** After a blank line. A file with no final line break still has none. */
function append(text: string, lines: string[]): string {
  const lineBreak = lineBreakOf(text);
  if (text === "") return [...lines, ""].join(lineBreak);
  return text + (text.endsWith("\n") ? ["", ...lines, ""] : ["", "", ...lines]).join(lineBreak);
}

/** With the line breaks that `append` put before it. */
function cutLines(text: string, span: Span): string {
  const gap = /(\r?\n){1,2}[ \t]*$/.exec(text.slice(0, span.start));
  return splice(text, gap ? { start: gap.index, end: span.end } : withOwnLines(text, span));
}

function cutTable(text: string, program: AST.TOMLProgram, table: AST.TOMLTable): string {
  const [{ body }] = program.body;
  const { start, end } = spanOf(table);
  const next = body[body.indexOf(table) + 1]?.range[0] ?? text.length;
  const ending = endingOf(program);
  return cutLines(text, { start, end: ending && ending.start > start && ending.start < next ? ending.end : end });
}

function endingOf({ comments }: AST.TOMLProgram): Span | undefined {
  const comment = comments.findLast(({ value }) => `#${value}` === END_OF_ENTRY);
  return comment && spanOf(comment);
}

function cutPair(text: string, { tokens }: AST.TOMLProgram, pair: AST.TOMLKeyValue): string {
  const span = spanOf(pair);
  const after = tokens.find(({ range }) => range[0] >= span.end);
  const before = tokens.findLast(({ range }) => range[1] <= span.start);
  const comma = [after, before].find((token) => token?.type === "Punctuator" && token.value === ",");
  return cutItem(text, span, comma?.range[0]);
}
