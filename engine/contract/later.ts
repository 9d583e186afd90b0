// What this Vibe makes of a run that a later one has written.
import { VibeError } from "./errors.ts";
import type { Approval, Run } from "./run.ts";
import { Workflow } from "./settings.ts";
import { ApprovalKind, Status, type Phase } from "./values.ts";
import { WORKFLOW_PHASES } from "./workflows.ts";

/** What a run may list in `requires` and still be driven here. */
const FEATURES: readonly string[] = ["forge", "waiting", "runners"];

/** Why this Vibe may only show a run, and must not drive, recover or change it. Undefined if it may. */
export function whyOnlyShown({ id, requires, settings: { workflow }, status }: Run): string | undefined {
  const lacking = [
    ...requires.filter((feature) => !FEATURES.includes(feature)).map((feature) => `the feature "${feature}"`),
    ...(Workflow.options.includes(workflow) ? [] : [`the workflow "${workflow}"`]),
    ...(Status.options.includes(status) ? [] : [`the status "${status}"`]),
  ];
  if (lacking.length === 0) return undefined;
  return `Run ${id} needs a newer Vibe: this one doesn't know ${lacking.join(" or ")}. Update Vibe to carry it on or change it.`;
}

/** Why this Vibe can't take an answer: it can't tell what a yes would do. Undefined if it can. */
export function whyUnanswerable(approval: Approval | undefined): string | undefined {
  if (!approval || ApprovalKind.options.includes(approval.kind)) return undefined;
  return `This Vibe doesn't know approvals of the kind "${approval.kind}". Update Vibe to answer it.`;
}

/** Why the run's next step needs a newer Vibe, which an interface says in place of offering that step. */
export function whyUpdateIsNeeded(run: Run): string | undefined {
  return whyOnlyShown(run) ?? whyUnanswerable(run.approvals[0]);
}

/** The status whose group, colour and mark a run gets. A later one can only come from `run_finished`, so it has ended. */
export function drawnStatus({ status }: Run): Status {
  return Status.options.includes(status) ? status : "cancelled";
}

/** The phases to draw. Of a later workflow, only the present one is known. */
export function drawnPhases({ settings: { workflow }, phase }: Run): Phase[] {
  if (Workflow.options.includes(workflow)) return WORKFLOW_PHASES[workflow];
  return phase ? [phase] : [];
}

export function refuseLaterRun(run: Run): void {
  const why = whyOnlyShown(run);
  if (why) throw new VibeError("wrong_state", why);
}
