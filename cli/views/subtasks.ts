import type { Run } from "../../engine/contract/run.ts";
import { readPlan, wordsOfPlan } from "../../engine/contract/split-plan.ts";
import { describeStatus } from "../../engine/contract/status.ts";
import { firstLine } from "../../engine/contract/wording.ts";
import { printableLine, printableLines } from "../terminal/printable.ts";
import { bold, dim, indent } from "../terminal/style.ts";
import { table } from "../terminal/table.ts";
import { inStatusColour } from "./status.ts";

const STATUS_CHARS = 50;

/** A split run's plan as a list, with each prompt whole, since a yes runs them all. */
export function planLines(text: string): string[] {
  const plan = readPlan(text);
  if ("problem" in plan) return printableLines(text);
  const entries = plan.subtasks.flatMap(({ id, title, prompt, after, agent }) => {
    const facts = [after.length > 0 && `after ${after.join(", ")}`, agent && `by ${agent}`].filter(Boolean).join(", ");
    return [
      "",
      `${bold(printableLine(`${id}: ${title}`))}${facts && dim(printableLine(` (${facts})`))}`,
      ...indent(printableLines(prompt)),
    ];
  });
  const words = wordsOfPlan(text);
  return words ? [...printableLines(words), ...entries] : entries.slice(1);
}

export function subtaskLines(subtasks: Run[]): string[] {
  return table(
    subtasks.map((run) => [
      run.id,
      printableLine(run.title),
      inStatusColour(run, firstLine(describeStatus(run), STATUS_CHARS)),
    ]),
  );
}
