import type { Command } from "commander";
import type { Context } from "../context.ts";
import { examples } from "../help.ts";
import { printJson, print, warn } from "../terminal/print.ts";

export function addHistory(program: Command, context: Context): void {
  program
    .command("history")
    .option("--since <day>", "only runs created on or after this day, as YYYY-MM-DD")
    .option("--agent <id>", "only the runs that this agent built")
    .summary("show outcomes, time, tokens and cost")
    .description("Sums up the project's runs, by agent and by day. What an agent didn't report is shown as unknown.")
    .addHelpText(
      "after",
      examples({ "vibe history --since 2026-12-01": "tables", "vibe history --json": "those, and each run" }),
    )
    .action(async ({ since, agent }: { since?: string; agent?: string }) => {
      const history = await (await context.seam()).call("history", { since, agent });
      for (const warning of history.warnings) warn(warning);
      if (context.json) printJson(history);
      else print((await import("../views/history.ts")).historyLines(history));
    });
}
