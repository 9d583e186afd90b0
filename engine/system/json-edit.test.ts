import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { editJson } from "./json-edit.ts";

test.for([
  [
    "an entry is added after its neighbour's comment",
    '{\n  "checks": [\n    // Quick\n    "lint" // first\n  ]\n}',
    { checks: ["lint", "test"] },
    '{\n  "checks": [\n    // Quick\n    "lint", // first\n    "test"\n  ]\n}',
  ],
  [
    "one limit changes, and the other keeps its comments",
    '{ "budget": {\n\t"cost": 2.50, // dollars\n\t"minutes": /* long */ 30\n} }',
    { budget: { cost: 2.5, minutes: 45 } },
    '{ "budget": {\n\t"cost": 2.50, // dollars\n\t"minutes": /* long */ 45\n} }',
  ],
  [
    "a key goes, and its neighbour's comment stays",
    '{\r\n  "agent": "a", // ours\r\n  "shell": "zsh"\r\n}',
    { agent: "a" },
    '{\r\n  "agent": "a" // ours\r\n}',
  ],
  ["the only key goes with its trailing comma", '{ "checks": ["npm test"], }', {}, "{ }"],
  ["the comments in a value outlast it", '{\n  "checks": [\n    "a" // slow\n  ]\n}', {}, "{\n  // slow\n}"],
  [
    "a list on one line stays there",
    '{ "copy": ["a", "b", "c"] }',
    { copy: ["x", "b", "d", "e"] },
    '{ "copy": ["x", "b", "d", "e"] }',
  ],
  ["and leaves no gap", '{ "copy": ["a", "b", "c"] }', { copy: ["b"] }, '{ "copy": ["b"] }'],
  ["a file of comments gets an object", "// Mine", { copy: ["a"] }, '// Mine\n{\n  "copy": [\n    "a"\n  ]\n}\n'],
])("%s", ([, text, after, expected]) => {
  expect(editJson(text, parse(text) ?? {}, after)).toBe(expected);
});

test("a key keeps its spelling, and one that the reader skips is left alone", () => {
  const text = '{ "$schema": "s", "Agent": "a", "Permissions": "ASK" }';
  expect(editJson(text, { agent: "a", permissions: "ask" }, { agent: "b", permissions: "ask" })).toBe(
    text.replace('"a"', '"b"'),
  );
});
