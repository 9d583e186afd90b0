import { expect, test } from "vitest";
import { fillTemplate } from "./template.ts";

const PARTS = {
  summary: "SUMMARY $&",
  closes: "Closes #3",
  checks: "CHECKS",
  before: { Task: "TASK", Plan: "" },
  after: {},
};

const filled = (...lines: string[]) => fillTemplate(lines.join("\n"), PARTS).split(/\n+/);

test("with no template, each part has its place", () => {
  expect(filled()).toEqual(["SUMMARY $&", "Closes #3", "## Task", "TASK", "## Checks", "CHECKS"]);
});

test("each part goes under the heading that asks for it, and no box is ticked", () => {
  const template = ["## Type of change", "- [ ] Fix", "## Description", "Fixes # (issue)", "## How was it tested?"];

  expect(filled(...template)).toEqual([
    "## Type of change",
    "- [ ] Fix",
    "## Description",
    "SUMMARY $&",
    "Closes #3",
    "## How was it tested?",
    "CHECKS",
    "## Task",
    "TASK",
  ]);
});

test("a heading in a comment or in code asks for nothing", () => {
  const template = ["<!--", "# Summary", "-->", "```", "# test it", "```"];

  expect(filled(...template)).toEqual([
    "SUMMARY $&",
    "Closes #3",
    ...template,
    "## Task",
    "TASK",
    "## Checks",
    "CHECKS",
  ]);
});

test.each([
  [["<!-- For example:", "Fixes #(issue)", "-->"]],
  [["~~~", "Fixes #(issue)", "~~~"]],
  [["<!--", "```", "-->", "<!-- a --> <!--", "# Issue", "-->"]],
  [["## Issue <!-- if there", "is one -->"]],
])("the issue is never closed where a page hides it: %j", (template) => {
  expect(filled(...template).slice(0, 2 + template.length)).toEqual(["SUMMARY $&", "Closes #3", ...template]);
});
