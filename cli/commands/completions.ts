import { Argument, type Command } from "commander";
import { homedir } from "node:os";
import { firstLine } from "../../engine/contract/wording.ts";
import { commandIn } from "../command-name.ts";
import { SCRIPTS } from "../completions/scripts.ts";
import { wantedAfter } from "../completions/wanted.ts";
import type { Context } from "../context.ts";
import { examples } from "../help.ts";
import { createProgram } from "../program.ts";
import { print } from "../terminal/print.ts";
import { printableLine } from "../terminal/printable.ts";

export function addCompletions(program: Command, context: Context): void {
  program
    .command("completions")
    .addArgument(new Argument("<shell>", "your shell").choices(Object.keys(SCRIPTS)))
    .option("--name <word>", "the command to complete, if you gave Vibe another name", "vibe")
    .summary("print a script that makes Tab complete vibe's commands")
    .description("Prints a script for your shell. Tab then completes commands, flags, runs, agents and the like.")
    .addHelpText(
      "after",
      examples({
        "vibe completions fish | source": "in ~/.config/fish/config.fish",
        'eval "$(vibe completions bash)"': "in ~/.bashrc",
        'eval "$(vibe completions zsh)"': "in ~/.zshrc, after compinit",
      }),
    )
    .action(async (shell: keyof typeof SCRIPTS, { name }: { name: string }) => {
      if (!/^\w[\w-]*$/.test(name)) throw context.usageError("Give a name of letters, digits and dashes");
      const { requireOwnCommand } = await import("../../engine/host/own-command.ts");
      const script = SCRIPTS[shell](requireOwnCommand(await context.host()), name);
      context.output({ script }, () => [script.trimEnd()]);
    });
}

/** What those scripts call at each Tab. */
export function addComplete(program: Command, context: Context): void {
  program
    .command("complete", { hidden: true })
    .option("--quoted", "the words still have the shell's quotes")
    .argument("[words...]")
    .action(async (given: string[], { quoted }: { quoted?: boolean }) => {
      const line = quoted ? given.map(unquoted) : given;
      const whole = await createProgram(context, commandIn(line.slice(0, -1)));
      const { start, words, kind, folder = "." } = wantedAfter(whole, line);
      if (kind === "files" || kind === "folders") return print([kind]);
      const place = folder.replace(/^~(?=\/|$)/, () => homedir());
      const names = kind && (await import("../../engine/host/names.ts")).namesOf(kind, start, place, process.env);
      // Outside a project or with a broken config there is nothing to offer, and Tab is no time to say why.
      const all = [...words, ...((await names?.catch(() => [])) ?? [])];
      const lines = all
        .filter(({ value }) => value.startsWith(start) && value === printableLine(value))
        .map(({ value, description = "" }) => `${value}\t${printableLine(firstLine(description))}`);
      print(["words", ...lines]);
    });
}

/** Nothing is expanded. The last quote may still be open. */
function unquoted(word: string): string {
  return word.replace(
    /'([^']*)'?|"([^"]*)"?|\\(.)/gs,
    (_all, single?: string, double?: string, escaped?: string) => single ?? double ?? escaped ?? "",
  );
}
