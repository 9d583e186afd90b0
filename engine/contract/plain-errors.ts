import type { z } from "zod";

const KINDS: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "an object",
  record: "an object",
};

/** What to give instead, where a schema has no words of its own. Unlike those, it ends in no full stop. */
export function plainAdvice(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case "invalid_type":
      return `Give ${KINDS[issue.expected] ?? issue.expected}`;
    case "invalid_value":
      return `Give one of ${issue.values.join(", ")}`;
    case "too_small":
      if (issue.origin === "string" && issue.minimum === 1) return "It can't be empty";
      return issue.inclusive
        ? `Give at least ${amountOf(issue.minimum, issue.origin)}`
        : `Give more than ${issue.minimum}`;
    case "too_big":
      return `Give at most ${amountOf(issue.maximum, issue.origin)}`;
    default:
      return undefined;
  }
}

function amountOf(amount: number | bigint, origin: string): string {
  const unit = origin === "string" ? " characters" : origin === "array" ? " entries" : "";
  return amount.toLocaleString("en") + unit;
}

/** `"budget.cost" is wrong. Give more than 0.` */
export function describeWrongValue(path: readonly PropertyKey[], advice: string): string {
  const subject = path.length > 0 ? `"${path.join(".")}"` : "The value";
  return `${subject} is wrong. ${advice.replace(/\.?$/, ".")}`;
}
