import { expect, test, vi } from "vitest";
import {
  answered,
  asked,
  created,
  EVERY_EVENT,
  finished,
  logOf,
  ordered,
  paused,
  phase,
  queued,
  result,
  returned,
  RUNS,
  say,
  task,
  tool,
  turn,
} from "../../../e2e/conformance/logs.ts";
import { isSettled, markOf, wordsOf } from "./rows.ts";
import { Timeline } from "./timeline.ts";

function rowsOf(envelopes, viewer = "window") {
  const timeline = new Timeline(viewer);
  return envelopes.flatMap((envelope) => timeline.add(envelope));
}

const lines = (rows) => rows.filter(isSettled).map((row) => `${row.key} ${markOf(row)} ${wordsOf(row)}`);
const ask = asked("permission", { call: "c1", command: "npm test" });
const run = tool("c1", "Bash", { command: "npm test" });

test.each([
  [
    "text goes on under one key until another row comes",
    [say("A"), say("B"), run, say("C")],
    ["0 · A", "0 · B", "2 · C"],
  ],
  ["a new turn begins a new row", [say("A"), turn(), say("B")], ["0 · A", "1 · B"]],
  [
    "a call keeps its place, and settles when it ends",
    [run, tool("c2", "Read"), returned("c2"), returned("c1", { is_error: true })],
    ["1 ✓ Read", "0 ✗ npm test"],
  ],
  [
    "a command of several lines doesn't pass for its first",
    [tool("c1", "Bash", { command: "ls\nrm -r src" }), returned("c1")],
    ["0 ✓ ls …"],
  ],
  [
    "a stop ends the calls that were under way",
    [run, paused("budget")],
    ["0 … npm test · never finished", "1 · Paused: Budget reached"],
  ],
  [
    "an answer is on its call",
    [run, ask, answered("permission"), returned("c1")],
    ["0 ✓ npm test · allowed by you, from the tray"],
  ],
  [
    "the viewer's own interface isn't named",
    [asked("merge"), answered("merge", { by: "window" })],
    ["0 ✓ The merge was approved by you"],
  ],
  [
    "a policy's answer isn't shown",
    [run, { ...ask, automatic: true }, answered("permission", { by: "policy" }), returned("c1")],
    ["0 ✓ npm test"],
  ],
  [
    "an answer whose call is unknown has its own row",
    [ask, answered("permission", { approved: false })],
    ["0 · npm test · denied by you, from the tray"],
  ],
  [
    "a pull request doesn't read as a merge",
    [asked("merge"), ordered, answered("merge")],
    ["0 ✓ You asked for a pull request from the CLI"],
  ],
  [
    "a message is placed where the agent got it, once",
    [queued("m1", "follow_up", "Also this"), say("A"), turn("m1"), turn("m1")],
    ["0 · A", "1 · Also this"],
  ],
  [
    "a hook's refusal is a check with no start",
    [result("validation_finished", "c1", "pre-commit", false)],
    ["0 ✗ Check: pre-commit"],
  ],
  [
    "a reviewer who is asked again is said to be",
    [phase("review"), say("Fine"), say("!"), turn()],
    ["0 · The reviewer's reply", "1 ! The verdict could not be read, so it was asked for again"],
  ],
  [
    "an edit replaces the task, unless it leaves it the same",
    [created(), { type: "draft_edited", ...task("Add a login") }, { type: "draft_edited", ...task("Add SSO") }],
    ["0 · Add a login", "0 · Add SSO"],
  ],
  ["a cancel says where it came from", [finished("cancelled", { by: "cli" })], ["0 · Cancelled from the CLI"]],
])("%s", (_rule, events, expected) => {
  expect(lines(rowsOf(logOf(events)))).toEqual(expected);
});

test("a call's time starts when it is allowed", () => {
  const rows = rowsOf(logOf([run, ask, answered("permission"), returned("c1")]));
  expect(rows.at(-1)).toMatchObject({ at: new Date(0).toISOString(), durationMs: 1000 });
});

test("it names what is under way: the latest call, or thinking", () => {
  const timeline = new Timeline("cli");
  const events = [{ type: "agent_thought", text: "Hm" }, run, tool("c2", "Read"), returned("c2"), returned("c1")];
  const busy = logOf(events).map((envelope) => timeline.add(envelope) && timeline.busyWith);
  expect(busy).toEqual(["Thinking", "npm test", "Read", "npm test", undefined]);
});

test("an event of a later Vibe has no row", () => {
  const [envelope] = logOf([say("")]);
  expect(rowsOf(["shell_opened", "constructor"].map((type) => ({ ...envelope, event: { type } })))).toEqual([]);
});

test("a log can be read from any of its events", () => {
  const last = wordsOf(rowsOf(EVERY_EVENT).at(-1));
  for (const index of EVERY_EVENT.keys()) expect(wordsOf(rowsOf(EVERY_EVENT.slice(index)).at(-1))).toBe(last);
});

test("the words of every event", ({ onTestFinished }) => {
  vi.stubEnv("TZ", "UTC");
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(lines(rowsOf(EVERY_EVENT))).toMatchInlineSnapshot(`
    [
      "0 · Add a login",
      "0 · Add a login form",
      "1 ✓ Setup: npm ci",
      "2 ✓ Copied .env",
      "3 ! The worktree was gone, so it is rebuilt from the branch",
      "4 ! Waiting for the runner: No node has room",
      "5 ✓ Working on build-box",
      "6 ! The sandbox blocked a connection to example.com:443",
      "7 ! The run's files on build-box are gone. It goes on from what was fetched on Fri, Jan 2, 03:04 UTC, and any later edit is lost",
      "8 · Stacked on 9a, which is at bbbbbbb",
      "9 ✓ You started it without waiting from the CLI",
      "10 ! Wren reached its usage limit",
      "11 · Subtask 2a: The form",
      "12 ✓ 2a was merged into this run's branch",
      "13 ✓ Every subtask has ended",
      "14 ! The agent could not reopen its conversation",
      "15 · The agent began a new conversation, and was briefed from the run's log",
      "16 · Thinking",
      "17 · I will read ",
      "17 · the routes.",
      "18 ✓ Read routes.ts",
      "19 ! Set aside edits to notes.txt",
      "20 ✓ The plan was written",
      "21 · The plan was sent back by you, from the tray",
      "22 · Use sessions",
      "23 · The agent was told to build",
      "24 ✓ npm run migrate · allowed by you, from the tray",
      "25 · Port → 8080",
      "26 · Not Redux",
      "27 · The turn was stopped for your message",
      "28 · Began with your uncommitted edits to notes.txt",
      "29 ✓ Set model to the default, effort to high from the CLI",
      "30 · The agent compacted its context, and keeps a summary of what came before",
      "31 · An image",
      "32 · The conversation is carried on in 2a",
      "33 … Search the web · never finished",
      "34 ✗ Interrupted",
      "35 ✓ The budget was changed from the tray",
      "36 · Saved edits made outside the agent: login.ts",
      "37 ! Not in the change: big.bin",
      "38 · Kept outside git: local.db",
      "39 ! The change deletes every test.",
      "40 ✗ Check: npm test",
      "41 ✗ On the base: npm test",
      "42 ! npm test also fails on the base, without this change",
      "43 ! You chose from the CLI to go on despite npm test",
      "44 ✓ You asked for the setup and the checks again from the CLI",
      "45 ✓ The new tests fail without this change (npm test)",
      "46 · Started the dev server at http://localhost:20001",
      "47 ! The dev server exited with 1",
      "48 · Stopped what the agent left running: node watch.js",
      "49 ✗ Teardown: docker compose down",
      "50 · A reviewer began to read the change",
      "51 · The reviewer's reply",
      "52 ✗ The reviewer asked for changes · 1 finding",
      "53 ✓ The base branch had moved, and merged in cleanly",
      "54 ! The base branch conflicts in routes.ts",
      "55 · Paused: A conflict needs your choice",
      "56 · The run passed to your terminal",
      "57 · The run came back from your terminal",
      "58 · The files went back to the end of turn 1",
      "59 ! The files were left as they were",
      "60 · You took back the change to a.txt at line 3, from the CLI",
      "61 · You put back the change to a.txt at line 3, from the CLI",
      "62 ! The agent reports no tokens.",
      "63 ✗ Failed: The agent exited with 7.",
      "64 · Discarded from the tray",
      "65 · Brought back",
      "66 ✓ You asked for a pull request from the tray",
      "67 ✓ Pushed login to origin",
      "68 ✓ Opened a pull request: https://forge.invalid/1",
      "69 · Began from pull request #1 at aaaaaaa",
      "70 ! Can't reach the forge",
      "71 ✓ The forge answers again",
      "72 · mira commented on login.ts:3",
      "73 · sam commented. It is held, as they are not known to have write access",
      "74 ✓ You let the agent have 1 comment from the CLI",
      "75 · The comments went to the agent",
      "76 · CI failed, and its log went to the agent",
      "77 · The agent got the text and the comments from the forge",
      "78 · The agent drafted a reply to comment 1",
      "79 · You dropped the reply to comment 1 from the CLI",
      "80 ✓ Your reply to comment 1 was posted",
      "81 ✓ Your config lets this fix for CI be pushed unasked",
      "82 ✓ Pushed ccccccc",
      "83 · Took in what Mira pushed to the branch",
      "84 ✓ You asked the forge to merge it from the CLI",
      "85 ✓ Landed on main as aaaaaaa",
      "86 · Undone on main by bbbbbbb",
      "87 ! An event is missing here: events.jsonl has a damaged line",
    ]
  `);
});

test("a switch names the agent, and a past pause keeps its reason without colour codes", () => {
  const rows = rowsOf(
    logOf([
      { ...paused("checks_failed"), reason: "\u001b[31m2 failed\u001b[0m" },
      { type: "run_queued", agent: "codex", agent_name: "Codex", profile: "work" },
      { type: "run_queued" },
    ]),
  );
  expect(rows).toMatchObject([
    { text: "Paused: Checks still fail", detail: "2 failed" },
    { text: "Switched to Codex · profile work" },
  ]);
});

test.for([
  [
    "the review ends among them",
    [say("{}"), { type: "phase_finished", phase: "review", success: true }],
    "merge",
    "reply",
  ],
  ["the review is still under way", [say("{}")], "review", "reply"],
  [
    "the review begins later",
    [say("Done"), { type: "phase_finished", phase: "build", success: true }, phase("review")],
    "review",
    "text",
  ],
])("of a run's latest events, a reviewer's JSON is known as such when %s", ([, events, now, type]) => {
  const timeline = new Timeline("window");
  const latest = logOf(events);
  timeline.joinAt(latest, { ...RUNS.running, phase: now });
  expect(timeline.add(latest[0])).toMatchObject([{ type }]);
});
