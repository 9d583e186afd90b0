import { expect, test } from "vitest";
import { logOf, RIVAL, RUNS } from "../../e2e/conformance/logs.ts";
import { actionsOf, answersTo, canSwitchHelp } from "./actions.ts";
import { applyEvent } from "./fold.ts";

/** The ways on, a bar, and the rest. */
function summary(run, surroundings?) {
  const actions = actionsOf(run, surroundings);
  const ids = (isWayOn) => actions.filter((action) => action.isWayOn === isWayOn).map(({ id }) => id);
  expect(actions.map(({ id }) => id)).toEqual([...ids(true), ...ids(false)]);
  return [...ids(true), "|", ...ids(false)].join(" ");
}

test.each(
  Object.entries({
    draft: "start edit | budget discard",
    queued: "| follow_up cancel budget controls edit_checks discard",
    preparing: "| follow_up cancel budget controls edit_checks discard",
    running: "| follow_up send_now stop cancel rewind budget controls edit_checks launch discard",
    permission:
      "approve reject always_allow allow_similar | follow_up send_now stop cancel rewind budget controls edit_checks launch discard",
    "permission to edit":
      "approve reject | follow_up send_now stop cancel rewind budget controls edit_checks launch discard",
    "plan gate": "approve reject edit_document | follow_up cancel budget controls edit_checks discard",
    "merge gate": "approve reject pull_request | follow_up cancel rewind budget controls edit_checks launch discard",
    "merge gate with checks":
      "approve reject pull_request | follow_up cancel rewind budget controls check edit_checks launch discard",
    "a failing check": "resume follow_up edit_checks despite_checks discard | rewind budget controls check launch",
    "a check that fails on the base":
      "despite_checks edit_checks resume follow_up discard | rewind budget controls check launch",
    landing: "| cancel budget controls discard",
    pushing: "| cancel rewind budget controls edit_checks launch discard",
    budget: "budget discard | follow_up rewind controls edit_checks launch",
    sign_in: "sign_in resume | follow_up rewind budget controls edit_checks launch discard",
    "sign_in with a profile": "resume | follow_up rewind budget controls edit_checks launch discard",
    in_terminal: "resume | follow_up rewind budget controls edit_checks discard",
    pull_request_failed: "pull_request resume discard | follow_up rewind budget controls edit_checks launch",
    rejected: "follow_up resume discard | pull_request rewind budget controls edit_checks launch",
    checks_failed: "resume follow_up edit_checks discard | rewind budget controls launch",
    rate_limit: "resume discard | follow_up rewind budget controls edit_checks launch",
    interrupted: "resume discard | follow_up rewind budget controls edit_checks launch",
    failed: "resume discard | follow_up rewind budget controls edit_checks launch",
    cancelled: "resume discard | follow_up rewind budget controls edit_checks launch",
    merged: "| carry_on undo",
    "pull request": "| follow_up carry_on follow controls",
    discarded: "undo |",
    reverted: "| carry_on",
    answered: "follow_up carry_on | controls",
    question: "answer reject | follow_up send_now stop cancel rewind budget controls edit_checks launch discard",
    "from a later Vibe": "|",
  }),
)("%s: %s", (state, actions) => {
  expect(summary(RUNS[state])).toBe(actions);
});

test.each([
  [
    "merge gate",
    "approve reject pull_request | compare follow_up cancel rewind budget controls edit_checks launch discard",
  ],
  ["merged", "discard_rivals | compare carry_on undo"],
  ["pull request", "discard_rivals | compare follow_up carry_on follow controls"],
  ["discarded", "undo | compare"],
  ["from a later Vibe", "| compare"],
])("in a race, %s: %s", (state, actions) => {
  expect(summary(RUNS[state], { race: [RUNS[state], RIVAL] })).toBe(actions);
});

test("an agent with no CLI of its own can't be launched or signed in to", () => {
  const agents = [{ id: "wren", has_terminal: false, has_sign_in: false }];
  expect(summary(RUNS.sign_in, { agents })).toBe("resume | follow_up rewind budget controls edit_checks discard");
});

test.each([
  ["permission", "Allow once"],
  ["plan gate", "Approve"],
  ["merge gate", "Merge"],
  ["budget", "Raise and resume"],
  ["in_terminal", "Take back"],
  ["rewound", "Tell the agent what to do"],
  ["review_failed", "Go to the merge gate"],
  ["review_unreadable", "Review again"],
  ["pull_request_failed", "Retry the pull request"],
  ["discarded", "Bring back"],
])("the obvious action at %s is %s", (state, label) => {
  expect(actionsOf(RUNS[state])[0].label).toBe(label);
});

test("a run whose terminal has vanished is resumed like any interrupted one, with nothing to take back", () => {
  const [gone] = logOf([{ type: "interrupted", reason: "The terminal is gone." }]);
  expect(actionsOf(applyEvent(RUNS.in_terminal, gone))[0].label).toBe("Resume");
});

test("another agent is offered only where the agent may be the cause", () => {
  const states = [
    "setup_failed",
    "landing_blocked",
    "locked",
    "files_keep_changing",
    "running",
    "rate_limit",
    "failed",
  ];
  expect(states.filter((state) => canSwitchHelp(RUNS[state]))).toEqual(["rate_limit", "failed"]);
});

test("what removes a worktree or moves the base is asked about everywhere, and a merge only after one key", () => {
  const askedFor = (state, wanted) => actionsOf(RUNS[state]).find(({ id }) => id === wanted).confirmation?.askedFor;
  expect([askedFor("running", "discard"), askedFor("merged", "undo")]).toEqual(["all", "all"]);
  expect([askedFor("merge gate", "approve"), askedFor("discarded", "undo")]).toEqual(["key", undefined]);
});

test("an answer names its approval, and an approval of a later kind has none", () => {
  const run = RUNS.permission;
  const second = { ...run.approvals[0], id: "a2", command: undefined };
  expect(answersTo(run, second)).toMatchObject([
    { id: "approve", approval: "a2" },
    { id: "reject", approval: "a2" },
  ]);
  expect(answersTo(run, { ...second, kind: "vote" })).toEqual([]);
});

test("the way out of a wait for a usage limit is the one that keeps the run", () => {
  expect(summary(RUNS["waiting out a usage limit"])).toMatch(/^resume cancel \|/);
});
