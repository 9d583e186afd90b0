// An agent's questions, and a person's answers to them.
import { z } from "zod";
import { VibeError } from "./errors.ts";
import { count, firstLine, listNames } from "./wording.ts";

const Option = z.object({ value: z.string(), label: z.string(), description: z.string().optional() });

/** One thing that an agent asks. */
export const QuestionField = z.object({
  /** The key of its answer. */
  name: z.string(),
  title: z.string(),
  description: z.string().optional(),
  /** `choice` takes one of the options, and `choices` any number of them. */
  type: z.enum(["text", "number", "integer", "boolean", "choice", "choices"]),
  options: z.array(Option),
  required: z.boolean(),
  /** The key of an answer in the person's own words, if one is taken beside the options. */
  other: z.string().optional(),
});
export type QuestionField = z.infer<typeof QuestionField>;

/** One for each field, in order. An empty one leaves its field out. */
export const Answers = z.array(z.union([z.string(), z.array(z.string())]));
export type Answers = z.infer<typeof Answers>;

/** What the agent is given, by each field's `name` or `other`. */
export const AnswerContent = z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.array(z.string())]));
export type AnswerContent = z.infer<typeof AnswerContent>;

const YES_OR_NO: QuestionField["options"] = [
  { value: "true", label: "Yes" },
  { value: "false", label: "No" },
];

export function optionsOf({ type, options }: QuestionField): QuestionField["options"] {
  return type === "boolean" ? YES_OR_NO : options;
}

/** The question itself, where a field's title is only a heading. */
export function wordsOfField({ title, description }: QuestionField): string {
  return description ? `${title}: ${description}` : title;
}

/** Reads answers as people type them: an option by its label, value or number, and several with commas between. */
export function readAnswers(fields: QuestionField[], answers: Answers): { content: AnswerContent; summary: string } {
  if (answers.length > fields.length) {
    const problem = `The question has ${count(fields.length, "field")}, and got ${count(answers.length, "answer")}.`;
    throw new VibeError("invalid_input", `${problem} Give one for each, in quotes if it has several words.`);
  }
  const read = fields.flatMap((field, index) => {
    const parts = partsOf(field, answers[index] ?? "");
    if (parts.length === 0 && field.required) throw refusal(field, "needs an answer.");
    return parts.length > 0 ? { field, ...readField(field, parts) } : [];
  });
  if (read.length === 0 && fields.length > 0)
    throw new VibeError("invalid_input", "Give an answer, or skip the question.");
  return {
    content: Object.fromEntries(read.flatMap(({ entries }) => entries)),
    summary: read.map(({ field, shown }) => `${wordsOfField(field)}\n→ ${shown}`).join("\n"),
  };
}

function partsOf(field: QuestionField, answer: Answers[number]): string[] {
  const pieces = typeof answer === "string" && field.type === "choices" ? answer.split(",") : [];
  const isList =
    pieces.length > 1 && !optionIn(field, String(answer)) && pieces.every((piece) => optionIn(field, piece));
  return (isList ? pieces : [answer].flat()).map((part) => part.trim()).filter(Boolean);
}

function optionIn(field: QuestionField, typed: string): QuestionField["options"][number] | undefined {
  const options = optionsOf(field);
  const wanted = typed.trim().toLowerCase();
  return (
    options.find(({ value }) => value === typed) ??
    options.find(({ value, label }) => label.toLowerCase() === wanted || value.toLowerCase() === wanted) ??
    (/^\d+$/.test(wanted) ? options[Number(wanted) - 1] : undefined)
  );
}

function readField(
  field: QuestionField,
  parts: string[],
): { entries: [string, AnswerContent[string]][]; shown: string } {
  const { name, type, other } = field;
  const text = parts.join(", ");
  if (type === "text") return { entries: [[name, text]], shown: text };
  if (type === "number" || type === "integer") {
    const isRight = type === "number" ? Number.isFinite(Number(text)) : Number.isInteger(Number(text));
    if (!isRight) throw refusal(field, type === "number" ? "takes a number." : "takes a whole number.");
    return { entries: [[name, Number(text)]], shown: text };
  }
  const chosen = [...new Set(parts.flatMap((part) => optionIn(field, part) ?? []))];
  const own = parts.filter((part) => !optionIn(field, part)).join(", ");
  if ((own && !other) || (type !== "choices" && parts.length > 1)) {
    const labels = listNames(
      optionsOf(field).map(({ label }) => label),
      20,
    );
    throw refusal(field, `takes ${type === "choices" ? "any" : "one"} of: ${labels}.`);
  }
  const values = chosen.map(({ value }) => value);
  const [first] = values;
  const entries: [string, AnswerContent[string]][] = own && other ? [[other, own]] : [];
  if (first !== undefined)
    entries.push([name, type === "choices" ? values : type === "boolean" ? first === "true" : first]);
  return { entries, shown: [...chosen.map(({ label }) => label), own].filter(Boolean).join(", ") };
}

function refusal({ title }: QuestionField, problem: string): VibeError {
  return new VibeError("invalid_input", `"${firstLine(title)}" ${problem}`);
}
