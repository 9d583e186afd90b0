import { closest } from "fastest-levenshtein";
import { createScanner, parseTree, printParseErrorCode, type Node, type ParseError } from "jsonc-parser";
import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { z } from "zod";
import { ONE_OFF, VibeError } from "../contract/errors.ts";
import { LIMITS } from "../contract/limits.ts";
import { describeWrongValue } from "../contract/plain-errors.ts";
import { capitalized } from "../contract/wording.ts";
import { statsOf, writeWhole } from "./files.ts";
import { editJson } from "./json-edit.ts";

/** The text of a file that people edit, without a byte order mark. Empty if there is no such file. */
export function readConfigText(file: string): string {
  return new TextDecoder().decode(readConfigBytes(file));
}

function readConfigBytes(file: string): Buffer {
  const stats = statsOf(file);
  if (!stats) return Buffer.of();
  if (!stats.isFile()) throw new VibeError("bad_config", `${file} is not a file. Remove it.`);
  if (stats.size > LIMITS.configBytes) throw new VibeError("bad_config", `${file} is over 1 MiB. Make it smaller.`);
  const bytes = readFileSync(file);
  if (!isUtf8(bytes)) throw new VibeError("bad_config", `${file} is not UTF-8 text. Save the file as UTF-8.`);
  return bytes;
}

/**
 * Parses JSON with comments. Keys and fixed choices may be in any letter case. An error names the file, the line, and
 * for a misspelt key the nearest right one.
 */
export function parseConfig<Schema extends z.ZodType>(file: string, text: string, schema: Schema): z.output<Schema> {
  const lineAt = (offset: number): number => text.slice(0, offset).split("\n").length;
  return parse(
    text,
    schema,
    (offset, problem) => new VibeError("bad_config", `${file}, line ${lineAt(offset)}: ${problem}`),
  );
}

/** Reads values that are meant for a file as they would be read from it. A mistake is the caller's, and not the file's. */
export function parseConfigValues<Schema extends z.ZodType>(values: object, schema: Schema): z.output<Schema> {
  return parse(
    JSON.stringify(values),
    schema,
    (_offset, problem) => new VibeError("invalid_input", capitalized(problem)),
  );
}

function parse<Schema extends z.ZodType>(
  text: string,
  schema: Schema,
  refuse: (offset: number, problem: string) => VibeError,
): z.output<Schema> {
  const offsets = new Map<string, number>();

  function valueOf(node: Node, expected: z.core.$ZodType | undefined, path: PropertyKey[]): unknown {
    offsets.set(path.join("."), node.offset);
    const inner = unwrap(expected);
    if (node.type === "array") {
      const element = inner instanceof z.ZodArray ? inner.element : undefined;
      return node.children?.map((child, index) => valueOf(child, element, [...path, index]));
    }
    if (node.type !== "object") {
      return inner instanceof z.ZodEnum ? (spelling(node.value, inner.options) ?? node.value) : node.value;
    }
    const shape: z.ZodRawShape | undefined = inner instanceof z.ZodObject ? inner.shape : undefined;
    const entries = new Map<string, unknown>();
    for (const { children: [name, value] = [] } of node.children ?? []) {
      if (!name || !value || name.value === "$schema") continue;
      const written = String(name.value);
      const key = shape ? spelling(written, Object.keys(shape)) : written;
      if (key === undefined) {
        const nearest = closest(written.toLowerCase(), Object.keys(shape ?? {}));
        throw refuse(name.offset, `unknown key "${written}". Did you mean "${nearest}"?`);
      }
      if (entries.has(key)) throw refuse(name.offset, `"${key}" is set twice. Keep one.`);
      entries.set(key, valueOf(value, shape?.[key], [...path, key]));
    }
    return Object.fromEntries(entries);
  }

  if (text.includes("\0")) throw refuse(0, "this is not UTF-8 text. Save the file as UTF-8.");
  if (depthOf(text) > LIMITS.configDepth) throw refuse(0, `values nest over ${LIMITS.configDepth} deep. Flatten them.`);
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) {
    const cause = printParseErrorCode(error.error).replace(/\B(?=[A-Z])/g, " ");
    throw refuse(error.offset, `this is not valid JSON (${cause.toLowerCase()}). Correct it and try again.`);
  }
  const result = schema.safeParse(tree ? valueOf(tree, schema, []) : {}, ONE_OFF);
  if (result.success) return result.data;
  const { path = [], message = "" } = result.error.issues[0] ?? {};
  const offset = offsets.get(path.join(".")) ?? offsets.get(path.slice(0, -1).join(".")) ?? 0;
  throw refuse(offset, describeWrongValue(path, message));
}

export function readConfig<Schema extends z.ZodType>(file: string, schema: Schema): z.output<Schema> {
  return parseConfig(file, readConfigText(file), schema);
}

/** Gives a file the value that `change` makes of its own. All else in it stays as it was written. */
export function changeConfig<Schema extends z.ZodType<object>>(
  file: string,
  schema: Schema,
  change: (before: z.output<Schema>) => z.output<Schema>,
  mode?: number,
): void {
  const bytes = readConfigBytes(file);
  const text = new TextDecoder().decode(bytes);
  const byteOrderMark = bytes.subarray(0, bytes.length - Buffer.byteLength(text));
  const before = parseConfig(file, text, schema);
  const edited = editJson(text, before, change(before));
  parseConfig(file, edited, schema);
  if (edited !== text) writeWhole(file, Buffer.concat([byteOrderMark, Buffer.from(edited)]), { mode });
}

function unwrap(schema: z.core.$ZodType | undefined): z.core.$ZodType | undefined {
  const wrapped = schema instanceof z.ZodOptional || schema instanceof z.ZodDefault || schema instanceof z.ZodPrefault;
  return wrapped ? unwrap(schema.unwrap()) : schema;
}

function spelling<Option>(written: unknown, options: readonly Option[]): Option | undefined {
  return options.find((option) => String(option).toLowerCase() === String(written).trim().toLowerCase());
}

/** Measured on tokens, because the parser recurses and would overflow the stack. */
function depthOf(text: string): number {
  const scanner = createScanner(text, true);
  let depth = 0;
  let deepest = 0;
  while (scanner.getPosition() < text.length) {
    scanner.scan();
    const character = text[scanner.getTokenOffset()];
    if (character === "{" || character === "[") depth += 1;
    if (character === "}" || character === "]") depth -= 1;
    deepest = Math.max(deepest, depth);
  }
  return deepest;
}
