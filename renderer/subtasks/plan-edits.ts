// A split run's plan while it is edited. It is kept as the text that approving sends, even while it can't be run.
import { readPlan, type PlannedSubtask } from "../../engine/contract/split-plan.ts";

const OPENING = "```json\n";
const PLAN_START = /^[ \t]*(?:(?:`{3,}|~{3,})[ \t]*jsonc?\s+)?\{\s*"subtasks"/im;

/** The list that `withSubtasks` wrote, exactly as it was typed. `readPlan` would trim it, or refuse it. */
export function typedSubtasks(edited: string): PlannedSubtask[] {
  const json = edited.slice(edited.lastIndexOf(OPENING) + OPENING.length, edited.lastIndexOf("```"));
  return (JSON.parse(json) as { subtasks: PlannedSubtask[] }).subtasks;
}

/** Why an edited plan can't be approved, if it can't. */
export function problemOfEdit(edited: string): string | undefined {
  for (const [index, { title, prompt }] of typedSubtasks(edited).entries()) {
    if (title.trim() === "") return `Subtask ${index + 1} needs a title.`;
    if (prompt.trim() === "") return `Subtask ${index + 1} needs a prompt.`;
  }
  const plan = readPlan(edited);
  return "problem" in plan ? plan.problem : undefined;
}

export function withBlank(subtasks: PlannedSubtask[]): PlannedSubtask[] {
  const ids = new Set(subtasks.map(({ id }) => id));
  let number = subtasks.length + 1;
  while (ids.has(`part-${number}`)) number += 1;
  return [...subtasks, { id: `part-${number}`, title: "", prompt: "", after: [], agent: undefined }];
}

/** Those that waited for it now wait for what it did, so that the rest keep their order. */
export function without(subtasks: PlannedSubtask[], gone: PlannedSubtask): PlannedSubtask[] {
  return subtasks
    .filter(({ id }) => id !== gone.id)
    .map((subtask) => {
      const after = subtask.after.flatMap((id) => (id === gone.id ? gone.after : id));
      return { ...subtask, after: [...new Set(after)].filter((id) => id !== subtask.id) };
    });
}

/** Where the list begins in an agent's reply, which may still be coming in, or -1. */
export function planStartIn(reply: string): number {
  return reply.search(PLAN_START);
}
