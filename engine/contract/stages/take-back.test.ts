import { expect, test } from "vitest";
import { runAfter } from "../../../e2e/support/recorded.ts";
import { refusalOf } from "../decide.ts";

test.each([
  ["draft", "run_created", "has no worktree ready"],
  ["undo", "turn_started", "has an agent at work"],
  ["undo", "landing_started", "is landing"],
  ["undo", "run_finished", "is done"],
  ["plan-to-pull-request", "push_started", "is landing"],
  ["plan-rejected", "approval_requested", "has no approved plan"],
  ["terminal", "terminal_opened", "is open in a terminal"],
  ["discard-and-restore", "run_finished", "Bring it back first"],
  ["ask", "turn_finished", "is a question"],
] as const)("in %s, nothing is taken back or put back after %s", (log, type, why) => {
  for (const command of ["takeBack", "putBack"] as const)
    expect(refusalOf(runAfter(log, type), command)?.message).toContain(why);
});

test.each([
  ["rejected", "approval_requested"],
  ["rejected", "paused"],
  ["checks-fail", "validation_started"],
] as const)("in %s, a change can be taken back after %s, and there is nothing to put back", (log, type) => {
  expect(refusalOf(runAfter(log, type), "takeBack")).toBeUndefined();
  expect(refusalOf(runAfter(log, type), "putBack")?.message).toContain("nothing taken back");
});
