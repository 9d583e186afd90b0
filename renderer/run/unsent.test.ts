import { expect, test } from "vitest";
import { RUNS } from "../../e2e/conformance/logs.ts";
import { unsentOf } from "./unsent.ts";

const WRITTEN = { "follow-up": "One more thing", comments: [{ path: "a.js", line: 3, text: "Why?" }], viewed: {} };

test("a follow-up and comments are unsent only once the run has ended", () => {
  expect(unsentOf(RUNS["merge gate"], WRITTEN)).toEqual([]);
  expect(unsentOf(RUNS.merged, WRITTEN)).toMatchObject([{ text: "One more thing\n\na.js:3: Why?" }]);
  expect(unsentOf(RUNS.merged, { "follow-up": " ", viewed: {} })).toEqual([]);
});

test("an edit of a plan is unsent once the agent's version was approved elsewhere", () => {
  const saved = { "plan/edit": { of: "# The plan", text: "# Mine" } };
  const run = RUNS["plan gate"];
  const approved = { ...run, documents: { spec: null, plan: { ...run.documents.plan, status: "approved" } } };
  expect([unsentOf(run, saved), unsentOf(approved, saved)]).toMatchObject([
    [],
    [{ text: "# Mine", keys: ["plan/edit"] }],
  ]);
});
