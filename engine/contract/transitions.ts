// The groups of events by which a run changes state. Each function is pure: the caller appends what it gives.
import type { EventOf, NewEvent } from "./events.ts";
import { lifecycle } from "./parts/lifecycle.ts";
import { Wait, type Pause } from "./pause.ts";
import { phaseIs } from "./phases.ts";
import type { Remedy } from "./remedies.ts";
import type { Approval, Run } from "./run.ts";
import type { PauseCode, Phase } from "./values.ts";
import { commandInBrief } from "./wording.ts";

export function enterPhase(run: Run, phase: Phase): NewEvent[] {
  if (run.phase === phase && lifecycle.stateOf(run).phase_open) return [];
  return [...leavePhase(run, phaseIs("givesWay", run.phase)), { type: "phase_started", phase }];
}

export function leavePhase(run: Run, success: boolean): NewEvent[] {
  const { phase } = run;
  return phase && lifecycle.stateOf(run).phase_open ? [{ type: "phase_finished", phase, success }] : [];
}

/** Closes questions that nobody answered, and says why they lapsed. */
export function withdraw(approvals: Approval[], comment: string): NewEvent[] {
  return approvals.map(({ id: approval, kind }) => ({
    type: "approval_resolved",
    approval,
    kind,
    approved: false,
    withdrawn: true,
    by: "vibe",
    comment,
  }));
}

export function pause(run: Run, code: PauseCode, reason: string, remedy?: Remedy, name?: string): NewEvent[] {
  return [...leavePhase(run, false), { type: "paused", code, name, reason, remedy }];
}

export function pauseFor(run: Run, cause: Pause): NewEvent[] {
  const { code, title: name, message: reason, remedy } = cause;
  const resumes_at = cause instanceof Wait ? cause.until : undefined;
  // Waiting for its subtasks is all that a run does in that phase.
  return [
    ...(code === "subtasks" ? [] : leavePhase(run, false)),
    { type: "paused", code, name, reason, remedy, resumes_at },
  ];
}

type Ending = Pick<EventOf<"run_finished">, "status" | "outcome" | "by" | "error">;

export function finish(run: Run, ending: Ending): NewEvent[] {
  const { usage, active_ms } = run;
  return [
    ...withdraw(run.approvals, ending.error?.message ?? `The run was ${ending.outcome ?? ending.status}.`),
    ...leavePhase(run, ending.outcome !== undefined && ending.outcome !== "discarded"),
    { type: "run_finished", ...ending, usage, active_ms },
  ];
}

export function notices(messages: readonly string[]): NewEvent[] {
  return messages.map((message) => ({ type: "notice", message }));
}

export function noticeOfRemains(cause: string, command: string): NewEvent {
  return {
    type: "notice",
    message: `${cause}, so what "${commandInBrief(command)}" was to remove may still be there.`,
  };
}
