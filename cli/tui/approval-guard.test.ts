import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { ApprovalGuard } from "./approval-guard.ts";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function settledOn(approval: string) {
  const guard = new ApprovalGuard(() => {});
  guard.show(approval);
  vi.runAllTimers();
  return guard;
}

test("an approval that replaces another takes no answer within a person's reaction time", () => {
  const guard = settledOn("first");
  guard.show("second");
  vi.advanceTimersByTime(500);

  expect(guard.admit("second")).toBe(false);
  vi.runAllTimers();
  expect(guard.admit("second")).toBe(true);
});

test("an approval that hasn't been drawn takes no answer", () => {
  expect(settledOn("first").admit("second")).toBe(false);
});

test("a held key answers once, however long it is held", () => {
  const guard = settledOn("first");
  expect(guard.admit("first")).toBe(true);
  guard.show("second");
  vi.advanceTimersByTime(660);

  for (let repeat = 0; repeat < 200; repeat++) {
    expect(guard.admit("second")).toBe(false);
    vi.advanceTimersByTime(40);
  }
});
