import { expect, test } from "vitest";
import { withoutHunk } from "./hunk.ts";

function without(old: string, changed: string, [oldStart, oldCount, start, count]: number[]) {
  const hunk = { old: { start: oldStart!, count: oldCount! }, new: { start: start!, count: count! } };
  const { content, line } = withoutHunk(Buffer.from(old, "latin1"), Buffer.from(changed, "latin1"), hunk);
  return [content.toString("latin1"), line];
}

test("only the hunk's lines go back, byte for byte", () => {
  expect(without("a\r\nb\xe9\r\nc\rd\r\n", "new\xff\na\r\nB\nc\rd\r\n", [0, 3, 1, 3])).toEqual([
    "new\xff\na\r\nb\xe9\r\nc\rd\r\n",
    3,
  ]);
});

test("the last line gets its newline back, or loses it", () => {
  expect(without("a\nb", "a\nb\nc\n", [0, 2, 0, 3])).toEqual(["a\nb", 2]);
  expect(without("a\nb\n", "a\nb", [0, 2, 0, 2])).toEqual(["a\nb\n", 2]);
});

test("either file may be empty", () => {
  expect(without("a\n", "", [0, 1, 0, 0])).toEqual(["a\n", 1]);
  expect(without("", "a\n", [0, 0, 0, 1])).toEqual(["", 1]);
});
