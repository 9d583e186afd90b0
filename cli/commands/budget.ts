import { InvalidArgumentError, type Command } from "commander";
import { describeBudget, parseLimit } from "../../engine/contract/budget.ts";
import { VibeError } from "../../engine/contract/errors.ts";
import type { Budget } from "../../engine/contract/settings.ts";
import type { Context } from "../context.ts";
import { drive } from "../follow/drive.ts";
import { examples, REF_HELP } from "../help.ts";
import { printableLine } from "../terminal/printable.ts";
import { detach, DETACH_HELP } from "./background.ts";

/** Commander takes null from a parser for a missing value, so "none" is kept as a word. */
type Limit = number | "none";

export interface BudgetFlags {
  maxTokens?: Limit;
  maxCost?: Limit;
  maxMinutes?: Limit;
}

export function withBudgetFlags(command: Command): Command {
  return command
    .option("--max-tokens <n>", "pause at this many tokens, such as 200k", parserOf("tokens"))
    .option("--max-cost <n>", "pause at this cost, in the agent's currency", parserOf("cost"))
    .option("--max-minutes <n>", "pause after this much active time", parserOf("minutes"));
}

/** The limits that are numbers. Undefined if there are none. */
export function budgetOf({ maxTokens, maxCost, maxMinutes }: BudgetFlags): Budget | undefined {
  const limits = Object.entries({ tokens: maxTokens, cost: maxCost, minutes: maxMinutes });
  if (limits.some(([, limit]) => limit === "none"))
    throw new VibeError("invalid_input", 'Only "vibe budget" takes none. Give a number.');
  const given = limits.filter(([, limit]) => limit !== undefined);
  return given.length > 0 ? Object.fromEntries(given) : undefined;
}

export function addBudget(program: Command, context: Context): void {
  withBudgetFlags(program.command("budget"))
    .argument("<ref>", REF_HELP)
    .option("--detach", DETACH_HELP)
    .summary("show or change a run's budget")
    .description(
      'Shows a run\'s budget, or changes it. "none" removes a limit. A run that its budget paused is resumed.',
    )
    .addHelpText(
      "after",
      examples({ "vibe budget 3a": "what is spent", "vibe budget 3a --max-tokens 500k": "raise it, and carry on" }),
    )
    .action(
      async (
        run: string,
        { maxTokens, maxCost, maxMinutes, detach: inBackground }: BudgetFlags & { detach?: boolean },
      ) => {
        if ((maxTokens ?? maxCost ?? maxMinutes) === undefined) {
          return showBudget(context, run);
        }
        const orNull = (limit: Limit | undefined): number | null | undefined => (limit === "none" ? null : limit);
        const input = { run, tokens: orNull(maxTokens), cost: orNull(maxCost), minutes: orNull(maxMinutes) };
        await (inBackground
          ? detach(context, "budget", input)
          : drive(context, "budget", input, { confirmation: "The budget is changed." }));
      },
    );
}

function parserOf(name: keyof Budget): (text: string) => Limit {
  return (text) => {
    const limit = text === "none" ? text : parseLimit(name, text);
    if (typeof limit === "object") throw new InvalidArgumentError(limit.problem);
    return limit;
  };
}

/** A split run's budget covers its subtasks. */
async function showBudget(context: Context, ref: string): Promise<void> {
  const seam = await context.seam();
  const run = await seam.call("show", { run: ref });
  const whole = run.parent ? await seam.call("show", { run: run.parent }) : run;
  const phrases = describeBudget(whole, whole.subtasks.length > 0 ? await seam.call("list", {}) : []);
  const shared = run.parent ? [`${run.id} shares the budget of ${run.parent}:`] : [];
  context.output(run, () =>
    phrases.length > 0 ? [...shared, ...phrases.map(printableLine)] : [`${run.id} has no budget.`],
  );
}
