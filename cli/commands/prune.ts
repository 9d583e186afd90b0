import type { Command } from "commander";
import type { Pruning } from "../../engine/contract/history.ts";
import { count, describeLeftWorktree, formatBytes } from "../../engine/contract/wording.ts";
import type { Context } from "../context.ts";
import { EXIT } from "../exit-codes.ts";
import { examples } from "../help.ts";
import { warn } from "../terminal/print.ts";
import { dim } from "../terminal/style.ts";
import { table } from "../terminal/table.ts";

export function addPrune(program: Command, context: Context): void {
  program
    .command("prune")
    .option("--older-than <days>", "how long a run must have been done", "30")
    .option("--dry-run", "say what would be freed, and remove nothing")
    .summary("free the disk space of old runs")
    .description(
      "Removes the tool output and leftover worktrees and branches of runs that are done. Their history and work stay.",
    )
    .addHelpText("after", examples({ "vibe prune --older-than 7 --dry-run": "see what a week would free" }))
    .action(async ({ olderThan, dryRun = false }: { olderThan: string; dryRun?: boolean }) => {
      if (!/^\d{1,6}(\.\d+)?d?$/.test(olderThan)) throw context.usageError("--older-than takes a number of days");
      const days = Number.parseFloat(olderThan);
      const pruning = await (await context.seam()).call("prune", { older_than_days: days, dry_run: dryRun });
      for (const warning of pruning.warnings) warn(warning);
      context.output(pruning, () => pruningLines(pruning, days, dryRun));
      if (pruning.warnings.length > 0 && !dryRun) process.exitCode = EXIT.failed;
    });
}

function pruningLines({ runs, bytes, warnings }: Pruning, days: number, dryRun: boolean): string[] {
  if (runs.length === 0 && warnings.length > 0) return [dryRun ? "Nothing would be freed." : "Nothing was freed."];
  if (runs.length === 0) return [`Nothing to free in runs that have been done for ${count(days, "day")}.`];
  const rows = runs.map((run) => [run.id, formatBytes(run.trace_bytes), describeLeftWorktree(run)]);
  return [
    ...table([["RUN", "TRACES", "WORKTREE"].map(dim), ...rows]),
    `${dryRun ? "Would free" : "Freed"} ${formatBytes(bytes)} from ${count(runs.length, "run")}. The history stays.`,
  ];
}
