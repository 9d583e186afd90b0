import { expect, test } from "vitest";
import { runAfter } from "../../../e2e/support/recorded.ts";
import type { Run } from "../run.ts";
import { newsFromBelow } from "./stack.ts";

test("a run below that ends with nothing changed is no longer waited for", () => {
  const run = runAfter("plan-to-pull-request", "worktree_ready");
  const lower: Run = { ...run, status: "done", outcome: "unchanged" };

  expect(newsFromBelow(run, lower)).toEqual({ state: "landed", commit: lower.base_commit });
});
