import { expect, test } from "vitest";
import { operations } from "../../engine/contract/operations.ts";
import { afterLogin } from "./after-login.ts";

test("only reading a run goes ahead of the login shell, and every other operation follows it", async () => {
  const called = [];
  let learn;
  const environmentKnown = new Promise((resolve) => (learn = resolve));
  const seam = afterLogin({ call: async (name) => called.push(name) }, environmentKnown);

  const calls = Object.keys(operations).map((name) => seam.call(name, {}));
  await new Promise(setImmediate);
  expect(called).toEqual(["list", "show", "events", "trace", "output", "attachment"]);
  learn();
  await Promise.all(calls);
  expect(called).toHaveLength(calls.length);
});
