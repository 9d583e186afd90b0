import { expect, test } from "vitest";
import { planOf } from "../../e2e/support/plans.ts";
import { inLevels, readPlan, withSubtasks, wordsOfPlan } from "./split-plan.ts";

const PLAN = planOf([
  { id: "b", after: ["a"] },
  { id: "a", agent: "codex" },
]);
const SUBTASKS = [
  { id: "b", title: "Part b", prompt: "[b]", after: ["a"], agent: undefined },
  { id: "a", title: "Part a", prompt: "[a]", after: [], agent: "codex" },
];

test.for([
  ["as asked", PLAN],
  ["with a BOM and CRLF", `\uFEFF${PLAN.slice(PLAN.indexOf("`")).replaceAll("\n", "\r\n")}`],
  [
    "with comments, a last comma and capitals",
    PLAN.replace("json\n{", "JSON\n{ // two\n").replace("\n  ]\n}", ",\n  ],\n}"),
  ],
  ["beside other JSON", `\`\`\`json\n{ "port": 1 }\n\`\`\`\n${PLAN}`],
  ["with no fence", `\uFEFF${JSON.stringify({ subtasks: SUBTASKS })}\n`],
])("a plan is read %s", ([, text]) => {
  expect(readPlan(text!)).toEqual({ subtasks: SUBTASKS });
});

test.for([
  ["Just words", "no `json` code block"],
  [PLAN + PLAN, "more than one"],
  [PLAN.replace('"title"', "title"), "broken on its line 4"],
  [PLAN.replace('"prompt": "[a]"', '"prompt": " "'), 'Subtask 2 has no valid "prompt"'],
  ['{ "subtasks": {} }', "is a list"],
  [`{ "subtasks": ${"[".repeat(100_000)} }`, "nested too deeply"],
  [planOf([]), "no subtasks"],
  [planOf(Array.from({ length: 51 }, (_, id) => ({ id: String(id) }))), "51 subtasks, and the most is 50"],
  [planOf([{ id: "a" }, { id: "a" }]), 'Two subtasks have the id "a"'],
  [planOf([{ id: "a", after: ["z"] }]), '"a" waits for "z", which is no subtask\'s id'],
  [planOf([{ id: "a", after: ["a"] }]), "a cycle: a → a."],
  [
    planOf([
      { id: "x", after: ["a"] },
      { id: "a", after: ["b"] },
      { id: "b", after: ["a"] },
    ]),
    "a cycle: a → b → a.",
  ],
])("a plan is refused with its cause: %#", ([text, cause]) => {
  expect(readPlan(text!)).toEqual({ problem: expect.stringContaining(cause!) });
});

test("an edit keeps the plan's words, and a prompt may quote a fence", () => {
  const subtasks = [{ ...SUBTASKS[1]!, prompt: 'Write:\n```json\n{ "subtasks": 1 }\n```' }];
  const edited = withSubtasks(PLAN, subtasks);

  expect([readPlan(edited), wordsOfPlan(edited)]).toEqual([{ subtasks }, "One at a time."]);
});

test("each level waits only for those before it", () => {
  expect(inLevels(SUBTASKS).map((level) => level.map(({ id }) => id))).toEqual([["a"], ["b"]]);
});
