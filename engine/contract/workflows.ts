import type { Run } from "./run.ts";
import type { Gate, ProjectConfig, TaskWorkflow, UserConfig, Workflow } from "./settings.ts";
import { WORKFLOWS } from "./stages/workflows.ts";
import type { Phase } from "./values.ts";

export const WORKFLOW_PHASES = Object.fromEntries(
  Object.entries(WORKFLOWS).map(([name, stages]) => [name, [...new Set(stages.flatMap(({ phase }) => phase ?? []))]]),
) as Record<Workflow, Phase[]>;

/** Where a workflow asks unless the user says otherwise. */
export function defaultGates(workflow: Workflow): Gate[] {
  return (["plan", "merge"] as const).filter((gate) => WORKFLOW_PHASES[workflow].includes(gate));
}

/** A project's config can come with a clone, so it can add a gate but not remove one. */
export function configuredGates(workflow: Workflow, user: UserConfig, project: ProjectConfig): Gate[] {
  return [...new Set([...(user.gates ?? defaultGates(workflow)), ...(project.gates ?? [])])];
}

/** The project's workflow, unless it has no place for a gate at which the user's own would ask. */
export function configuredWorkflow(user: UserConfig, project: ProjectConfig): TaskWorkflow {
  const own = user.workflow ?? "quick";
  const wanted = project.workflow ?? own;
  const isLost = (gate: Gate): boolean =>
    WORKFLOW_PHASES[own].includes(gate) && !WORKFLOW_PHASES[wanted].includes(gate);
  return (user.gates ?? defaultGates(own)).some(isLost) ? own : wanted;
}

/** False for a workflow that a later Vibe added. */
export function hasPhase({ settings }: Run, phase: Phase): boolean {
  return WORKFLOW_PHASES[settings.workflow]?.includes(phase) ?? false;
}
