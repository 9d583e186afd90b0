import { expect, test } from "vitest";
import { LOG_NAMES, readLog } from "../../e2e/support/recorded.ts";
import { clockTime, digestOf, isNews, type RunStory } from "./digest.ts";
import type { Envelope, NewEvent } from "./events.ts";
import { fold } from "./fold.ts";

const EVER = "2000-01-01T00:00:00Z";

function story(events: Envelope[], id = "1a"): RunStory {
  return { run: { ...fold(events)!, id }, events };
}

function upTo(name: string, type: NewEvent["type"]): Envelope[] {
  const log = readLog(name);
  return log.slice(0, log.findIndex(({ event }) => event.type === type) + 1);
}

/** A run in its first turn, and then these events, a minute apart from 23:00 on. */
function night(...events: NewEvent[]): RunStory {
  const start = upTo("undo", "turn_started");
  const rest = events.map((event, index) => ({
    schema: 1 as const,
    seq: start.length + index + 1,
    at: `2040-01-01T23:0${index}:00.000Z`,
    event: { ...event, run: "1a" },
  }));
  return story([...start, ...rest]);
}

const texts = (stories: RunStory[], since = EVER) => digestOf(stories, since).map(({ text }) => text);

test("the recorded runs are summed up, and the events that are no news change nothing", () => {
  const stories = LOG_NAMES.map((name) => story(readLog(name)));
  const onlyNews = stories.map(({ run, events }) => ({ run, events: events.filter(isNews) }));

  expect(digestOf(onlyNews, EVER)).toEqual(digestOf(stories, EVER));
  const names = ["ask", "checks-fail", "conflict", "draft", "failure", "followed-to-merge"];
  expect(Object.fromEntries(names.map((name) => [name, texts([story(readLog(name))])]))).toMatchInlineSnapshot(`
    {
      "ask": [
        "1a got an answer",
      ],
      "checks-fail": [
        "1a went back to the agent to fix failing checks",
        "1a paused: Checks still fail",
      ],
      "conflict": [
        "1a met a conflict in file",
        "1a merged into main",
      ],
      "draft": [],
      "failure": [
        "1a failed: scripted exited with code 1. Try again once the cause is cleared. Its last output:",
      ],
      "followed-to-merge": [
        "1a opened https://github.com/dev/project/pull/2",
        "1a went back to the agent to fix failing checks",
        "1a got 1 comment on the forge",
        "1a passed the checks and merged into main",
      ],
    }
  `);
});

test("runs to which the same happened share a line", () => {
  const merged = upTo("undo", "merged");
  const stories = Array.from({ length: 8 }, (_, index) => story(merged, `${index + 1}a`));

  expect(texts(stories.slice(0, 2))).toEqual([expect.stringMatching(/^1a and 2a .*merged into main$/)]);
  expect(texts(stories)).toEqual([expect.stringMatching(/^1a, 2a, 3a, 4a, 5a and 3 more .*merged into main$/)]);
});

test("a request is news only while it waits, and a command of several lines doesn't pass for its first", () => {
  const asked = {
    type: "approval_requested",
    approval: "p",
    kind: "permission",
    title: "",
    command: "ls\nrm x",
  } as const;
  const answered = {
    type: "approval_resolved",
    approval: "p",
    kind: "permission",
    approved: true,
    by: "cli",
    comment: null,
  } as const;

  expect(texts([night(asked)])).toEqual(["1a asked to run ls …"]);
  expect(texts([night(asked, answered)])).toEqual([]);
});

test("a usage limit and who took over are one line", () => {
  const limit = { type: "paused", code: "rate_limit", reason: "Used up." } as const;
  const handOver = { type: "run_queued", agent: "codex", agent_name: "Codex", reason: "It is the fallback." } as const;

  expect(digestOf([night(limit)], EVER)).toMatchObject([{ text: "1a reached a usage limit", tone: "asking" }]);
  expect(texts([night(limit, handOver)])).toEqual(["1a reached a usage limit, and Codex took over"]);
  const reached = { type: "limit_reached", agent_name: "Claude Code", tried: true } as const;
  const wait = { ...limit, resumes_at: "2040-01-02T03:00:00.000Z" };
  const again = { type: "run_queued", reason: "Its time has come." } as const;
  expect(texts([night(reached, handOver)])).toEqual(["1a reached the usage limit of Claude Code, and Codex took over"]);
  expect(digestOf([night(reached, wait, again, reached, wait)], EVER)).toMatchObject([
    { text: "1a reached the usage limit of Claude Code", tone: "waiting" },
  ]);
});

test("a stacked run names the run below, and a pause that the user has ended is no news", () => {
  const stacked = (...events: NewEvent[]): RunStory => {
    const { run, ...rest } = night(...events);
    return { ...rest, run: { ...run, id: "2a", settings: { ...run.settings, stacked_on: "1a" } } };
  };
  const waits = { type: "paused", code: "stacked", reason: "", name: "Lands after 1a" } as const;
  const woken = { type: "run_queued", reason: "The run that it is stacked on was discarded." } as const;
  const broken = { type: "paused", code: "stack_broken", reason: "" } as const;

  expect(digestOf([stacked(waits)], EVER)).toMatchObject([{ text: "2a began to wait for 1a", tone: "waiting" }]);
  expect(digestOf([stacked(waits, woken, broken)], EVER)).toMatchObject([
    { text: "2a paused, since 1a was discarded", tone: "asking" },
  ]);
  expect(texts([stacked(broken, { type: "run_finished", status: "done", outcome: "discarded" })])).toEqual([]);
});

test("a run whose turn has come has begun, though its wait began before the look", () => {
  const held = night(
    { type: "paused", code: "after", reason: "" },
    { type: "run_queued", reason: "Its turn has come." },
  );

  expect(texts([held], "2040-01-01T23:00:30Z")).toEqual(["1a began to work"]);
});

test("only what came after the look is told, whatever zone that time is written in", () => {
  const stories = [
    night({ type: "interrupted", reason: "" }, { type: "run_queued" }, { type: "paused", code: "budget", reason: "" }),
  ];

  expect(texts(stories, "2040-01-01T22:59:00Z")).toEqual(["1a got interrupted", "1a paused: Budget reached"]);
  expect(texts(stories, "2040-01-02T00:00:00+01:00")).toEqual(["1a paused: Budget reached"]);
  expect(texts(stories, "2040-01-01T23:02:00Z")).toEqual([]);
});

test("a time has its day unless that is the reader's today", () => {
  const now = Date.parse("2027-01-05T03:00:00Z");

  expect(clockTime("2027-01-04T23:31:00Z", now, "America/New_York")).toBe("18:31");
  expect(clockTime("2027-01-04T23:31:00Z", now, "UTC")).toBe("Mon 4 Jan, 23:31");
  expect(clockTime("2026-12-31T06:00:00Z", now, "UTC")).toBe("Thu 31 Dec 2026, 06:00");
});

test("any number of tries at a full runner are one line, and none once the run has room", () => {
  const full: NewEvent = {
    type: "paused",
    code: "runner_full",
    reason: "No room.",
    resumes_at: "2040-01-02T00:00:00Z",
  };
  const again: NewEvent = { type: "run_queued", reason: "The runner may have room now." };

  expect(texts([night(full, again, full, again, full)])).toEqual(["1a found no room on the runner yet"]);
  expect(texts([night(full, again, full, again)])).toEqual([]);
});
