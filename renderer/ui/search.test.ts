import { expect, test } from "vitest";
import { RUNS } from "../../e2e/conformance/logs.ts";
import { wordsFor } from "../sidebar/run-words.ts";
import { fold, matches, search } from "./search.ts";

test("a run's own id comes before those that only contain it", () => {
  const labels = ["91a Fix it", "2a Undo 1a", "11a Add it", "1a Begin"];
  expect(search(labels, "1A", fold)).toEqual(["1a Begin", "2a Undo 1a", "91a Fix it", "11a Add it"]);
});

test("accents don't matter, and signs are only themselves", () => {
  expect([
    matches("Café menu", "cafe"),
    matches("cafe", "CAFÉ"),
    matches("a (b) c++", "c++ (b"),
    matches("abc", "a.c"),
  ]).toEqual([true, true, true, false]);
});

test.for([
  ["merged", "done"],
  ["cancelled", "done"],
  ["permission", "needs you"],
  ["running", "working"],
  ["running", "wren the bird"],
])("a run that is %s is found by %s", ([state, query]) => {
  expect(matches(wordsFor(RUNS[state], "Wren the Bird"), query)).toBe(true);
  expect(matches(wordsFor(RUNS.draft, "Another"), query)).toBe(false);
});
