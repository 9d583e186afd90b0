import { InvalidArgumentError, Option, type Command } from "commander";
import { isWorking } from "../../engine/contract/run.ts";
import { Permissions } from "../../engine/contract/settings.ts";
import type { Context } from "../context.ts";
import { EXIT } from "../exit-codes.ts";
import { examples, REF_HELP } from "../help.ts";
import { controlRows } from "../views/controls.ts";
import { table } from "../terminal/table.ts";

export interface ControlFlags {
  effort?: string;
  option?: Record<string, string>;
  permissions?: Permissions;
}

interface SetFlags extends ControlFlags {
  model?: string;
  check?: string[];
  setup?: string[];
}

export function withControlFlags(command: Command): Command {
  return command
    .option("--effort <level>", 'how hard the agent thinks; "vibe agents show" lists the levels')
    .option("--option <id=value>", "another of the agent's options; repeatable", addOption)
    .addOption(new Option("--permissions <policy>", "what the agent may do unasked").choices(Permissions.options));
}

export function addSet(program: Command, context: Context): void {
  withControlFlags(
    program.command("set").argument("<ref>", REF_HELP).option("--model <id>", "one of the agent's models"),
  )
    .option("--check <command>", "its checks, in place of those it has; repeatable", addCommand)
    .option("--setup <command>", "its setup, likewise", addCommand)
    .summary("change a run's model, effort, permissions or checks")
    .description(
      "Changes an open run. The agent takes its model and options from its next turn, and permissions apply at once. " +
        "New checks or setup run when it next goes on, or at once if it is at its merge gate. " +
        "An empty value takes a choice back. With no flag, it prints what can be chosen.",
    )
    .addHelpText(
      "after",
      examples({
        "vibe set 3a": "see the choices",
        "vibe set 3a --effort high": "think harder from now on",
        'vibe set 3a --check "npm test" --check "npm run lint"': "check it with these",
      }),
    )
    .action(async (ref: string, { model, effort, option, permissions, check, setup }: SetFlags) => {
      const [hosted, seam] = await Promise.all([context.project(), context.seam()]);
      let run = await seam.call("show", { run: ref });
      const options =
        option &&
        Object.fromEntries(Object.entries({ ...run.settings.options, ...option }).filter(([, value]) => value));
      const change = {
        model: model === "" ? null : model,
        effort: effort === "" ? null : effort,
        options,
        permissions,
        checks: check,
        setup,
      };
      const before = run;
      if (Object.values(change).some((value) => value !== undefined))
        run = await seam.call("set", { run: run.id, ...change });
      if (hosted.owns(run.id) && isWorking(run)) {
        const { follow } = await import("../follow/follow.ts");
        run = await follow(context, { hosted, before, after: run, wait: false, isSilent: context.json });
        // The change was made, however the checks then went.
        if (process.exitCode === EXIT.waiting) process.exitCode = EXIT.done;
        if (!context.json) return;
      }
      context.output(run, () => table(controlRows(run)));
    });
}

function addOption(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, id, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (!id || value === undefined) throw new InvalidArgumentError("Give an option's id and its value, such as fast=on.");
  return { ...earlier, [id.trim()]: value.trim() };
}

/** An empty one makes the list, and leaves it empty. */
function addCommand(command: string, earlier: string[] = []): string[] {
  return command.trim() ? [...earlier, command] : earlier;
}
