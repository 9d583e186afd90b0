// Logs that are written by hand, so that they need no process and leave out no type of event and no status.
import { Envelope, type NewEvent } from "../../engine/contract/events.ts";
import { fold } from "../../engine/contract/fold.ts";
import type { Run } from "../../engine/contract/run.ts";
import { PauseCode } from "../../engine/contract/values.ts";

export const BASE = "b".repeat(40);
export const HEAD = "a".repeat(40);
const FIX = "c".repeat(40);
const UUID = "6f1c1f0e-3b7a-4c53-9d0e-0a1b2c3d4e5f";
const DEV = "dev-0123abcd";
const changes = { files: 1, additions: 2, deletions: 0 };
const moved = { commit: HEAD, base_commit: BASE, changes };
const taken = { take_back: "t1", path: "a.txt", line: 3, before: HEAD, after: HEAD, by: "cli" };
const usage = { input_tokens: null, output_tokens: null, total_tokens: null, cost: null, currency: null };
const known = { agent: "wren", workflow: "quick", base: "main", gates: ["merge"], permissions: "ask" };
const settings = { ...known, checks: [], setup: [], copy: [] };

/** One event a second. */
export function logOf(events: NewEvent[], run = "1a"): Envelope[] {
  return events.map((event, index) =>
    Envelope.parse({ schema: 1, seq: index + 1, at: new Date(index * 1000).toISOString(), event: { ...event, run } }),
  );
}

export function runOf(events: NewEvent[], run?: string): Run {
  return fold(logOf(events, run))!;
}

export const task = (prompt: string, more = {}) => ({
  title: prompt,
  prompt,
  images: [],
  settings: { ...settings, ...more },
});
export const created = (more = {}, own = {}) => ({
  type: "run_created",
  uuid: UUID,
  task: 1,
  draft: false,
  ...task("Add a login", own),
  ...more,
});
export const say = (text: string) => ({ type: "agent_text", text });
export const tool = (call: string, title: string, more = {}) => ({
  type: "tool_called",
  call,
  tool: "tool",
  title,
  tool_kind: "read",
  input: {},
  paths: [],
  ...more,
});
export const returned = (call: string, more = {}) => ({
  type: "tool_returned",
  call,
  is_error: false,
  preview: "",
  output_chars: 0,
  output_file: `${call}.txt`,
  ...more,
});
export const asked = (kind: string, more = {}) => ({
  type: "approval_requested",
  approval: "a1",
  kind,
  title: "A question",
  ...more,
});
export const answered = (kind: string, more = {}) => ({
  type: "approval_resolved",
  approval: "a1",
  kind,
  approved: true,
  by: "tray",
  comment: null,
  ...more,
});
export const queued = (message: string, kind: string, text: string) => ({
  type: "message_queued",
  message,
  kind,
  by: "cli",
  text,
});
export const turn = (...messages: string[]) => ({ type: "turn_started", turn: 1, messages });
export const paused = (code: string) => ({ type: "paused", code, reason: "The reason for the pause." });
export const finished = (status: string, more = {}) => ({ type: "run_finished", status, usage, active_ms: 0, ...more });
export const phase = (name: string) => ({ type: "phase_started", phase: name });
export const result = (type: string, call: string, command: string, passed: boolean) => ({
  type,
  call,
  command,
  commit: HEAD,
  passed,
  exit_code: passed ? 0 : 1,
  duration_ms: 1200,
  preview: "2 tests broke",
  output_file: `${call}.txt`,
});

const started = { type: "run_started", base_commit: BASE, branch: "vibe/1a-add-a-login", worktree: "/worktrees/1a" };
const ready = [started, { type: "worktree_ready", copied: [".env"] }];
const turnEnded = { type: "turn_finished", turn: 1, stop_reason: "end_turn", complete: true };
const committed = { type: "committed", ...moved, files: ["login.ts"], cause: "agent" };
const building = [...ready, phase("build"), turn("task")];
const checked = [...building, turnEnded, committed, { type: "checks_passed", commit: HEAD }];
const atGate = [...checked, asked("merge", { commit: HEAD })];
const landing = [...atGate, answered("merge"), { type: "landing_started", commit: HEAD, base_commit: BASE }];
const landed = { type: "merged", commit: HEAD, branch: "vibe/1a", base: "main" };
const merged = [...landing, landed, finished("done", { outcome: "merged" })];
const kept = { type: "work_kept", ref: "refs/vibe/1a", commit: HEAD };
export const ordered = {
  type: "pull_request_requested",
  remote: "origin",
  branch: "login",
  title: "Login",
  draft: false,
  commit: HEAD,
  by: "cli",
};
const pushing = [...atGate, ordered, answered("merge"), { type: "push_started", commit: BASE, head: HEAD }];
const opened = {
  type: "pull_request_opened",
  url: "https://forge.invalid/1",
  remote: "origin",
  branch: "login",
  commit: HEAD,
};
const published = [...pushing, { ...opened, follow: true }];
const status = {
  state: "open",
  title: "Login",
  draft: false,
  base: "main",
  commit: HEAD,
  mergeable: "yes",
  reviews: [],
};
const seen = (more = {}) => ({ type: "pull_request_seen", status: { ...status, jobs: [], ...more } });
const followed = [...published, seen(), paused("pull_request")];
const commented = (comment: number, more = {}) => ({
  type: "comment_seen",
  comment,
  id: `comment/${comment}`,
  author: "mira",
  may_write: true,
  text_file: `comment-${comment}.txt`,
  url: opened.url,
  written_at: new Date(0).toISOString(),
  ...more,
});
const drafted = { type: "reply_drafted", comment: 1, text: "It is hashed now." };
const troubled = { type: "forge_troubled", trouble: { kind: "offline", message: "forge.invalid doesn't answer." } };
const fixed = [{ type: "run_queued" }, { ...committed, commit: FIX }, { type: "checks_passed", commit: FIX }];
const branchPushed = { type: "branch_pushed", remote: "origin", branch: "login", commit: HEAD };
const adopted = { ...opened, type: "pull_request_adopted", into: "origin", follow: true };
const fetched = { type: "forge_fetched", ...moved, source: "pull request #1" };
const reverted = { type: "reverted", commit: BASE, base: "main" };
const inTerminal = { type: "terminal_opened", ticket: UUID, by: "window" };
const spent = { type: "usage_reported", total_tokens: 1200 };
const plan = { type: "document_written", kind: "plan", by: "agent", text: "# The plan" };
const port = { name: "port", title: "Port", type: "integer", options: [], required: true };
const failure = { error: { code: "agent_failed", message: "The agent exited with 7.\nout of tokens" } };
const tested = { checks: ["npm test"] };
const failing = [
  ...building,
  turnEnded,
  committed,
  { type: "validation_started", call: "c1", command: "npm test", commit: HEAD },
  result("validation_finished", "c1", "npm test", false),
];
const redOnBase = { type: "base_checked", command: "npm test", commit: BASE, passed: false };
const after = (events: object[], own = {}) => runOf([created({}, own), ...events]);

const split = [
  ...ready,
  phase("plan"),
  plan,
  { type: "split_started" },
  { type: "worktree_removed" },
  ...["2a", "3a", "4a"].map((subtask) => ({
    type: "subtask_created",
    id: subtask,
    subtask,
    title: "A part",
    after: [],
  })),
  { type: "subtasks_started" },
  phase("subtasks"),
  paused("subtasks"),
];
const until = (code: string) => ({ ...paused(code), resumes_at: "2100-01-01T00:00:00.000Z" });

/** A run in each state that makes a difference to its actions. */
export const RUNS: Record<string, Run> = {
  draft: runOf([created({ draft: true })]),
  queued: after([]),
  preparing: after([started]),
  running: after(building),
  permission: after([...building, asked("permission", { command: "npm test" })]),
  "permission to edit": after([...building, asked("permission", { patch: "@@ -1 +1 @@" })]),
  question: after([...building, asked("question", { fields: [port] })]),
  "plan gate": after([...ready, phase("plan"), plan, asked("plan")], { workflow: "plan", gates: ["plan"] }),
  "merge gate": after(atGate),
  "merge gate with checks": after(atGate, tested),
  "a failing check": after([...failing, paused("checks_failed")], tested),
  "a check that fails on the base": after([...failing, redOnBase, paused("checks_failed")], tested),
  answered: after([...ready, phase("answer"), turn("task"), turnEnded, finished("done", { outcome: "answered" })], {
    workflow: "ask",
  }),
  landing: after(landing),
  pushing: after(pushing),
  ...Object.fromEntries(PauseCode.options.map((code) => [code, after([...building, paused(code)])])),
  "gate before a pull request": after(atGate, { land: "pull_request" }),
  "trust gate": after([{ ...fetched, stranger: "sam" }, adopted, asked("trust", { commit: HEAD })], { pr: opened.url }),
  pull_request: after(followed),
  "following, with a drafted reply": after([...followed, commented(1, { may_write: false }), drafted]),
  "following, offline": after([...followed, troubled]),
  "following, at work": after([...followed, { type: "run_queued" }, phase("build")]),
  "push gate": after([...followed, ...fixed, asked("merge", { commit: FIX, changes })]),
  "a push that failed": after([...followed, ...fixed, paused("pull_request_failed")]),
  ci_failed: after([...published, seen({ jobs: [{ name: "test", state: "failed" }] }), paused("ci_failed")]),
  pull_request_closed: after([...published, seen({ state: "closed" }), paused("pull_request_closed")]),
  "merged on the forge": after([
    ...followed,
    seen({ state: "merged" }),
    landed,
    finished("done", { outcome: "merged" }),
  ]),
  pushed: after([...pushing, branchPushed, finished("done", { outcome: "pushed" })]),
  budget: after([...building, spent, paused("budget")], { budget: { tokens: 1000 } }),
  in_terminal: after([...checked, inTerminal, paused("in_terminal")]),
  pull_request_failed: after([...pushing, paused("pull_request_failed")]),
  rejected: after([...checked, paused("rejected")]),
  "sign_in with a profile": after([...building, paused("sign_in")], { profile: "work" }),
  interrupted: after([...building, { type: "interrupted", reason: "Vibe was closed." }]),
  failed: after([...building, finished("failed", failure)]),
  cancelled: after([...building, finished("cancelled")]),
  merged: after(merged),
  "pull request": after([...pushing, opened, finished("done", { outcome: "pull_request" })]),
  discarded: after([...checked, kept, finished("done", { outcome: "discarded" })]),
  reverted: after([...merged, reverted]),
  split: after(split, { workflow: "split" }),
  "split, and stopped": after([...split, finished("cancelled")], { workflow: "split" }),
  "a merged subtask": runOf([created({ parent: "9a" }), ...merged]),
  "waiting for its time": after([until("scheduled")]),
  "waiting out a usage limit": after([...building, until("rate_limit")]),
  "from a later Vibe": runOf([created({ requires: ["fleets"] }), ...atGate]),
};

export const RIVAL = runOf([created(), ...atGate], "1b");

const rewind = { turn: 1, ...moved, ref: "refs/vibe/1a-rewound" };

/** No run would have all this, but each event is as the engine writes it. */
export const EVERY_EVENT = logOf([
  created({ draft: true }),
  { type: "draft_edited", ...task("Add a login form") },
  { type: "run_queued" },
  started,
  { type: "setup_started", call: "c1", command: "npm ci" },
  result("setup_finished", "c1", "npm ci", true),
  ready[1],
  { type: "worktree_lost" },
  { type: "place_awaited", reason: "No node has room" },
  { type: "place_entered", where: "on build-box", folder: "/vibe/work" },
  { type: "sandbox_blocked", kind: "domain", target: "example.com:443", allow: "example.com" },
  { type: "place_lost", where: "on build-box", fetched_at: "2026-01-02T03:04:05.000Z" },
  { type: "place_left", where: "on build-box" },
  { type: "stack_moved", on: "9a", below: { state: "open", commit: BASE }, is_same: false },
  { type: "wait_ended", by: "cli" },
  { type: "stack_left" },
  { type: "limit_reached", agent_name: "Wren", tried: true },
  { type: "split_started" },
  { type: "subtask_created", id: "form", subtask: "2a", title: "The form", after: [] },
  { type: "subtasks_started" },
  { type: "subtasks_gathered", commit: HEAD, changes },
  { type: "subtask_changed", subtask: "2a", outcome: "merged", usage, active_ms: 0 },
  { type: "subtasks_finished" },
  phase("plan"),
  { type: "session_lost", reason: "No such session." },
  { type: "agent_started", agent: "wren", session: "s1", memory: "briefed" },
  turn("task"),
  { type: "agent_thought", text: "Privately, " },
  { type: "agent_thought", text: "a form." },
  say("I will read "),
  say("the routes."),
  { type: "agent_plan", entries: [{ content: "Read", status: "in_progress" }] },
  tool("c2", "Read"),
  { ...tool("c2", "Read routes.ts"), type: "tool_updated" },
  returned("c2"),
  spent,
  turnEnded,
  { type: "edits_set_aside", ref: "refs/vibe/1a-aside", commit: HEAD, files: ["notes.txt"] },
  plan,
  asked("plan"),
  answered("plan", { approved: false, comment: "Use sessions" }),
  queued("m1", "rejection", "Use sessions"),
  queued("m2", "build", "Build it now."),
  { type: "phase_finished", phase: "plan", success: true },
  phase("build"),
  turn("m1", "m2"),
  tool("c3", "Bash", { command: "npm run migrate", tool_kind: "execute" }),
  asked("permission", { call: "c3", command: "npm run migrate" }),
  answered("permission"),
  returned("c3"),
  asked("question", { fields: [port] }),
  answered("question", { comment: "Port → 8080", answers: { port: 8080 } }),
  queued("m3", "follow_up", "Use Redux"),
  queued("m4", "follow_up", "Never mind"),
  { type: "message_edited", message: "m3", by: "cli", text: "Not Redux" },
  { type: "message_withdrawn", message: "m4", by: "cli" },
  { type: "message_hurried", message: "m3", by: "cli" },
  { type: "message_steered", message: "m3" },
  { ...turnEnded, complete: false, stopped: true },
  { type: "changes_taken", ...moved, staged: BASE, files: ["notes.txt"], digests: ["none"] },
  { type: "settings_changed", effort: "high", model: null, by: "cli" },
  { type: "options_reported", options: [] },
  { type: "context_reported", used: 31, size: 100 },
  { type: "context_compacted" },
  { type: "limit_reported", limit: { status: "near" } },
  { type: "agent_image", image: { file: "picture.png", mime: "image/png" } },
  { type: "agent_idled" },
  { type: "agent_stopped" },
  { type: "carried_on", to: "2a" },
  { type: "worktree_removed" },
  tool("c4", "Search the web"),
  { type: "recovering" },
  { type: "interrupted", reason: "Vibe was closed." },
  { type: "budget_changed", budget: { tokens: 5000 }, by: "tray" },
  { ...committed, cause: "outside" },
  { type: "files_left_out", files: ["big.bin"], reason: "It is over 50 MiB." },
  { type: "files_kept", folder: "/kept/1a", files: ["local.db"] },
  { type: "commit_message_proposed", text: "Add a login form" },
  { type: "caution_raised", text: "The change deletes every test." },
  { type: "validation_started", call: "c5", command: "npm test", commit: HEAD },
  result("validation_finished", "c5", "npm test", false),
  { type: "trial_started", call: "c6", command: "npm test", commit: BASE, with_tests: false },
  { ...result("trial_finished", "c6", "npm test", false), commit: BASE, with_tests: false },
  redOnBase,
  { type: "checks_waived", commit: HEAD, commands: ["npm test"], approved: false, by: "cli", comment: "It is flaky" },
  { type: "checks_excused", commit: HEAD, commands: ["npm test"] },
  { type: "checks_requested", setup: true, by: "cli" },
  { type: "checks_passed", commit: HEAD },
  { type: "evidence_gathered", commit: HEAD, test_files: 1, deleted_tests: ["old.test.ts"], check_files: ["Makefile"] },
  { type: "tests_tried", fail: true, detail: "npm test" },
  { type: "service_started", service: DEV, kind: "dev", command: "npm run dev", port: 20001, by: "cli" },
  { type: "dev_probed", service: DEV, answers: true, by: "cli" },
  { type: "service_ended", service: DEV, kind: "dev", reason: "exited with 1", failed: true, by: "cli" },
  { type: "processes_stopped", commands: ["node watch.js"] },
  { type: "teardown_started", call: "c7", command: "docker compose down" },
  result("teardown_finished", "c7", "docker compose down", false),
  phase("review"),
  { type: "agent_started", agent: "rook", session: "s2", memory: "fresh", reviewer: true },
  turn(),
  say('{"verdict":"request_changes"}'),
  {
    type: "review_finished",
    commit: HEAD,
    agent: "rook",
    approved: false,
    summary: "Nearly",
    findings: [{ text: "Hash it" }],
  },
  { type: "base_merged", ...moved },
  { type: "conflicts_found", files: ["routes.ts"] },
  paused("conflict"),
  inTerminal,
  { type: "terminal_closed" },
  { type: "rewind_started", ...rewind, by: "cli" },
  { type: "rewind_abandoned" },
  { type: "rewound", ...rewind },
  { type: "take_back_started", ...taken, undo: false },
  { type: "take_back_abandoned", reason: "a.txt could not be written." },
  { type: "taken_back", ...taken },
  { type: "put_back", ...taken },
  { type: "notice", message: "The agent reports no tokens." },
  finished("failed", failure),
  kept,
  finished("done", { outcome: "discarded", by: "tray" }),
  { type: "restored", ...moved, by: "cli" },
  { ...ordered, by: "tray" },
  { type: "push_started", commit: BASE, head: HEAD },
  branchPushed,
  opened,
  fetched,
  adopted,
  seen(),
  troubled,
  { ...troubled, trouble: null },
  commented(1, { place: { path: "login.ts", line: 3, side: "new" } }),
  commented(2, { author: "sam", may_write: false }),
  { type: "comments_released", comments: [2], by: "cli" },
  { ...queued("m5", "comments", "Hash it"), comments: [1, 2] },
  { ...queued("m6", "ci_failure", "The log"), jobs: ["test"] },
  queued("m7", "forge_context", "The issue"),
  turn("m5", "m6", "m7"),
  drafted,
  { type: "reply_dropped", comment: 1, by: "cli" },
  commented(3, { reply_to: 1 }),
  { type: "push_allowed", commit: HEAD },
  { type: "branch_updated", commit: FIX, head: HEAD, is_new: true },
  { type: "branch_moved", commit: BASE },
  { type: "commits_taken_in", commit: BASE, authors: ["Mira"] },
  { type: "forge_merge_requested", commit: BASE, method: "squash", by: "cli" },
  { type: "pull_request_left" },
  landing.at(-1),
  { type: "landing_abandoned" },
  landed,
  { type: "revert_started", commit: BASE, reverts: HEAD, base_commit: HEAD, by: "cli" },
  { type: "revert_abandoned" },
  reverted,
  { type: "pruned", bytes: 10 },
  { type: "unreadable", file: "events.jsonl" },
]);
