import fc from "fast-check";
import { expect, test } from "vitest";
import { splitMarkdown } from "./split-markdown.ts";

test("prose is cut into bounded pieces that join to the same text, however it streams in", () => {
  const chunk = fc.tuple(
    fc.constantFrom("word ", "x", "😀", "\n", "\n\n", "- item\n"),
    fc.integer({ min: 1, max: 4000 }),
  );
  fc.assert(
    fc.property(fc.array(chunk, { maxLength: 12 }), (chunks) => {
      const texts = chunks.map(([text, times]) => text.repeat(times));
      const pieces = texts.reduce((done, text) => [...done.slice(0, -1), ...splitMarkdown(done.at(-1) + text)], [""]);
      expect(pieces.join("")).toBe(texts.join(""));
      expect(pieces.filter((piece) => piece.length > 6000 || /[\ud800-\udbff]$/.test(piece))).toEqual([]);
    }),
    { seed: 1, numRuns: 50 },
  );
});

test("a blank line inside a code block is no place to cut", () => {
  const block = `\`\`\`js\n${"call();\n\n".repeat(300)}\`\`\`\n\n`;
  expect(splitMarkdown(`${block}After.`)).toEqual([block, "After."]);
});

test("a code block too long for one piece stays code in every piece", () => {
  const pieces = splitMarkdown(`\`\`\`js\n${"call();\n".repeat(2000)}\`\`\``);
  expect(pieces.length).toBeGreaterThan(2);
  expect(pieces.every((piece) => piece.startsWith("```js\ncall();\n"))).toBe(true);
  expect(pieces.join("").match(/call/g)).toHaveLength(2000);
});
