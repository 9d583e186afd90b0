import { VibeError } from "./errors.ts";
import { lifecycle } from "./parts/lifecycle.ts";
import { answered, type Approval, type Run } from "./run.ts";

/** The approval that a command answers, or an error that says what became of it. */
export function pendingApproval(run: Run, id: string): Approval {
  const approval = answered(run, { approval: id });
  if (approval) return approval;
  const last = lifecycle.stateOf(run).last_decision;
  // An approval is named for the seq at which it was asked.
  if (last && Number(/^a(\d+)$/.exec(id)?.[1]) <= run.seq) {
    const how = last.approval === id ? `: it was ${last.summary}` : "";
    throw new VibeError("already_decided", `Approval ${id} of run ${run.id} is already decided${how}.`);
  }
  throw new VibeError("not_found", `Run ${run.id} has no approval ${id}.`, {
    remedy: { action: "show", target: run.id },
  });
}
