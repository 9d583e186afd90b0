import { expect, test } from "vitest";
import { testPathspecs } from "./test-paths.ts";

test.each([
  ["*.test.{ts,tsx}", ["**/*.test.ts", "**/*.test.tsx"]],
  ["test/", ["**/test"]],
  ["./test/", ["test"]],
  ["/spec", ["spec"]],
  ["web\\e2e", ["web/e2e"]],
])("%s names these paths, and all within them", (glob, paths) => {
  expect(testPathspecs([glob])).toEqual(paths.flatMap((path) => [`:(glob)${path}`, `:(glob)${path}/**`]));
});

test("a glob with ! leaves out", () => {
  expect(testPathspecs(["!fixtures"])).toEqual([":(glob,exclude)**/fixtures", ":(glob,exclude)**/fixtures/**"]);
});
