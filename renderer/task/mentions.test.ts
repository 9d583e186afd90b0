import { expect, test } from "vitest";
import { meantPath, mentionAt, withPath } from "./mentions.ts";

const PATHS = ["src/sample.js", "src/cart.js", "README.md"];

test.for([
  ["sam", undefined],
  ["sam.", undefined],
  ["", undefined],
  ["cart", "src/cart.js"],
  ["readme", "README.md"],
  ["src/ca", "src/cart.js"],
])("Enter after @%s takes %s", ([query, path]) => {
  expect(meantPath(query, PATHS)).toBe(path);
});

test.for([
  ["Fix @ca|", "Fix @src/cart.js |"],
  ["Fix @src/ca|rt.js now", "Fix @src/cart.js |now"],
  ["(see @ca|)", "(see @src/cart.js|)"],
  ["Fix @ca|rt now", "Fix @src/cart.js |now"],
  ["Fix @ca|rounding now", "Fix @src/cart.js |rounding now"],
  ["Is it in @ca|? Say so", "Is it in @src/cart.js|? Say so"],
  ["Fix @ca|rt.js. Then stop", "Fix @src/cart.js|. Then stop"],
])("%s becomes %s", ([typed, expected]) => {
  const before = typed.replace("|", "");
  const { text, caret } = withPath(before, mentionAt(before, typed.indexOf("|")), "src/cart.js");
  expect(`${text.slice(0, caret)}|${text.slice(caret)}`).toBe(expected);
});

test("an address is no mention", () => {
  expect(mentionAt("me@example", 10)).toBeUndefined();
});

test("a folder that is mentioned is not taken for a file in it", () => {
  expect(meantPath("src/", ["src/a.ts"])).toBeUndefined();
  expect(meantPath("src/a", ["src/a.ts"])).toBe("src/a.ts");
});
