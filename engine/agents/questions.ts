// The two ways in which agents ask: ACP's forms, and a list of questions on a permission request.
import { z } from "zod";
import type { AnswerContent, QuestionField } from "../contract/questions.ts";

export interface Question {
  title: string;
  fields: QuestionField[];
}

/** A field named `x_custom` takes the person's own words in place of the options of `x`. */
const OWN_WORDS = "_custom";

const Text = z.string().nullish();
const Titled = z.array(z.object({ const: z.string(), title: Text, description: Text })).nullish();
const Choices = z.object({
  enum: z.array(z.string()).nullish(),
  oneOf: Titled,
  anyOf: Titled,
});
const Property = z.object({
  ...Choices.shape,
  type: z.string(),
  title: Text,
  description: Text,
  items: Choices.nullish(),
});
const Form = z.object({
  mode: z.literal("form").optional(),
  message: z.string(),
  requestedSchema: z.object({
    properties: z.record(z.string(), Property).default({}),
    required: z.array(z.string()).nullish(),
  }),
});

const TYPES: Partial<Record<string, QuestionField["type"]>> = {
  string: "text",
  number: "number",
  integer: "integer",
  boolean: "boolean",
  array: "choices",
};

/** Undefined for a request that is no form, or has a field that Vibe can't draw. */
export function questionInForm(request: unknown): Question | undefined {
  const form = Form.safeParse(request).data;
  if (!form) return undefined;
  const { properties, required } = form.requestedSchema;
  const fields: QuestionField[] = [];
  for (const [name, property] of Object.entries(properties)) {
    if (fields.some(({ other }) => other === name)) continue;
    const choices = property.items ?? property;
    const listed =
      choices.oneOf ??
      choices.anyOf ??
      choices.enum?.map((value) => ({ const: value, title: value, description: null }));
    const options = (listed ?? []).map((option) => ({
      value: option.const,
      label: option.title ?? option.const,
      description: option.description || undefined,
    }));
    const type = property.type === "string" && options.length > 0 ? "choice" : TYPES[property.type];
    if (!type || (type === "choices" && options.length === 0)) return undefined;
    const hasOther = options.length > 0 && properties[name + OWN_WORDS]?.type === "string";
    fields.push({
      name,
      title: property.title || name,
      description: property.description || undefined,
      type,
      options,
      required: required?.includes(name) ?? false,
      other: hasOther ? name + OWN_WORDS : undefined,
    });
  }
  return { title: form.message, fields };
}

const Listed = z
  .array(
    z.object({
      question: z.string(),
      header: Text,
      multiSelect: z.boolean().nullish(),
      options: z.array(z.object({ label: z.string(), description: Text })).default([]),
    }),
  )
  .min(1);

export function questionInList(list: unknown): Question | undefined {
  const questions = Listed.safeParse(list).data;
  if (!questions) return undefined;
  const [only, second] = questions;
  const fields = questions.map(({ question, header, multiSelect, options }, index): QuestionField => ({
    name: String(index),
    title: header || question,
    description: header && second ? question : undefined,
    type: options.length === 0 ? "text" : multiSelect ? "choices" : "choice",
    options: options.map(({ label, description }) => ({ value: label, label, description: description || undefined })),
    required: false,
    other: index + OWN_WORDS,
  }));
  return { title: second || !only ? "The agent has some questions" : only.question, fields };
}

/** A list's answers are one text for each index. */
export function answersToList({ fields }: Question, content: AnswerContent): Record<string, string> {
  const texts = fields.map(
    ({ name, other = "" }) => [name, [content[name], content[other]].flat().filter(Boolean).join(", ")] as const,
  );
  return Object.fromEntries(texts.filter(([, text]) => text !== ""));
}
