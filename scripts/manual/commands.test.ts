import { Help, type Command, type Option } from "commander";
import { expect, test } from "vitest";
import type { Context } from "../../cli/context.ts";
import { EXIT, EXIT_BY_STATUS } from "../../cli/exit-codes.ts";
import { REF_HELP } from "../../cli/help.ts";
import { createProgram } from "../../cli/program.ts";
import { capitalized } from "../../engine/contract/wording.ts";
import { code, expectGenerated, plain, table } from "./generated.ts";

const help = new Help();
const subcommandsOf = (command: Command) => help.visibleCommands(command).filter((each) => each.name() !== "help");
const flagsOf = (command: Command) => help.visibleOptions(command).filter(({ long }) => long !== "--help");
const nameOf = (command: Command): string => (command.parent ? `${nameOf(command.parent)} ` : "") + command.name();
const meaningOf = (option: Option) => plain(capitalized(help.optionDescription(option)));
const rowOf = (option: Option) => [code(option.flags), meaningOf(option)];

/** The many flags that a command shares with `run` are only named. */
function describe(command: Command, run: Command): string[] {
  const isRuns = (option: Option) => run.options.some((other) => String(rowOf(other)) === String(rowOf(option)));
  const shared = command !== run && flagsOf(command).filter(isRuns).length > 4 ? flagsOf(command).filter(isRuns) : [];
  const words = command.registeredArguments.map((argument) => ({
    usage: argument.required ? `<${argument.name()}>` : `[${argument.name()}]`,
    more: argument.variadic ? "..." : "",
    meaning: help.argumentDescription(argument),
  }));
  const rows = [
    ...words
      .filter(({ meaning }) => meaning && meaning !== REF_HELP)
      .map(({ usage, meaning }) => [code(usage), plain(capitalized(meaning))]),
    ...flagsOf(command)
      .filter((option) => !shared.includes(option))
      .map(rowOf),
  ];
  return [
    `### ${nameOf(command)}`,
    words.length > 0 ? code([nameOf(command), ...words.map(({ usage, more }) => usage + more)].join(" ")) : "",
    plain(capitalized(command.description() || command.summary())).replace(/\.?$/, "."),
    rows.map(([name, meaning]) => `- ${name}: ${meaning}`).join("\n"),
    shared.length > 0 ? `As for [\`run\`](#vibe-run): ${shared.map(({ long }) => code(long!)).join(", ")}.` : "",
    ...subcommandsOf(command).flatMap((subcommand) => describe(subcommand, run)),
  ];
}

test("the reference has every command and flag", async () => {
  // Only an action uses its context, and a real one would take over the signals of this process.
  const program = await createProgram({} as Context);
  const commands = subcommandsOf(program);
  const run = commands.find((command) => command.name() === "run")!;
  const groups = [...new Set(commands.map((command) => command.helpGroup()))].map((heading) => ({
    heading: heading.replace(/:$/, ""),
    members: commands.filter((command) => command.helpGroup() === heading),
  }));
  const linkTo = (command: Command) => `[${command.name()}](#vibe-${command.name()})`;

  await expectGenerated("commands.md", {
    "global flags": table(["Flag", "Meaning"], flagsOf(program).map(rowOf)),
    commands: [
      groups.map(({ heading, members }) => `- ${heading}: ${members.map(linkTo).join(", ")}`).join("\n"),
      ...groups.flatMap(({ heading, members }) => [`## ${heading}`, ...members.flatMap((one) => describe(one, run))]),
    ].join("\n\n"),
  });
});

const EXITS: Record<keyof typeof EXIT, string> = {
  done: "The command succeeded",
  failed: "There was an error",
  usage: "The command was used wrongly, as with an unknown flag or an empty prompt",
  waiting: "The run is waiting for you, or for something else",
  cancelled: "The run was cancelled, or Ctrl-C ended the command",
};

test("the reference has every exit code", async () => {
  expect(Object.keys(EXITS)).toEqual(Object.keys(EXIT));
  const rows = Object.entries(EXIT).map(([name, exit]) => [
    String(exit),
    EXITS[name as keyof typeof EXIT],
    Object.entries(EXIT_BY_STATUS)
      .flatMap(([status, its]) => (its === exit ? [code(status)] : []))
      .join(", "),
  ]);
  await expectGenerated("cli.md", { "exit codes": table(["Code", "Meaning", "A followed run was left"], rows) });
});
