import type { Command } from "commander";
import type { Context } from "../context.ts";
import { drive } from "../follow/drive.ts";
import { examples } from "../help.ts";
import { FILE_HELP, readText } from "../text-input.ts";
import { detach, DETACH_HELP } from "./background.ts";
import { budgetOf, withBudgetFlags, type BudgetFlags } from "./budget.ts";
import { withControlFlags, type ControlFlags } from "./controls.ts";
import { agentOfSession, originOf, withOriginFlags, type OriginFlags } from "./origin.ts";
import { offerSandbox, runnerOption } from "./runners.ts";

interface AskFlags extends BudgetFlags, ControlFlags, OriginFlags {
  file?: string;
  agent?: string;
  profile?: string;
  model?: string;
  base?: string;
  runner?: string;
  detach?: boolean;
}

export function addAsk(program: Command, context: Context): void {
  const command = program
    .command("ask")
    .argument("[text...]", "the question")
    .option("--file <file>", FILE_HELP)
    .option("--agent <id>", "the agent to ask")
    .option("--profile <name>", "whose key and address the agent uses; direct is its own login")
    .option("--model <id>", "one of the agent's models")
    .option("--base <branch>", "ask about this branch, in place of your checkout")
    .addOption(runnerOption());
  withBudgetFlags(withOriginFlags(withControlFlags(command)))
    .option("--detach", DETACH_HELP)
    .summary("ask an agent about the code")
    .description(
      "Prints an agent's answer. It reads a copy of your checkout as it is now, uncommitted edits included, and may not edit.",
    )
    .addHelpText(
      "after",
      examples({
        'vibe ask "Where is tax rounded?"': "prints the answer",
        "vibe ask --pr 12": "review somebody's pull request",
        'vibe send 3a "And why there?"': "ask more",
        'vibe run --from 3a "Now build it"': "start a task with that conversation",
      }),
    )
    .action(async (words: string[], flags: AskFlags) => {
      const { profile, model, effort, option: options, permissions, base, runner, session } = flags;
      const prompt = await readText(words, flags.file);
      const agent = flags.agent ?? (await agentOfSession(context, session));
      const question = {
        prompt,
        agent,
        profile,
        model,
        effort,
        options,
        permissions,
        base,
        runner,
        ...originOf(flags),
        budget: budgetOf(flags),
      };
      await offerSandbox(context, question);
      await (flags.detach ? detach : drive)(context, "ask", question);
    });
}
