import { describe, expect, test } from "vitest";
import { runAfter } from "../../e2e/support/recorded.ts";
import { actionsOf } from "./actions.ts";
import { nextStep } from "./decide.ts";
import type { NewEvent, RunEvent } from "./events.ts";
import { applyEvent } from "./fold.ts";
import type { PullRequestStatus } from "./forge.ts";
import { groupOf } from "./groups.ts";
import type { Run } from "./run.ts";
import { describeStatus } from "./status.ts";
import { nextAskAt, waking } from "./waking.ts";

const AT = "2026-01-01T00:00:00.000Z";
const commit = (digit: number) => String(digit).repeat(40);

function after(start: Run, ...events: NewEvent[]): Run {
  return events.reduce(
    (run, event) =>
      applyEvent(run, { schema: 1, seq: run.seq + 1, at: AT, event: { ...event, run: run.id } as RunEvent }),
    start,
  );
}

const paused = (code: "pull_request" | "ci_failed" | "stopped" | "pull_request_closed") =>
  ({ type: "paused", code, reason: "" }) as const;

const OPENED = after(runAfter("plan-to-pull-request", "push_started"), {
  type: "pull_request_opened",
  url: "https://github.com/shop/app/pull/7",
  remote: "origin",
  branch: "fix",
  commit: commit(1),
  follow: true,
});
const WAITING = after(OPENED, paused("pull_request"));

const seen = (status: Partial<PullRequestStatus> = {}): NewEvent => ({
  type: "pull_request_seen",
  status: {
    state: "open",
    title: "Fix",
    draft: false,
    base: "main",
    commit: commit(1),
    mergeable: "yes",
    jobs: [],
    reviews: [],
    ...status,
  },
});
const ci = (state: "pending" | "passed" | "failed", at = 1) =>
  seen({ commit: commit(at), jobs: [{ name: "test", state }] });
const comment = (facts = {}): NewEvent => ({
  type: "comment_seen",
  comment: 1,
  id: "a",
  author: "ann",
  may_write: true,
  text_file: "",
  url: "",
  written_at: AT,
  ...facts,
});
const HANDED: NewEvent[] = [
  { type: "message_queued", message: "m", kind: "ci_failure", by: "vibe", text: "", jobs: ["test"] },
  { type: "turn_started", turn: 9, messages: ["m"] },
  { type: "turn_finished", turn: 9, stop_reason: "end_turn", complete: true },
];

/** The step that a run takes once it is woken, or undefined if it stays as it is. */
function stepOnWaking(run: Run): string | undefined {
  const events = waking(run);
  return events.length > 0 ? nextStep({ ...after(run, ...events), status: "running" })?.step : undefined;
}

test.each<[string, NewEvent[], string | undefined]>([
  ["green CI", [ci("passed")], undefined],
  ["red CI", [ci("failed")], "hand_over_ci"],
  ["red CI of an earlier commit", [ci("failed", 2)], undefined],
  ["a writer's comment", [comment()], "hand_over_comments"],
  ["a stranger's comment", [comment({ may_write: false })], undefined],
  ["the words of an approval", [comment({ verdict: "approved" })], undefined],
  ["its own reply", [comment({ reply_to: 1 })], undefined],
  ["a conflict", [seen({ mergeable: "conflict", conflicts_with: commit(3) })], "merge_base"],
  ["a push, before the comment that came with it", [comment(), { type: "branch_moved", commit: commit(2) }], "take_in"],
  ["a stranger's push", [{ type: "branch_moved", commit: commit(2), stranger: "eve" }], "ask_trust"],
  ["closing, and no comment after that", [comment(), seen({ state: "closed" })], "pause_closed"],
  ["a merge", [comment(), seen({ state: "merged" })], "conclude"],
  ["trouble", [{ type: "forge_troubled", trouble: { kind: "offline", message: "" } }], undefined],
])("a waiting run that hears of %s", (_news, events, step) => {
  expect(stepOnWaking(after(WAITING, ...events))).toBe(step);
});

test("a run that its user has stopped wakes for a merge, and for nothing else", () => {
  const stopped = after(OPENED, paused("stopped"), comment(), ci("failed"));

  expect([stopped, after(stopped, seen({ state: "merged" }))].map(stepOnWaking)).toEqual([undefined, "conclude"]);
});

test("so does one that was cancelled", () => {
  const cancelled = after(WAITING, { type: "run_finished", status: "cancelled" }, comment(), ci("failed"));

  expect([cancelled, after(cancelled, seen({ state: "merged" }))].map(stepOnWaking)).toEqual([undefined, "conclude"]);
});

describe("red CI", () => {
  const UNFIXED = after(OPENED, ci("failed"), ...HANDED);

  test("goes to the agent once for a commit, and again if a person resumes", () => {
    const stuck = after(UNFIXED, paused("ci_failed"));

    expect([nextStep(UNFIXED)?.step, stepOnWaking(stuck)]).toEqual(["pause_red", undefined]);
    expect(nextStep({ ...after(stuck, { type: "run_queued" }), status: "running" })?.step).toBe("hand_over_ci");
  });

  test("no longer holds the run once the job is run again", () => {
    expect(stepOnWaking(after(UNFIXED, paused("ci_failed"), ci("pending")))).toBe("wait");
  });

  test("has three attempts, which green CI gives back", () => {
    const fails = (run: Run, at: number) =>
      after(run, { type: "branch_updated", commit: commit(at), head: run.head!, is_new: true }, ci("failed", at));
    const third = after(fails(after(fails(UNFIXED, 2), ...HANDED), 3), ...HANDED);

    expect(nextStep(fails(third, 4))?.step).toBe("pause_red");
    expect(nextStep(fails(after(third, ci("passed", 3)), 4))?.step).toBe("hand_over_ci");
    const partly = seen({ commit: commit(3), jobs: [{ name: "lint", state: "passed" }] });
    expect(nextStep(fails(after(third, partly), 4))?.step).toBe("pause_red");
  });
});

describe("a yes to a stranger's commit", () => {
  const ASKED = after(
    OPENED,
    { type: "branch_moved", commit: commit(2), stranger: "eve" },
    { type: "approval_requested", approval: "a1", kind: "trust", title: "", commit: commit(2) },
  );
  const YES = {
    type: "approval_resolved",
    approval: "a1",
    kind: "trust",
    approved: true,
    by: "cli",
    comment: null,
  } as const;
  const LATER = { type: "branch_moved", commit: commit(3), stranger: "eve" } as const;

  test("is no yes to a merge", () => {
    const run = after(ASKED, YES);

    expect([nextStep(run)?.step, run.reviewed_commit]).toEqual(["take_in", OPENED.reviewed_commit]);
  });

  test("covers no later one, whichever is logged first", () => {
    expect([stepOnWaking(ASKED), stepOnWaking(after(ASKED, LATER))]).toEqual([undefined, "ask_trust"]);
    expect(nextStep(after(ASKED, LATER, YES))?.step).toBe("ask_trust");
  });
});

test.each<[string, NewEvent[], string, string]>([
  ["Waiting on #7", [], "Waiting", "merge_pull_request"],
  ["CI is running on #7", [ci("pending")], "Waiting", "merge_pull_request"],
  ["#7 is approved", [seen({ reviews: [{ author: "ann", verdict: "approved" }] })], "Waiting", "merge_pull_request"],
  ["A reply to post", [{ type: "reply_drafted", comment: 1, text: "Done" }], "Needs you", "merge_pull_request"],
  ["Can't reach the forge", [{ type: "forge_troubled", trouble: { kind: "offline", message: "" } }], "Waiting", "sync"],
  [
    "Signed out of the forge",
    [{ type: "forge_troubled", trouble: { kind: "signed_out", message: "" } }],
    "Needs you",
    "sync",
  ],
])("a waiting run says: %s", (words, events, group, action) => {
  const run = after(WAITING, ...events);

  expect([describeStatus(run), groupOf(run), actionsOf(run)[0]?.id]).toEqual([words, group, action]);
});

describe("the forge is asked", () => {
  const start = Date.parse(AT);
  const waitAfter = (run: Run, quietSeconds: number) =>
    (nextAskAt(run, start + quietSeconds * 1000)! - start) / 1000 - quietSeconds;

  test("less often the longer nothing happens, but every minute while CI runs", () => {
    expect([0, 100, 1000, 100_000].map((quiet) => waitAfter(WAITING, quiet))).toEqual([10, 20, 200, 600]);
    expect(waitAfter(after(WAITING, ci("pending")), 100_000)).toBe(60);
  });

  test("not before its rate limit ends", () => {
    const trouble = { kind: "limited", message: "", until: "2026-01-01T01:00:00.000Z" } as const;

    expect(waitAfter(after(WAITING, { type: "forge_troubled", trouble }), 0)).toBe(3600);
  });

  test("not at all for a run that doesn't follow", () => {
    expect(nextAskAt(runAfter("plan-to-pull-request", "run_finished"), undefined)).toBeUndefined();
  });
});
