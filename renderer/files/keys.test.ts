import { expect, test } from "vitest";
import { answerTo } from "./keys.ts";
import { treeRows } from "./rows.ts";

const listing = (...names: string[]) => ({
  entries: names.map((name) => ({ name, kind: name.includes(".") ? "file" : "folder", ignored: false }) as const),
  more: 0,
});
const FOLDERS = new Map([
  ["", listing("docs", "empty", "src", "z.md")],
  ["empty", listing()],
  ["src", listing("a.ts", "b.ts")],
]);
const ROWS = treeRows(FOLDERS, ["empty", "src"]);

test.each([
  ["empty", "ArrowDown", "src"],
  ["src", "ArrowUp", "empty"],
  ["docs", "ArrowUp", "docs"],
  ["docs", "End", "z.md"],
  ["z.md", "Home", "docs"],
  ["docs", "PageDown", "z.md"],
  ["docs", "ArrowRight", "activate"],
  ["src", "ArrowRight", "src/a.ts"],
  ["empty", "ArrowRight", "empty"],
  ["src/b.ts", "ArrowLeft", "src"],
  ["src", "ArrowLeft", "activate"],
  ["z.md", "ArrowLeft", "z.md"],
  ["z.md", "Enter", "activate"],
  ["z.md", "Tab", undefined],
])("on %s, %s gives %s", (start, key, expected) => {
  const active = ROWS.findIndex((row) => row.key === start);
  const answer = answerTo(key, ROWS, active);
  expect(typeof answer === "number" ? ROWS[answer]!.key : answer).toBe(expected);
});
