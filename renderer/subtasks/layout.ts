// Where the boxes and lines of a graph go. It reads from left to right, and a column waits only for earlier ones.
import { inLevels } from "../../engine/contract/split-plan.ts";

export interface Step {
  id: string;
  after: readonly string[];
}

export interface Column<Item> {
  /** From the top down. Every `y` is of a middle. */
  boxes: { item: Item; y: number }[];
  /** The lines that cross the column on their way to a later one. */
  lanes: number[];
  /** The lines in the gap before the column. */
  links: { from: number; to: number }[];
}

/** A box, or else the lane of the box with this id. */
interface Slot<Item> {
  id: string;
  item?: Item;
  sources: number[];
  y: number;
}

const LANE_HEIGHT = 2;
const SPACING = 12;

/** Those that wait on a cycle share the last column, so that a plan can be drawn while it is being mended. */
export function layOut<Item extends Step>(
  items: readonly Item[],
  boxHeight: number,
): { columns: Column<Item>[]; height: number } {
  const levels = inLevels(items);
  const needs = directNeeds(levels.flat());
  const stuck = items.filter(({ id }) => !needs.has(id));
  if (stuck.length > 0) levels.push(stuck);
  const heightOf = ({ item }: Slot<Item>): number => (item ? boxHeight : LANE_HEIGHT);

  const placed: Slot<Item>[][] = [];
  for (const [index, level] of levels.entries()) {
    const before = placed.at(-1) ?? [];
    const neededLater = new Set(
      levels.slice(index + 1).flatMap((later) => later.flatMap(({ id }) => needs.get(id) ?? [])),
    );
    const boxes = level.map((item) => {
      const sources = before.filter(({ id }) => needs.get(item.id)?.includes(id)).map(({ y }) => y);
      return { id: item.id, item, sources, y: mean(sources) };
    });
    const lanes = before.filter(({ id }) => neededLater.has(id)).map(({ id, y }) => ({ id, sources: [y], y }));
    placed.push(spread([...boxes, ...lanes], heightOf));
  }

  const all = placed.flat();
  const top = Math.min(...all.map((slot) => slot.y - heightOf(slot) / 2));
  return {
    height: Math.max(0, ...all.map((slot) => slot.y + heightOf(slot) / 2 - top)),
    columns: placed.map((slots) => ({
      boxes: slots.flatMap(({ item, y }) => (item ? { item, y: y - top } : [])),
      lanes: slots.flatMap(({ item, y }) => (item ? [] : y - top)),
      links: slots.flatMap(({ sources, y }) => sources.map((from) => ({ from: from - top, to: y - top }))),
    })),
  };
}

/** What each waits for, less what it already waits for through another. Those lines would only add clutter. */
function directNeeds(inOrder: Step[]): Map<string, string[]> {
  const ancestors = new Map<string, string[]>();
  const needs = new Map<string, string[]>();
  for (const { id, after } of inOrder) {
    const implied = new Set(after.flatMap((other) => ancestors.get(other) ?? []));
    const direct = after.filter((other) => !implied.has(other));
    ancestors.set(id, [...implied, ...direct]);
    needs.set(id, direct);
  }
  return needs;
}

/** Moves slots apart until none overlap, and keeps their common middle where it was. */
function spread<Item>(wanted: Slot<Item>[], heightOf: (slot: Slot<Item>) => number): Slot<Item>[] {
  let free = -Infinity;
  const apart = wanted
    .toSorted((first, second) => first.y - second.y)
    .map((slot) => {
      const y = Math.max(slot.y, free + heightOf(slot) / 2);
      free = y + heightOf(slot) / 2 + SPACING;
      return { ...slot, y };
    });
  const drift = Math.round(mean(apart.map(({ y }) => y)) - mean(wanted.map(({ y }) => y)));
  return apart.map((slot) => ({ ...slot, y: slot.y - drift }));
}

function mean(values: number[]): number {
  return Math.round(values.reduce((sum, value) => sum + value, 0) / Math.max(1, values.length));
}
