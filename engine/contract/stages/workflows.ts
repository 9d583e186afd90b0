import type { Run } from "../run.ts";
import type { Workflow } from "../settings.ts";
import { answer } from "./answer.ts";
import { build } from "./build.ts";
import { checks } from "./checks.ts";
import { discard } from "./discard.ts";
import { plan, spec, split } from "./documents.ts";
import { gate } from "./gate.ts";
import { merge } from "./merge.ts";
import { news } from "./news.ts";
import { pullRequest } from "./pull-request.ts";
import { review } from "./review.ts";
import { rewind } from "./rewind.ts";
import { setup } from "./setup.ts";
import { source } from "./source.ts";
import { stack, stackOrder } from "./stack.ts";
import type { Stage } from "./stage.ts";
import { subtasks } from "./subtasks.ts";
import { takeBack } from "./take-back.ts";
import { terminal } from "./terminal.ts";
import { undo } from "./undo.ts";

/** The first stage with a step to take gets the run. After each step, they are all asked again from the top. */
export const WORKFLOWS: Record<Workflow, Stage[]> = {
  quick: [source, setup, stack, news, build, checks, gate, stackOrder, pullRequest, merge],
  plan: [source, setup, plan, stack, news, build, checks, gate, stackOrder, pullRequest, merge],
  full: [source, setup, spec, plan, stack, news, build, checks, review, gate, stackOrder, pullRequest, merge],
  ask: [source, setup, answer],
  split: [source, setup, split, subtasks, stack, news, build, checks, gate, stackOrder, pullRequest, merge],
};

/** Stages that a person's command takes any run through. They have no steps for the driver. */
export const DETOURS: Stage[] = [terminal, rewind, takeBack, discard, undo];

export const STAGES: Stage[] = [...new Set([...DETOURS, ...Object.values(WORKFLOWS).flat()])];

/** None for a workflow that a later Vibe added. */
export function workflowOf({ settings: { workflow } }: Run): Stage[] {
  return Object.hasOwn(WORKFLOWS, workflow) ? WORKFLOWS[workflow] : [];
}
