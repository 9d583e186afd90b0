import { expect, test } from "vitest";
import { RUNS } from "../../e2e/conformance/logs.ts";
import { nextSteps } from "./next-steps.ts";

test.each([
  [{ tokens: 1000, cost: 9 }, "--max-tokens"],
  [{ tokens: 9000, cost: 2 }, "--max-cost"],
  [{ cost: 9, minutes: 1 }, "--max-minutes"],
])("a run that has used up %j is told to raise %s", (budget, flag) => {
  const { usage, settings } = RUNS.budget;
  const spent = { usage: { ...usage, total_tokens: 1000, cost: 2 }, active_ms: 60_000 };

  expect(nextSteps({ ...RUNS.budget, ...spent, settings: { ...settings, budget } })).toHaveProperty([
    `budget 1a ${flag} N`,
  ]);
});
