import { readPlan, wordsOfPlan } from "../../../engine/contract/split-plan.ts";

/** A split run's plan as plain text, with each prompt whole, since a yes runs them all. */
export function planAsList(text: string): string {
  const plan = readPlan(text);
  if ("problem" in plan) return text;
  const entries = plan.subtasks.map(({ id, title, prompt, after, agent }) => {
    const facts = [after.length > 0 && `after ${after.join(", ")}`, agent && `by ${agent}`].filter(Boolean).join(", ");
    return `${id}: ${title}${facts && ` (${facts})`}\n${prompt.replace(/^/gm, "    ")}`;
  });
  return `${[wordsOfPlan(text), ...entries].filter(Boolean).join("\n\n")}\n`;
}
