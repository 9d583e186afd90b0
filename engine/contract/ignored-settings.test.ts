import { expect, test } from "vitest";
import { ignoredInProject, overriddenByProject } from "./ignored-settings.ts";

test("a project's higher limit, missing gate and shorter workflow are each named", () => {
  const notes = ignoredInProject(
    { workflow: "plan", budget: { cost: 2 } },
    { workflow: "quick", gates: [], budget: { cost: 3, tokens: 9 } },
  );
  expect(notes).toEqual(['"gates"', '"workflow"', '"budget.cost"'].map((key) => expect.stringContaining(key)));
});

test("the user's keys that a project replaces are named, and no others", () => {
  const user = {
    agent: "a",
    checks: ["x"],
    editor: "vi",
    gates: [],
    budget: { cost: 2, tokens: 5 },
    instructions: { plan: "p", build: "b" },
  };
  const project = {
    agent: "a",
    checks: ["y"],
    gates: ["merge"],
    budget: { cost: 1, tokens: 9 },
    instructions: { plan: "q" },
  };
  expect(overriddenByProject(user, project)).toEqual(["checks", "gates", "budget.cost", "instructions.plan"]);
  expect(overriddenByProject(user, {})).toEqual([]);
});
