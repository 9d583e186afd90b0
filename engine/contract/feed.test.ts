import { expect, test } from "vitest";
import { RIVAL, RUNS } from "../../e2e/conformance/logs.ts";
import { applyFeedUpdate, NO_RUNS, withNewRuns } from "./feed.ts";

const known = applyFeedUpdate(NO_RUNS, { runs: [RUNS.running, RIVAL], removed: [], warnings: ["2a is damaged."] });

test("an update replaces and removes runs, replaces the warnings, and changes nothing that it was given", () => {
  const next = applyFeedUpdate(known, { runs: [RUNS.merged], removed: ["1b"], warnings: [] });

  expect(next).toEqual({ runs: new Map([["1a", RUNS.merged]]), warnings: [] });
  expect([...known.runs.values()]).toEqual([RUNS.running, RIVAL]);
  expect(NO_RUNS.runs.size).toBe(0);
});

test("a run that an operation returned is added, but never replaces the feed's", () => {
  expect(withNewRuns(NO_RUNS, [RUNS.queued]).runs.get("1a")).toBe(RUNS.queued);
  expect(withNewRuns(known, [RUNS.queued])).toEqual(known);
});

test("a run that an answer has returned replaces the older one that the feed has", () => {
  expect(withNewRuns(known, [RUNS.landing]).runs.get("1a")).toBe(RUNS.landing);
});
