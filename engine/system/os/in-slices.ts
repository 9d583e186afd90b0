import { setImmediate as nextTurn } from "node:timers/promises";

const SLICE_MS = 2;

/** Collects what a blocking scan yields, and lets the event loop turn meanwhile. */
export async function inSlices<Item>(scan: Iterable<Item | undefined>): Promise<Item[]> {
  const items: Item[] = [];
  let began = performance.now();
  for (const item of scan) {
    if (item) items.push(item);
    if (performance.now() - began < SLICE_MS) continue;
    await nextTurn();
    began = performance.now();
  }
  return items;
}
