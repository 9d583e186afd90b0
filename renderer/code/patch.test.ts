import { createPatch } from "diff";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readPatch, sideBySide } from "./patch.ts";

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
