import type { Command } from "commander";
import { expect, test } from "vitest";
import type { Context } from "../context.ts";
import { createProgram } from "../program.ts";
import { keysOfArgument, keysOfOption, KINDS, wantedAfter } from "./wanted.ts";

const program = await createProgram({} as Context);
const after = (line: string) => wantedAfter(program, line.split(" "));
const wordsAfter = (line: string) => after(line).words.map(({ value }) => value);

test.each([
  ["", ["run", "help"], ["background", "complete"]],
  ["help ", ["run"], []],
  ["--json agents ", ["install"], ["run"]],
  ["run --", ["--agent", "--json", "--help", "-C"], ["--version-of"]],
  ["mcp --", ["--json"], ["--added-by-vibe"]],
  ["run --workflow ", ["quick", "plan"], ["--agent"]],
  ["run --permissions=", ["ask", "all"], []],
  ["completions ", ["bash", "zsh", "fish"], []],
  ["run -- --", [], ["--agent"]],
])("after %j come the program's own words", (line, offered, hidden) => {
  expect(wordsAfter(line)).toEqual(expect.arrayContaining(offered));
  expect(wordsAfter(line).filter((word) => hidden.includes(word))).toEqual([]);
});

test.each([
  ["show ", "runs"],
  ["approve --comment show ", "runs"],
  ["show 1a ", undefined],
  ["send 1a fix the ", undefined],
  ["run --from=", "runs"],
  ["run --agent ", "agents"],
  ["agents install ", "agents"],
  ["approve 1a --approval ", undefined],
  ["profiles use ", "profiles"],
  ["run --file ", "files"],
  ["run --base ", "branches"],
  ["-C ", "folders"],
])("%j wants %s", (line, kind) => {
  expect(after(line).kind).toBe(kind);
});

test.each(["-C ../shop show 1", "show -C ../shop 1", "-C../shop show 1"])("%s is about another folder", (line) => {
  expect(after(line)).toMatchObject({ folder: "../shop", kind: "runs", start: "1" });
});

test("each kind of value is one that some command takes", () => {
  const keysOf = (command: Command): string[] => [
    ...command.options.flatMap(keysOfOption),
    ...command.registeredArguments.flatMap((argument) => keysOfArgument(command, argument)),
    ...command.commands.flatMap(keysOf),
  ];
  expect(keysOf(program)).toEqual(expect.arrayContaining(Object.keys(KINDS)));
});
