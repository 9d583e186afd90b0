// The subtasks in the plan of a split run: one `json` block among the plan's words.
import { parse, printParseErrorCode, type ParseError } from "jsonc-parser";
import { z } from "zod";
import { LIMITS } from "./limits.ts";
import { firstLine, listNames } from "./wording.ts";

const Id = z.preprocess(
  (value) => (typeof value === "number" ? String(value) : value),
  z.string().trim().min(1).max(64),
);

const PlannedSubtask = z.object({
  id: Id,
  title: z.string().trim().min(1).max(200),
  prompt: z.string().trim().min(1),
  after: z
    .array(Id)
    .nullish()
    .transform((ids) => [...new Set(ids)]),
  agent: z
    .string()
    .trim()
    .max(255)
    .nullish()
    .transform((agent) => agent || undefined),
});
export type PlannedSubtask = z.infer<typeof PlannedSubtask>;

const Plan = z.object({ subtasks: z.array(PlannedSubtask) });

/** A line break can't be inside a JSON string, so no fence that a prompt quotes begins a line. */
const BLOCK = /^\uFEFF?[ \t]*(`{3,}|~{3,})[ \t]*jsonc?[ \t]*\r?\n([^]*?)^[ \t]*\1[ \t]*$/gim;

export type PlanReading = { subtasks: PlannedSubtask[] } | { problem: string };

/** Gives the subtasks in the plan's own order, or a sentence on why they can't be run. */
export function readPlan(text: string): PlanReading {
  const blocks = blocksIn(text).map((match) => match[2] ?? "");
  const [json, another] = blocks.length === 0 && text.trim().startsWith("{") ? [text.trim()] : blocks;
  if (json === undefined) return { problem: 'The plan has no `json` code block with "subtasks" in it.' };
  if (another !== undefined) return { problem: 'The plan has more than one `json` code block with "subtasks" in it.' };
  const errors: ParseError[] = [];
  let value: unknown;
  try {
    value = parse(json, errors, { allowTrailingComma: true });
  } catch {
    return { problem: "The plan's JSON is nested too deeply." };
  }
  const [error] = errors;
  if (error) {
    const line = json.slice(0, error.offset).split("\n").length;
    return { problem: `The plan's JSON is broken on its line ${line}: ${printParseErrorCode(error.error)}.` };
  }
  const { data, error: wrong } = Plan.safeParse(value);
  if (!data) return { problem: describeIssue(wrong.issues[0]) };
  const problem = problemOf(data.subtasks);
  return problem ? { problem } : data;
}

/** The plan's words, without its list. */
export function wordsOfPlan(text: string): string {
  const [block] = blocksIn(text);
  if (!block) return text.trim().startsWith("{") ? "" : text;
  return (text.slice(0, block.index) + text.slice(block.index + block[0].length)).trim();
}

/** The plan with another list. */
export function withSubtasks(text: string, subtasks: PlannedSubtask[]): string {
  return `${wordsOfPlan(text)}\n\n\`\`\`json\n${JSON.stringify({ subtasks }, null, 2)}\n\`\`\`\n`.trimStart();
}

function blocksIn(text: string): RegExpExecArray[] {
  return [...text.matchAll(BLOCK)].filter(([, , json]) => json?.includes('"subtasks"'));
}

function describeIssue(issue: z.core.$ZodIssue | undefined): string {
  const [, index, field] = issue?.path ?? [];
  if (typeof index !== "number") return 'The plan\'s JSON must be an object whose "subtasks" is a list.';
  return `Subtask ${index + 1} has no valid ${field === undefined ? "form" : `"${String(field)}"`}. ${issue?.message}.`;
}

function problemOf(subtasks: PlannedSubtask[]): string | undefined {
  if (subtasks.length === 0) return "The plan has no subtasks.";
  if (subtasks.length > LIMITS.subtasks)
    return `The plan has ${subtasks.length} subtasks, and the most is ${LIMITS.subtasks}.`;
  const ids = subtasks.map(({ id }) => id);
  const twice = ids.find((id, index) => ids.indexOf(id) !== index);
  if (twice !== undefined) return `Two subtasks have the id "${twice}".`;
  for (const { id, after } of subtasks) {
    const unknown = after.find((other) => !ids.includes(other));
    if (unknown !== undefined)
      return `"${id}" waits for "${unknown}", which is no subtask's id. The ids are ${listNames(ids, LIMITS.subtasks)}.`;
  }
  const placed = new Set(inLevels(subtasks).flat());
  const stuck = subtasks.filter((each) => !placed.has(each));
  return stuck.length > 0 ? `Subtasks wait for each other in a cycle: ${cycleIn(stuck).join(" → ")}.` : undefined;
}

/** Each level waits only for the levels before it. Those that wait on a cycle are in none. */
export function inLevels<Item extends { id: string; after: readonly string[] }>(items: readonly Item[]): Item[][] {
  const levels: Item[][] = [];
  const placed = new Set<string>();
  for (;;) {
    const level = items.filter(({ id, after }) => !placed.has(id) && after.every((other) => placed.has(other)));
    if (level.length === 0) return levels;
    levels.push(level);
    for (const { id } of level) placed.add(id);
  }
}

/** @param stuck Each waits for another of them. */
function cycleIn(stuck: PlannedSubtask[]): string[] {
  const path: string[] = [];
  let next = stuck[0];
  while (next && !path.includes(next.id)) {
    const { id, after } = next;
    path.push(id);
    next = stuck.find((other) => after.includes(other.id));
  }
  const first = next?.id ?? "";
  return [...path.slice(path.indexOf(first)), first].map((id) => firstLine(id));
}
