import { expect, test } from "vitest";
import { readAnswers } from "../contract/questions.ts";
import { answersToList, questionInForm, questionInList } from "./questions.ts";

const properties = {
  db: {
    type: "string",
    title: "Database",
    oneOf: [
      { const: "lite", title: "SQLite" },
      { const: "pg", title: "Postgres" },
    ],
  },
  db_custom: { type: "string" },
  tags: { type: "array", items: { enum: ["a", "b", "c"] } },
  size: { type: "integer" },
  sure: { type: "boolean" },
};
const { fields } = questionInForm({
  mode: "form",
  message: "How?",
  requestedSchema: { properties, required: ["db"] },
})!;

test.for([
  [["sqlite"], { db: "lite" }],
  [["2", "a, 3", "4", "no"], { db: "pg", tags: ["a", "c"], size: 4, sure: false }],
  [["Whatever is fastest", "", ""], { db_custom: "Whatever is fastest" }],
] as [string[], object][])("a form answered with %j gives %j", ([answers, content]) => {
  expect(readAnswers(fields, answers).content).toEqual(content);
});

test.for([
  [[""], "needs an answer"],
  [["1", "d"], "takes any of: a, b, c"],
  [["1", "", "4.5"], "takes a whole number"],
  [["1", "", "", "", "more"], "has 4 fields"],
] as [string[], string][])("%j is refused", ([answers, reason]) => {
  expect(() => readAnswers(fields, answers)).toThrow(reason);
});

test("an address, or a field of an unknown type, is no question that Vibe can show", () => {
  expect(questionInForm({ mode: "url", message: "Open it", url: "https://example.com" })).toBeUndefined();
  expect(
    questionInForm({ message: "How?", requestedSchema: { properties: { a: { type: "object" } } } }),
  ).toBeUndefined();
});

test("a list of questions is answered with a text for each index", () => {
  const options = [{ label: "Red" }, { label: "Blue" }];
  const question = questionInList([
    { question: "Which?", options, multiSelect: true },
    { question: "Why?" },
    { question: "When?" },
  ])!;

  expect(answersToList(question, readAnswers(question.fields, [["Red", "Green"], "", "Now"]).content)).toEqual({
    0: "Red, Green",
    2: "Now",
  });
});
