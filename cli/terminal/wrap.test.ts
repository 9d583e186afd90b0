import fc from "fast-check";
import { expect, test } from "vitest";
import { wrapWords } from "./wrap.ts";

test("breaks between words, and keeps a long word whole", () => {
  expect(wrapWords("one two three four\n  five", 9)).toBe("one two\nthree\nfour\n  five");
  expect(wrapWords("see https://example.com/page now", 9)).toBe("see\nhttps://example.com/page\nnow");
});

test("streamed in any pieces, text wraps the same, loses no letter, and no row is tall", () => {
  const piece = fc.string({ unit: fc.constantFrom("a", "bbbbbbbb", " ", "\n", "🎉") });
  const property = fc.property(fc.array(piece), (pieces) => {
    const streamed = pieces.reduce((shown, next) => shown.replace(/.*$/, (row) => wrapWords(row + next, 5)), "");
    const text = pieces.join("");

    expect(streamed).toBe(wrapWords(text, 5));
    expect(streamed.replace(/\s/g, "")).toBe(text.replace(/\s/g, ""));
    expect(streamed).not.toMatch(/.{21}|\p{Surrogate}/u);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
