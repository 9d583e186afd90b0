// What can come next on a command line, read from the program that will parse it.
import type { Argument, Command, Option } from "commander";
import type { Name, NameKind } from "../../engine/host/names.ts";

export type Kind = NameKind | "files" | "folders";

export interface Wanted {
  /** What is typed so far of the word, or of the value in `--flag=value`. */
  start: string;
  words: Name[];
  kind?: Kind;
  /** What `-C` gave. */
  folder?: string;
}

/** What a value is, by its flag, by its command and placeholder, or else by its placeholder alone. */
export const KINDS: Record<string, Kind> = {
  "--agent": "agents",
  "--reviewer": "agents",
  "--model": "models",
  "--profile": "profiles",
  "--runner": "runners",
  "agents <id>": "agents",
  "launch <id>": "agents",
  "profiles <name>": "profiles",
  "runners <name>": "runners",
  "schedule <id>": "schedules",
  "<agent>": "agents",
  "<ref>": "runs",
  "<task>": "runs",
  "<branch>": "branches",
  "<file>": "files",
  "<file:line>": "files",
  "<path>": "files",
  "<dir>": "folders",
  "<folder>": "folders",
};

/** @param line The words after the program's name. The last is the one to complete, and may be empty. */
export function wantedAfter(program: Command, line: string[]): Wanted {
  const typed = line.at(-1) ?? "";
  let command = program;
  let operands: string[] = [];
  let awaited: Option | undefined;
  let folder: string | undefined;
  let takesFlags = true;
  for (const word of line.slice(0, -1)) {
    if (awaited) {
      if (awaited.short === "-C") folder = word;
      awaited = undefined;
    } else if (takesFlags && word === "--") takesFlags = false;
    else if (takesFlags && word.startsWith("-")) {
      const option = optionNamed(command, word);
      if (option?.required) awaited = option;
      else if (/^-C./.test(word)) folder = word.slice(2);
    } else {
      const below = operands.length === 0 ? command.commands.find((each) => each.name() === word) : undefined;
      [command, operands] = below ? [below, []] : [command, [...operands, word]];
    }
  }
  const [, flag = "", value = ""] = (takesFlags && !awaited && /^(--[^=]+)=(.*)$/s.exec(typed)) || [];
  const option = awaited ?? optionNamed(command, flag);
  if (option) return { start: awaited ? typed : value, folder, ...valuesOf(option, keysOfOption(option)) };
  if (takesFlags && typed.startsWith("-")) return { start: typed, words: flagsOf(command) };
  const { registeredArguments: places } = command;
  const argument = places[operands.length] ?? (places.at(-1)?.variadic ? places.at(-1) : undefined);
  const values = argument ? valuesOf(argument, keysOfArgument(command, argument)) : { words: [] };
  const isFirst = operands.length === 0 || operands.join() === "help";
  return { start: typed, folder, ...values, words: [...(isFirst ? commandsOf(command) : []), ...values.words] };
}

export function keysOfOption({ long = "", flags }: Option): string[] {
  return [long, `<${/[<[](.*?)\.*[>\]]/.exec(flags)?.[1]}>`];
}

export function keysOfArgument(command: Command, argument: Argument): string[] {
  return [`${lineOf(command).at(-2)?.name()} <${argument.name()}>`, `<${argument.name()}>`];
}

function valuesOf({ argChoices }: Option | Argument, keys: string[]): Pick<Wanted, "words" | "kind"> {
  if (argChoices) return { words: argChoices.map((value) => ({ value })) };
  return { words: [], kind: keys.map((key) => KINDS[key]).find(Boolean) };
}

/** The command, and those above it. */
function lineOf(command: Command): Command[] {
  return [command, ...(command.parent ? lineOf(command.parent) : [])];
}

function optionNamed(command: Command, word: string): Option | undefined {
  return lineOf(command)
    .flatMap(({ options }) => options)
    .find(({ long, short }) => long === word || short === word);
}

function flagsOf(command: Command): Name[] {
  const help = command.createHelp();
  const options = [...help.visibleOptions(command), ...help.visibleGlobalOptions(command)];
  return options.map(({ long, short = "", description }) => ({ value: long ?? short, description }));
}

function commandsOf(command: Command): Name[] {
  const help = command.createHelp();
  return help.visibleCommands(command).map((each) => ({
    value: each.name(),
    description: help.subcommandDescription(each),
  }));
}
