import { expect, test } from "vitest";
import { asked, created, finished, paused, runOf, RUNS } from "../../e2e/conformance/logs.ts";
import { groupRuns } from "./groups.ts";

const started = { type: "run_started", base_commit: "b".repeat(40), branch: "part", worktree: "/part" };
const STATES = {
  working: [started],
  asking: [started, asked("permission")],
  merged: [finished("done", { outcome: "merged" })],
  unbegun: [paused("after")],
  cancelled: [finished("cancelled")],
};

function subtasks(...states: (keyof typeof STATES)[]) {
  return states.map((state, index) =>
    runOf([created({ task: index + 2, parent: "1a" }), ...STATES[state]], `${index + 2}a`),
  );
}

/** A nested run is in brackets. */
function outline(...given: Parameters<typeof groupRuns>): string[] {
  return groupRuns(...given).map(
    ({ name, runs, nested }) => `${name}: ${runs.map((run) => (nested.has(run) ? `(${run.id})` : run.id)).join(" ")}`,
  );
}

test("a parent works while a subtask does, and only those that work or need the user are listed", () => {
  const runs = [RUNS.split, ...subtasks("merged", "working", "asking", "unbegun")];
  expect(outline(runs)).toEqual(["Needs you: 4a", "Working: 1a (3a)"]);
  expect(outline(runs, () => true)).toEqual(["Needs you: 4a", "Working: 1a (2a) (3a) (5a)"]);
});

test("a cancelled subtask is listed while it holds its parent up", () => {
  expect(outline([RUNS.split, ...subtasks("cancelled", "unbegun")])).toEqual(["Waiting: 1a (2a)"]);
  expect(outline([RUNS["split, and stopped"], ...subtasks("cancelled", "working")])).toEqual([
    "Working: 3a",
    "Done: 1a",
  ]);
});

test("a subtask whose parent isn't among the runs is listed as any other", () => {
  expect(outline(subtasks("merged", "unbegun"))).toEqual(["Waiting: 3a", "Done: 2a"]);
});
