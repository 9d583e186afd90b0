// The groups of events by which a run changes state. Each function is pure: the caller appends what it gives.
import type { EventOf, NewEvent } from "./events.ts";
import type { Approval, Run } from "./run.ts";
import type { PauseCode, Phase } from "./values.ts";

export function enterPhase(run: Run, phase: Phase): NewEvent[] {
  if (run.phase === phase && run.progress.phase_open) return [];
  // Checks, review and merge close themselves when they succeed. The others succeed by giving way to the next.
  return [
    ...leavePhase(run, run.phase === "spec" || run.phase === "plan" || run.phase === "build"),
    { type: "phase_started", phase },
  ];
}

export function leavePhase({ phase, progress }: Run, success: boolean): NewEvent[] {
  return phase && progress.phase_open ? [{ type: "phase_finished", phase, success }] : [];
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

export function pause(run: Run, code: PauseCode, reason: string): NewEvent[] {
  return [...leavePhase(run, false), { type: "paused", code, reason }];
}

type Ending = Pick<EventOf<"run_finished">, "status" | "outcome" | "by" | "error">;

export function finish(run: Run, ending: Ending): NewEvent[] {
  const { usage, active_ms } = run;
  return [
    ...withdraw(run.approvals, ending.error?.message ?? `The run was ${ending.outcome ?? ending.status}.`),
    ...leavePhase(run, ending.outcome === "merged" || ending.outcome === "pull_request"),
    { type: "run_finished", ...ending, usage, active_ms },
  ];
}
