import type { Command } from "commander";
import type { Context } from "../context.ts";
import { examples } from "../help.ts";
import { printableLine } from "../terminal/printable.ts";
import { bold } from "../terminal/style.ts";
import { raceSteps } from "../views/next-steps.ts";
import { comparison } from "../views/race.ts";
import { suggestions } from "../views/status.ts";

export function addCompare(program: Command, context: Context): void {
  program
    .command("compare")
    .argument("<task>", "a task's number, or the id of one of its runs")
    .summary("show the runs of a race side by side")
    .description("Shows the checks, review, size, time, tokens and cost of each run of a task.")
    .addHelpText("after", examples({ "vibe compare 3": "after vibe run with several --agent or --model flags" }))
    .action(async (task: string) => {
      if (!/^\d+[a-z]?$/i.test(task)) throw context.usageError("Name a task by its number, such as 3");
      const runs = await (await context.seam()).call("compare", { task: Number.parseInt(task) });
      context.output(runs, () => [
        bold(printableLine(runs[0]?.title ?? "")),
        ...comparison(runs),
        "",
        ...suggestions(raceSteps(runs), context),
      ]);
    });
}
