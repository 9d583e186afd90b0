import { expect, test } from "vitest";
import { covers, proposedPrefix, readPrefix } from "./command-prefix.ts";

test.for([
  "npm test",
  " npm test ",
  "npm test -- --watch=false",
  `npm test -- -t "a (b) c" 'd'`,
  "npm test src/*.ts",
  "npm test ./...",
])("npm test … covers %j", (command) => {
  expect(covers("npm test", command)).toBe(true);
});

test.for([
  "npm testify",
  "npm",
  "X=1 npm test",
  "npm test && rm x",
  "npm test; rm x",
  "npm test | sh",
  "npm test & rm x",
  "npm test\nrm x",
  "npm test \rrm x",
  "npm test > x",
  "npm test 2>&1",
  "npm test < x",
  "npm test $(rm x)",
  "npm test `rm x`",
  'npm test "$(rm x)"',
  "npm test ${x}",
  "npm test <(rm x)",
  "npm test =(rm x)",
  "npm test *(e:'rm x':)",
  `npm test \\" (rm x) \\"`,
  `npm test 'a & calc'`,
  'npm test "open',
  "npm test -- a-long-na…",
  "npm test -- a-long-na...",
  "npm test \u2028rm x",
])("and never %j", (command) => {
  expect(covers("npm test", command)).toBe(false);
});

test("a prefix that is empty, or leaves a quote open, covers nothing", () => {
  expect([covers("", "ls"), covers('git commit -m "a', 'git commit -m "a b"')]).toEqual([false, false]);
});

test.for([
  ["npm test -- cart", "npm test"],
  ["npm run lint --fix", "npm run lint"],
  ["python -m pytest -q", "python -m pytest"],
  ["rm -rf build", "rm -rf build"],
  ["node ./build.js --all", "node ./build.js --all"],
  ["ls && pwd", undefined],
])("for %j, %j is proposed", ([command, prefix]) => {
  expect(proposedPrefix(command!)).toBe(prefix);
});

test("the dots that it is shown with are no part of it", () => {
  expect([" npm test …", "npm test ...", "npm test *", "go test ./..."].map(readPrefix)).toEqual([
    "npm test",
    "npm test",
    "npm test",
    "go test ./...",
  ]);
});
