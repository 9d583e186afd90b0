import { createPatch } from "diff";
import fc from "fast-check";
import { expect, test } from "vitest";
import { endingOf, readPatch, sideBySide } from "./patch.ts";

const file = fc.array(
  fc.constantFrom("", "const a = 1;", "const a = 22;", "/* open", "close */", "-- dashes", "++ b", "`text"),
  { maxLength: 30 },
);

test("every line keeps its number and its text, through highlighting and in both layouts", () => {
  fc.assert(
    fc.property(file, file, (before, after) => {
      const textOf = (lines: string[]) => lines.map((line) => `${line}\n`).join("");
      const hunks = readPatch(createPatch("a.js", textOf(before), textOf(after))).flatMap((patch) => patch.hunks);
      for (const { lines } of hunks) {
        for (const { text, oldNumber, newNumber, tokens } of lines) {
          if (oldNumber) expect(text).toBe(before[oldNumber - 1]);
          if (newNumber) expect(text).toBe(after[newNumber - 1]);
          expect(
            tokens()
              .map((token) => token.text)
              .join(""),
          ).toBe(text);
        }
        const pairs = sideBySide(lines);
        expect(pairs.flatMap(([left]) => left?.oldNumber ?? [])).toEqual(lines.flatMap((line) => line.oldNumber ?? []));
        expect(pairs.flatMap(([, right]) => right?.newNumber ?? [])).toEqual(
          lines.flatMap((line) => line.newNumber ?? []),
        );
      }
    }),
    { seed: 1, numRuns: 100 },
  );
});

test("a line whose ending changes says so, and one in a file that was always CRLF doesn't", () => {
  const endings = (lines: string) =>
    readPatch(`--- a/f\n+++ b/f\n@@ -1 +1 @@\n${lines}`)[0].hunks[0].lines.map(endingOf);
  expect(endings("-same\n+same\r\n")).toEqual(["LF", "CRLF"]);
  expect(endings("-old\r\n+new\r\n")).toEqual([undefined, undefined]);
});
