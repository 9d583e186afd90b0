// What a run's parts and stages decide together. It is all pure, so starting and resuming are one path.
import { VibeError, type ErrorBody } from "./errors.ts";
import { PARTS } from "./fold.ts";
import { refusal, wrongState, type CommandName } from "./parts/part.ts";
import { isAtGate, isQuestion, type Run } from "./run.ts";
import type { Stage } from "./stages/stage.ts";
import { DETOURS, workflowOf } from "./stages/workflows.ts";

export interface NextStep {
  stage: Stage;
  step: string;
}

/** What a running run needs next. Undefined for a run in any other status. */
export function nextStep(run: Run): NextStep | undefined {
  if (run.status !== "running") return undefined;
  const workflow = workflowOf(run);
  for (const stage of [...workflow.filter((each) => each.isUnfinished(run)), ...workflow]) {
    const step = stage.next(run);
    if (step) return { stage, step };
  }
  return undefined;
}

/** What the host that brought a run to a gate can find out while it waits, if anything. */
export function meanwhileStep(run: Run): NextStep | undefined {
  if (!isAtGate(run)) return undefined;
  for (const stage of workflowOf(run)) {
    const step = stage.meanwhile(run);
    if (step) return { stage, step };
  }
  return undefined;
}

/** The detour that the run is on. Whatever the run's status, somebody must see it through. */
export function detourOf(run: Run): Stage | undefined {
  return DETOURS.find((stage) => stage.isUnfinished(run));
}

/** The stage that has begun something which must be seen through before anything else happens to the run. */
export function unfinishedStage(run: Run): Stage | undefined {
  return detourOf(run) ?? workflowOf(run).find((stage) => stage.isUnfinished(run));
}

/** Why the run's owner would refuse a command now. Undefined if it would try it. */
export function refusalOf(run: Run, command: CommandName): ErrorBody | undefined {
  for (const part of [...PARTS, ...DETOURS, ...workflowOf(run)]) {
    const refused = part.refusalOf(run, command);
    if (refused) return refused;
  }
  return undefined;
}

/** Why the run's checks and setup can't be changed now. Undefined if they can. */
export function whyCommandsAreFixed(run: Run): ErrorBody | undefined {
  if (isQuestion(run)) return refusal(run, "is a question, and has no checks or setup.");
  if (run.status === "done" || unfinishedStage(run)?.phase === "merge")
    return wrongState(run, "Its change is being delivered, and has no checks to come.");
  return undefined;
}

export function allows(run: Run, command: CommandName): boolean {
  return refusalOf(run, command) === undefined;
}

export function requireAllowed(run: Run, command: CommandName): void {
  const refused = refusalOf(run, command);
  if (refused) throw VibeError.fromBody(refused);
}
