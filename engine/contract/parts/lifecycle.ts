// What every run has, whatever its workflow: a task, a status, a phase, and questions for a person.
import { z } from "zod";
import { exhaustedPart } from "../budget.ts";
import type { EventOf, RunEvent } from "../events.ts";
import { canResume, hasEnded, isActive, type Run } from "../run.ts";
import type { Controls, Settings } from "../settings.ts";
import { describeAnswer, withoutTerminalCodes } from "../wording.ts";
import { definePart, wrongState } from "./part.ts";

const REMEMBERED_REQUESTS = 32;

const RESTORED = "The run is back, with the work that it had when it was discarded. Resume it, or send it a message.";

const TASK_FIELDS = ["title", "prompt", "prompt_file", "images", "settings", "agent", "base"] as const;
const STATUS_FIELDS = ["status", "outcome", "phase", "reason", "reason_code", "remedy", "approvals"] as const;

export const lifecycle = definePart({
  name: "lifecycle",
  fields: [...TASK_FIELDS, ...STATUS_FIELDS, "active_ms", "ended_at", "warning"],
  state: {
    schema: z.object({
      phase_open: z.boolean(),
      /** The latest pause's own name, if its code's would mislead. */
      pause_name: z.string().nullable(),
      last_decision: z.object({ approval: z.string(), summary: z.string() }).nullable(),
      /** The latest inbox commands applied, so that none is applied twice. */
      requests: z.array(z.string()),
    }),
    initial: { phase_open: false, pause_name: null, last_decision: null, requests: [] },
  },

  onEvery: (event, { run, state, at }) => ({
    active_ms: run.active_ms + activeTime(run, event, at),
    ...(event.request && { state: { requests: [...state.requests, event.request].slice(-REMEMBERED_REQUESTS) } }),
  }),
  on: {
    draft_edited: taskOf,
    run_queued: ({ agent, profile, model }, { run }) => ({
      status: "queued",
      outcome: null,
      ended_at: null,
      reason: null,
      reason_code: null,
      remedy: null,
      ...(agent && {
        agent,
        settings: {
          ...run.settings,
          agent,
          profile,
          model,
          ...(agent !== run.agent && { effort: undefined, options: undefined }),
        },
      }),
    }),
    run_started: () => ({ status: "running" }),
    // A pull request can be given another base, as a stacked one is when the one below it is merged.
    pull_request_seen: ({ status: { base } }) => ({ base }),
    phase_started: ({ phase }) => ({ phase, state: { phase_open: true } }),
    phase_finished: () => ({ state: { phase_open: false } }),
    budget_changed: ({ budget }, { run }) => ({ settings: { ...run.settings, budget } }),
    settings_changed: (change, { run }) => ({ settings: withControls(run.settings, change) }),
    approval_requested(event, { run, at }) {
      const { type: _type, run: _run, request: _request, approval: id, automatic, ...details } = event;
      if (automatic) return {};
      return { status: "waiting", approvals: [...run.approvals, { id, ...details, requested_at: at }] };
    },
    approval_resolved(answer, { run }) {
      const approvals = run.approvals.filter(({ id }) => id !== answer.approval);
      if (approvals.length === run.approvals.length) return {};
      const last_decision = { approval: answer.approval, summary: describeAnswer(answer) };
      return { approvals, status: approvals.length > 0 ? "waiting" : "running", state: { last_decision } };
    },
    reverted: (_event, { at }) => ({ outcome: "reverted", ended_at: at }),
    restored: ({ commit }) => ({
      outcome: null,
      ended_at: null,
      state: { pause_name: null },
      ...(commit ? { status: "paused", reason: RESTORED, reason_code: "restored" } : { status: "draft" }),
    }),
    paused: ({ code, name = null, reason, remedy = null }) => ({
      approvals: [],
      status: "paused",
      ended_at: null,
      reason: withoutTerminalCodes(reason),
      reason_code: code,
      remedy,
      state: { pause_name: name },
    }),
    interrupted: ({ reason }) => ({
      approvals: [],
      status: "interrupted",
      reason,
      reason_code: null,
      remedy: null,
      state: { phase_open: false },
    }),
    run_finished: ({ status, outcome = null, error }, { at }) => ({
      approvals: [],
      status,
      outcome,
      ended_at: status === "failed" ? null : at,
      reason: error ? withoutTerminalCodes(error.message) : null,
      reason_code: error?.code ?? null,
      remedy: error?.remedy ?? null,
    }),
    unreadable: ({ file }) => ({ warning: `${file} has a damaged line. The event on it is skipped.` }),
  },

  refuses: {
    edit: (run) => run.status !== "draft" && wrongState(run, "Only a draft can be edited. Send a follow-up instead."),
    start: (run) =>
      run.status !== "draft" && wrongState(run, canResume(run) ? "Resume it instead." : "Only a draft can be started."),
    resume(run) {
      if (run.status === "draft") return wrongState(run, "Start it instead.");
      if (!canResume(run)) return wrongState(run, "Only a stopped run can be resumed.");
      const spent = run.reason_code === "budget" && exhaustedPart(run, run.settings.budget);
      return !!spent && wrongState(run, `It has used its budget of ${spent}.`, { action: "budget", target: run.id });
    },
    send(run) {
      if (run.status === "draft") return wrongState(run, "Edit it or start it first.");
      const remedy = { action: "carry_on", target: run.id } as const;
      return (
        hasEnded(run) && wrongState(run, "Create a new task instead, which can carry its conversation on.", remedy)
      );
    },
    set: (run) => hasEnded(run) && wrongState(run, "Its agent has no more to do."),
    budget: (run) => run.status === "done" && wrongState(run, "It needs no budget."),
    cancel: (run) =>
      (run.status === "cancelled" || !(isActive(run) || canResume(run))) &&
      wrongState(run, "There is nothing to cancel."),
  },
});

export function taskOf(event: EventOf<"run_created" | "draft_edited">): Pick<Run, (typeof TASK_FIELDS)[number]> {
  const { title, prompt, prompt_file, images, settings } = event;
  return { title, prompt, prompt_file, images, settings, agent: settings.agent, base: settings.base };
}

function withControls(
  settings: Settings,
  {
    model = settings.model,
    effort = settings.effort,
    options = settings.options,
    permissions = settings.permissions,
    checks = settings.checks,
    setup = settings.setup,
  }: Controls,
): Settings {
  return { ...settings, model: model ?? undefined, effort: effort ?? undefined, options, permissions, checks, setup };
}

/** The id of the approval that was last answered or withdrawn. */
export function lastDecided(run: Run): string | undefined {
  return lifecycle.stateOf(run).last_decision?.approval;
}

/** Recovery can come days after a host died, so the time before its events is not counted. */
function activeTime(run: Run, event: RunEvent, at: string): number {
  const recovering =
    event.type === "recovering" ||
    event.type === "interrupted" ||
    (event.type === "tool_returned" && event.abandoned === true);
  if (run.status !== "running" || recovering) return 0;
  return Math.max(0, Date.parse(at) - Date.parse(run.updated_at)) || 0;
}
