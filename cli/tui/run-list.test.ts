import { expect, test } from "vitest";
import { RUNS } from "../../e2e/conformance/logs.ts";
import { RunList } from "./run-list.ts";

test("a merged subtask is listed, and can be moved to, while its parent is selected", () => {
  const list = new RunList();
  const other = { ...RUNS.running, id: "5a", task: 5, uuid: "other" };
  const ids = () => list.groups.flatMap(({ runs }) => runs.map(({ id }) => id));
  list.select(other, [RUNS.split, { ...RUNS.merged, id: "2a", task: 2, uuid: "part", parent: "1a" }]);
  expect(ids()).toEqual(["5a", "1a"]);

  list.move(1);
  list.move(1);
  expect([ids(), list.selected?.id]).toEqual([["5a", "1a", "2a"], "2a"]);

  list.move(-2);
  expect(ids()).toEqual(["5a", "1a"]);
});
