import { expect, test } from "vitest";
import { budgetFrom, parseLimit } from "./budget.ts";

test.for([
  ["tokens", "500k", 500_000],
  ["tokens", " 1.5M ", 1_500_000],
  ["tokens", "1,1k", 1100],
  ["tokens", "200,000", 200_000],
  ["tokens", "200.000", 200_000],
  ["tokens", "200 000", 200_000],
  ["cost", "2,50", 2.5],
  ["cost", "$1,000.50", 1000.5],
  ["cost", "0,125 €", 0.125],
  ["cost", ".5", 0.5],
  ["minutes", "30m", 30],
  ["minutes", "1.5h", 90],
])("%s: %s is %d", ([limit, typed, amount]) => {
  expect(parseLimit(limit, typed)).toBe(amount);
});

test.for([
  ["tokens", "2.5", "Give a whole number"],
  ["tokens", "lots", "Give a whole number"],
  ["cost", "0", "above 0"],
  ["cost", "-1", "above 0"],
  ["cost", "1.2.3", "above 0"],
  ["cost", "2,500", "Write 2500 or 2.500"],
  ["minutes", "9999h", "a year at most"],
])("%s: %s is refused with what to type", ([limit, typed, advice]) => {
  expect(parseLimit(limit, typed)).toEqual({ problem: expect.stringContaining(advice) });
});

test("a form's empty limit is none, and a wrong one is named", () => {
  expect(budgetFrom({ tokens: "2k", cost: " ", minutes: 5 })).toEqual({ tokens: 2000, minutes: 5 });
  expect(() => budgetFrom({ cost: "free" })).toThrow(/^Cost: Give a number/);
});
