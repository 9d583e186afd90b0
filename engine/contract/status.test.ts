import { expect, test } from "vitest";
import { created, finished, logOf, ordered, paused, phase, runOf, RUNS } from "../../e2e/conformance/logs.ts";
import { applyEvent } from "./fold.ts";
import { proposedPullRequest } from "./forms.ts";
import { groupRuns } from "./groups.ts";
import { winnersOf } from "./race.ts";
import { describeActivity, describeStatus } from "./status.ts";

const merged = finished("done", { outcome: "merged" });
const idle = { type: "notice", message: "Time passes." };

test("a pruned run keeps its time and its place in Done", () => {
  const old = runOf([created(), merged, idle, idle, { type: "pruned", bytes: 1 }], "1a");
  const recent = runOf([created({ task: 2 }), idle, merged], "2a");
  expect(old.ended_at).toBe(new Date(1000).toISOString());
  expect(groupRuns([old, recent])[0].runs.map(({ id }) => id)).toEqual(["2a", "1a"]);
});

test("of two runs that merged, the first to do so won", () => {
  const race = [runOf([created(), idle, merged], "1a"), runOf([created(), merged], "1b"), RUNS.running];
  expect(winnersOf(race).map(({ id }) => id)).toEqual(["1b", "1a"]);
});

test("a pause has its own name if it was given one, and a reason without colour codes", () => {
  const run = runOf([
    created(),
    { ...paused("checks_failed"), name: "Conflicts remain", reason: "\u001b[31mred\u001b[0m" },
  ]);
  expect([describeStatus(run), run.reason]).toEqual(["Conflicts remain", "red"]);
  expect(describeStatus(applyEvent(run, logOf([paused("checks_failed")])[0]))).toBe("Checks still fail");
});

test("a pull request is not called a merge while it is opened", () => {
  const publishing = applyEvent(RUNS.pushing, logOf([phase("merge")])[0]);
  expect(describeActivity(publishing, "Wren")).toBe("Opening a pull request");
});

test("another try at a pull request proposes a new branch only if the last was taken", () => {
  const after = (branch, remedy?) =>
    runOf([created(), { ...ordered, branch }, { ...paused("pull_request_failed"), remedy }]);
  const taken = { action: "name_branch" };
  const tries = [after("fix"), after("fix", taken), after("fix-2", taken)];
  expect(tries.map((run) => proposedPullRequest(run).branch)).toEqual(["fix", "fix-2", "fix-3"]);
});
