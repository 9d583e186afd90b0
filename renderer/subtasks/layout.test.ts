import { expect, test } from "vitest";
import { layOut } from "./layout.ts";

const HEIGHT = 40;
const graph = (afters: Record<string, string>) =>
  layOut(
    Object.entries(afters).map(([id, after]) => ({ id, after: after.split("") })),
    HEIGHT,
  );
const idsIn = ({ columns }: ReturnType<typeof graph>) =>
  columns.map(({ boxes }) => boxes.map(({ item }) => item.id).join(""));

test("a diamond is level, and has no line for what is already implied", () => {
  const diamond = graph({ d: "abc", a: "", b: "a", c: "a" });
  const [first, , last] = diamond.columns;
  expect(idsIn(diamond)).toEqual(["a", "bc", "d"]);
  expect(diamond.columns.map(({ links }) => links.length)).toEqual([0, 2, 2]);
  expect([first?.boxes[0]?.y, last?.boxes[0]?.y]).toEqual([diamond.height / 2, diamond.height / 2]);
});

test("a cycle and an empty plan can be drawn", () => {
  expect(idsIn(graph({ a: "", b: "ac", c: "b" }))).toEqual(["a", "bc"]);
  expect(graph({})).toEqual({ columns: [], height: 0 });
});

test("of fifty, no box is outside the graph, on another, or crossed by a line", () => {
  const steps = Array.from({ length: 50 }, (_, index) => ({
    id: String(index),
    after: index < 4 ? [] : [String((index * 7) % (index - 1)), String(index >> 1)],
  }));
  const { columns, height } = layOut(steps, HEIGHT);
  expect(columns.flatMap(({ boxes }) => boxes)).toHaveLength(50);
  expect(columns.flatMap(({ lanes }) => lanes)).not.toEqual([]);
  for (const { boxes, lanes } of columns) {
    for (const [index, { y }] of boxes.entries()) {
      expect(y - HEIGHT / 2).toBeGreaterThanOrEqual(index === 0 ? 0 : (boxes[index - 1]?.y ?? 0) + HEIGHT / 2);
      expect(y + HEIGHT / 2).toBeLessThanOrEqual(height);
      expect(lanes.filter((lane) => Math.abs(lane - y) <= HEIGHT / 2)).toEqual([]);
    }
  }
});
