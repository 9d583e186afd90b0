import { expect, test } from "vitest";
import { runAfter } from "../../e2e/support/recorded.ts";
import { dueOf, holdOn } from "./due.ts";
import type { NewEvent, RunEvent } from "./events.ts";
import type { Below } from "./events/order.ts";
import { applyEvent } from "./fold.ts";
import type { Run } from "./run.ts";
import { newsFromBelow } from "./stages/stack.ts";
import { formatMoment } from "./wording.ts";

const AT_GATE = runAfter("rejected", "approval_requested");
const OTHER_COMMIT = "1".repeat(40);

/** At its gate, with news that was logged too late to keep it from there. */
function stackedOn(below: Below, ...later: NewEvent[]): Run {
  const events: NewEvent[] = [
    { type: "wait_ended" },
    { type: "stack_moved", on: "9a", below, is_same: false },
    ...later,
  ];
  return events.reduce(
    (run, event) =>
      applyEvent(run, {
        schema: 1,
        seq: run.seq + 1,
        at: run.updated_at,
        event: { ...event, run: run.id } as RunEvent,
      }),
    { ...AT_GATE, settings: { ...AT_GATE.settings, stacked_on: "9a" } } as Run,
  );
}

const paused = (code: "stacked" | "stack_broken" | "stopped"): NewEvent => ({ type: "paused", code, reason: "" });

test.each([
  ["at its gate, on an old commit", stackedOn({ state: "open", commit: OTHER_COMMIT }), "noteBelow"],
  ["at its gate, and up to date", stackedOn({ state: "open", commit: AT_GATE.base_commit! }), undefined],
  [
    "waiting for a run that has landed",
    stackedOn({ state: "landed", commit: OTHER_COMMIT }, paused("stacked")),
    "noteBelow",
  ],
  ["paused for a run that was discarded", stackedOn({ state: "discarded" }, paused("stack_broken")), undefined],
  ["that a person stopped", stackedOn({ state: "landed", commit: OTHER_COMMIT }, paused("stopped")), undefined],
])("a stacked run %s", (_state, run, command) => {
  expect(dueOf(run, () => undefined, 0)?.name).toBe(command);
});

test("a run below that ends with nothing changed is no longer waited for", () => {
  const lower: Run = { ...AT_GATE, status: "done", outcome: "unchanged" };

  expect(newsFromBelow(AT_GATE, lower)).toEqual({ state: "landed", commit: lower.base_commit });
});

test("a run that waits for another and for a time names both, until the time has passed", () => {
  const at = "2030-01-31T02:00:00.000Z";
  const run = { ...AT_GATE, after: ["9a"], settings: { ...AT_GATE.settings, at } };
  const reasonAt = (now: number) => holdOn(run, () => AT_GATE, now)?.message;

  expect(reasonAt(0)).toBe(`It begins ${formatMoment(Date.parse(at))} at the earliest, once 9a has landed.`);
  expect(reasonAt(Date.parse(at))).toBe("It begins once 9a has landed.");
});
