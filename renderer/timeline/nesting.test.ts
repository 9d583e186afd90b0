import { expect, test } from "vitest";
import type { Row } from "../../engine/contract/timeline/rows.ts";
import { nest } from "./nesting.ts";

const ROWS = [["a"], ["b"], ["a1", "a"], ["b1", "b"], ["a11", "a1"], ["a2", "a"], ["lost", "earlier"]].map(
  ([call, parent], key) => ({ type: "call", key, call, parent }) as Row,
);

function shown(...open: string[]): string[] {
  const rows = nest(ROWS, (row) => row.type === "call" && open.includes(row.call));
  return rows.map(
    (row) => `${" ".repeat(row.depth ?? 0)}${row.type === "call" && row.call}${row.calls ? `+${row.calls}` : ""}`,
  );
}

test("the calls of subagents that work at once are each under their own, once that is opened", () => {
  expect(shown()).toEqual(["a+2", "b+1", "lost"]);
  expect(shown("a", "a1")).toEqual(["a+2", " a1+1", "  a11", " a2", "b+1", "lost"]);
});
