import { stripVTControlCharacters } from "node:util";
import { expect, test } from "vitest";
import { TextField } from "./text-field.ts";

function fieldWith(text: string, ...keys: string[]) {
  const field = new TextField();
  field.press({ name: "paste", text });
  for (const name of keys) field.press({ name, text: name.length === 1 ? name : "" });
  return field;
}

test.each([
  ["a👨‍👩‍👧", ["backspace"], "a"],
  ["a🎉", ["left", "x", "delete"], "ax"],
  ["one two  ", ["ctrl-w"], "one "],
  ["one two", ["alt-b", "x", "home", "alt-f", "y"], "oney xtwo"],
  ["one\ntwo", ["ctrl-u"], "one\n"],
  ["one\ntwo", ["up", "home", "ctrl-k"], "\ntwo"],
  ["one", ["ctrl-j", "x"], "one\nx"],
  ["", ["backspace", "left", "ctrl-w", "up", "down", "delete", "x"], "x"],
])("%j after %j is %j", (text, keys, result) => {
  expect(fieldWith(text, ...keys).text).toBe(result);
});

test("keeps the cursor in view, and spells out pasted control characters", () => {
  const field = fieldWith("first\nsecond\n\x1b[2J");

  expect(field.view(20, 2).map(stripVTControlCharacters)).toEqual(["second", "\\x1b[2J "]);
});
