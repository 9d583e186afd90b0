import { expect, test } from "vitest";
import { operations } from "../../engine/contract/operations.ts";
import { afterPath } from "./after-path.ts";

test("only reading a run goes ahead of the PATH, and every other operation follows it", async () => {
  const called = [];
  let knowPath;
  const pathKnown = new Promise((resolve) => (knowPath = resolve));
  const seam = afterPath({ call: async (name) => called.push(name) }, pathKnown);

  const calls = Object.keys(operations).map((name) => seam.call(name, {}));
  await new Promise(setImmediate);
  expect(called).toEqual(["list", "show", "events", "trace", "output", "attachment"]);
  knowPath();
  await Promise.all(calls);
  expect(called).toHaveLength(calls.length);
});
