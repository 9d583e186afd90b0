import type { Project } from "../tasks/project.ts";
import { checkPlan, createSubtask } from "../tasks/subtasks.ts";
import type { Splitter } from "../workflows/work.ts";

export function splitterOf(project: Project): Splitter {
  return {
    check: (parent, plan) => checkPlan(project, parent, plan),
    create: (parent, subtask, after) => createSubtask(project, parent, subtask, after),
  };
}
