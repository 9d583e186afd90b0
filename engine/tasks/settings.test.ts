import { expect, test } from "vitest";
import { titleOf } from "./settings.ts";

test.for([
  ["Fix \x1b[31mFAILED\x1b[0m cart.test.js", "Fix FAILED cart.test.js"],
  ["\x1b[1;38;5;196m\n# Fix\x1b[m\x1b[K it", "Fix it"],
  ["See \x1b]8;;https://example.com\x07the log\x1b]8;;\x07", "See the log"],
  ["Graph rate(errors[5m])", "Graph rate(errors[5m])"],
  ["\x1b[0m", "Untitled task"],
])("a title holds no colour codes (%#)", ([prompt, title]) => {
  expect(titleOf(prompt)).toBe(title);
});
