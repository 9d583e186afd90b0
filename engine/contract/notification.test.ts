import { expect, test } from "vitest";
import { LOG_NAMES, statesOf } from "../../e2e/support/recorded.ts";
import { groupOf } from "./groups.ts";
import { notifyEventOf } from "./notification.ts";
import { describeStatus } from "./status.ts";

function changesOf(log: string) {
  const states = statesOf(log);
  return states
    .slice(1)
    .map((run, index) => ({ before: states[index]!, run, event: notifyEventOf(states[index]!, run) }));
}

function toldOf(log: string): string[] {
  return changesOf(log).flatMap(({ run, event }) => (event ? `${event}: ${describeStatus(run)}` : []));
}

test("each question and each end is told once", () => {
  expect(toldOf("undo")).toMatchInlineSnapshot(`
    [
      "ended: Merged",
    ]
  `);
  expect(toldOf("plan-rejected")).toMatchInlineSnapshot(`
    [
      "needs_you: Plan ready to read",
      "needs_you: Plan ready to read",
      "needs_you: Ready to merge",
    ]
  `);
  expect(toldOf("failure")).toMatchInlineSnapshot(`
    [
      "needs_you: Failed, can resume",
    ]
  `);
  expect(toldOf("ask")).toMatchInlineSnapshot(`
    [
      "ended: Answered",
      "ended: Answered",
    ]
  `);
});

test("following a pull request is no news, but a reply to post is", () => {
  expect(toldOf("followed-to-merge")).toMatchInlineSnapshot(`
    [
      "needs_you: Ready to merge",
      "needs_you: Ready to push",
      "needs_you: Ready to push",
      "needs_you: A reply to post",
      "ended: Merged",
    ]
  `);
});

test.each(LOG_NAMES)("in %s, a run is told of whenever it comes to need a person, and only while it does", (log) => {
  const wrong = changesOf(log).filter(({ before, run, event }) =>
    groupOf(run) === "Needs you" ? groupOf(before) !== "Needs you" && event !== "needs_you" : event === "needs_you",
  );
  expect(wrong.map(({ run }) => run.seq)).toEqual([]);
});
