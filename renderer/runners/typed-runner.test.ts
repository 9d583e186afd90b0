import { expect, test } from "vitest";
import { BLANK_RUNNER, storableRunner, type TypedRunner } from "./typed-runner.ts";

const stored = (typed: Partial<TypedRunner>) =>
  storableRunner({ ...BLANK_RUNNER, name: " Box ", host: "build-box ", ...typed }, ["taken"]);

test("only the chosen kind's fields are stored, and none that is blank", () => {
  expect(stored({ image: "left-over" })).toEqual({ name: "box", config: { ssh: { host: "build-box" } } });
  expect(stored({ kind: "kubernetes", image: "agents:1", namespace: "ci", concurrency: "8" }).config).toEqual({
    kubernetes: { image: "agents:1", namespace: "ci" },
    concurrency: 8,
  });
});

test.each([
  [{ name: "my box" }, "letters, digits"],
  [{ name: "Sandbox" }, "already"],
  [{ name: "taken" }, "already"],
  [{ host: "-p 22 build-box" }, "Give only the host"],
  [{ concurrency: "many" }, "whole number"],
])("%o is refused with what to do", (typed, advice) => {
  expect(() => stored(typed)).toThrow(advice);
});
