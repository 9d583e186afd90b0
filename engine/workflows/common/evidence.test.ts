import { expect, test } from "vitest";
import { isAboutStyle } from "../gate/try-tests.ts";
import { programsIn } from "./evidence.ts";
import { removedTests } from "./test-names.ts";

test.each([
  ["./ci/check.sh --all", ["ci/check.sh"]],
  ['CI=1 bash "ci/a.sh" && /usr/bin/node b.js data.json', ["ci/a.sh", "b.js"]],
  ["grep -q x data.txt", ["grep"]],
])("the programs of %s", (command, programs) => {
  expect([...programsIn(command)]).toEqual(programs);
});

test("a test is removed if its name is on no added line, in any language and with CRLF too", () => {
  const patch = [
    '-it("moves", () => {',
    '+  test("moves", () => {',
    "-it('is skipped', () => {",
    "+it.skip('is skipped', () => {",
    "-    async def test_sum(self):",
    "-func TestSum(t *testing.T) {",
    "-  fn test_rounds() {",
    '-  submit("no test")',
  ];
  for (const newline of ["\n", "\r\n"])
    expect(removedTests(patch.join(newline))).toEqual(["is skipped", "test_sum", "TestSum", "test_rounds"]);
});

test("a check is about style if it names a linter or a formatter, and no tests", () => {
  const style = ["npm run lint", "npx eslint .", "cargo fmt --check", "ruff check", "npm run format:check"];
  const others = ["npm run lint && npm test", "make check", "pytest --format=x", "npx tsc"];
  expect([...style, ...others].filter(isAboutStyle)).toEqual(style);
});
