import { randomUUID } from "node:crypto";
import type { World } from "./world.ts";

interface LaterRun {
  /** Added to `run_created`, and to its settings. */
  created?: object;
  settings?: object;
  events: object[];
  /** What every interface calls its state. */
  state: string;
}

const usage = { input_tokens: null, output_tokens: null, total_tokens: null, cost: null, currency: null };
const finished = { type: "run_finished", usage, active_ms: 0 };
const asked = { type: "approval_requested", approval: "a9" };

/** Runs as a later Vibe might store them, by their ids. */
export const LATER_RUNS: Record<string, LaterRun> = {
  "1a": {
    settings: { gates: ["deploy"], permissions: "reads", region: "north", budget: { turns: 3 } },
    events: [
      { type: "phase_started", phase: "smoke_test" },
      { type: "agent_started", agent: "scripted", session: "s", memory: "forked" },
      { type: "agent_plan", entries: [{ content: "Ship", status: "blocked" }] },
      { type: "document_written", kind: "design", by: "agent", text: "Boxes" },
      { type: "message_queued", message: "m9", kind: "forge_comment", by: "vibe", text: "Rename it" },
      { type: "approval_resolved", approval: "a1", kind: "vote", approved: true, by: "cli", comment: null },
      { type: "paused", code: "usage_limit", reason: "The limit lifts at noon.", resumes_at: "noon" },
    ],
    state: "Paused",
  },
  "2a": { events: [{ ...asked, kind: "vote", title: "Which port?" }], state: "Asks: Which port?" },
  "3a": { events: [{ ...finished, status: "done", outcome: "handed_over" }], state: "Handed over" },
  "4a": { events: [{ ...finished, status: "timed_out" }], state: "Timed out" },
  "5a": {
    events: [{ ...finished, status: "failed", error: { code: "fleet_full", message: "No room." } }],
    state: "Failed, can resume",
  },
  "6a": {
    settings: { workflow: "tournament" },
    events: [{ type: "phase_started", phase: "rounds" }],
    state: "Interrupted",
  },
  "7a": {
    created: { requires: ["fleets"] },
    events: [{ ...asked, kind: "merge", title: "Merge?" }],
    state: "Ready to merge",
  },
};

/** Stores them in a project that has no runs yet. */
export function storeLaterRuns(world: World): void {
  const commit = world.project.git("rev-parse", "HEAD");
  const changes = { files: 0, additions: 0, deletions: 0 };
  const known = { agent: "scripted", workflow: "quick", base: "main", gates: ["merge"], permissions: "ask" };
  world.project.write({ ".vibe/.gitignore": "*\n" });
  for (const [run, { created, settings, events }] of Object.entries(LATER_RUNS)) {
    const task = Number.parseInt(run);
    const lines = [
      {
        type: "run_created",
        uuid: randomUUID(),
        task,
        draft: false,
        title: `Later task ${task}`,
        prompt: `Later task ${task}`,
        images: [],
        settings: { ...known, checks: [], setup: [], copy: [], ...settings },
        ...created,
      },
      { type: "run_started", base_commit: commit, branch: `vibe/${run}-later`, worktree: world.data.file(run) },
      { type: "committed", commit, base_commit: commit, changes, files: ["a.txt"], cause: "shell" },
      ...events,
    ].map((event, index) => ({ schema: 1, seq: index + 1, at: new Date().toISOString(), event: { run, ...event } }));
    const log = lines.map((line) => `${JSON.stringify(line)}\n`).join("");
    world.project.write({ [`.vibe/tasks/00${task}-later/${run}/events.jsonl`]: log });
  }
}
