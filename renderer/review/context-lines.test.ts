import { createTwoFilesPatch } from "diff";
import { expect, test } from "vitest";
import { linesOfFile } from "../code/highlight.ts";
import { readPatch } from "../code/patch.ts";
import { sectionsOf, withMoreShown, type Context, type Expansion } from "./context-lines.ts";

const OLD = Array.from({ length: 40 }, (_line, index) => `line ${index + 1}\n`).join("");
const NEW = OLD.replace("line 10\n", "ten\nand a half\n").replace("line 30\n", "");

function sections(changed: string, ...expansions: Expansion[]) {
  const [{ hunks } = { hunks: [] }] = readPatch(createTwoFilesPatch("a", "a", OLD, changed, "", "", { context: 3 }));
  const first: Context = { ...linesOfFile("a", changed), shown: {} };
  const all = sectionsOf(hunks, expansions.length > 0 ? expansions.reduce(withMoreShown, first) : undefined);
  const bars = all.flatMap(({ bar }) => (bar ? [[bar.gap ? bar.gap.hidden : "none", bar.line]] : []));
  return { bars, lines: all.flatMap(({ lines }) => lines) };
}

test("each hunk has a bar for the gap above it, and the last gap's size is unknown at first", () => {
  expect(sections(NEW).bars).toEqual([
    [6, 10],
    [13, 31],
    [undefined, undefined],
  ]);
});

test("a hunk keeps its bar next to it when lines are shown above", () => {
  expect(sections(NEW, { gap: 1, end: "bottom", lines: 2 }, { gap: 1, end: "top", lines: 1 }).bars).toEqual([
    [6, 10],
    [10, undefined],
    ["none", 31],
    [7, undefined],
  ]);
});

test("with every gap shown, each side is its whole file, numbered, and no line comes twice", () => {
  const expansions = [0, 1, 2].flatMap((gap) => (["top", "bottom"] as const).map((end) => ({ gap, end, lines: 9 })));
  const { lines } = sections(NEW, ...expansions);
  for (const [text, side] of [
    [OLD, "oldNumber"],
    [NEW, "newNumber"],
  ] as const) {
    const shown = lines.filter((line) => line[side] !== null).map((line) => [line[side], line.text]);
    expect(shown).toEqual(linesOfFile("a", text).lines.map((line, index) => [index + 1, line]));
  }
});

test("a hunk at the end of the file has no gap below it", () => {
  expect(sections(OLD.replace("line 40\n", "")).bars).toEqual([[36, 39]]);
  expect(sections("").bars).toEqual([["none", 1]]);
});
