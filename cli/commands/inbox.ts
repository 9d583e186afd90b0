import { InvalidArgumentError, type Command } from "commander";
import type { Context } from "../context.ts";
import { examples } from "../help.ts";

const MOST_HOURS = 24 * 365;

export interface InboxFlags {
  answer?: boolean;
  hours?: number;
}

export function addInbox(program: Command, context: Context): void {
  program
    .command("inbox")
    .option("--answer", "go through them here, one by one")
    .option("--hours <number>", "sum up this many hours, whenever you last looked", parseHours)
    .summary("show what needs you, in every project")
    .description(
      "Shows the runs that need you in every project, and sums up what has happened since you last looked. It works " +
        "in any folder. With --json, it doesn't count as a look.",
    )
    .addHelpText(
      "after",
      examples({
        "vibe inbox": "see what waits",
        "vibe inbox --answer": "and answer it; runs go on in the background",
      }),
    )
    .action(async (flags: InboxFlags) => {
      if (flags.answer && !context.interactive)
        throw context.usageError("--answer asks you questions, so it needs a terminal and no --json");
      await (await import("../inbox/show.ts")).showInbox(context, flags);
    });
}

function parseHours(text: string): number {
  if (Number(text) > 0 && Number(text) <= MOST_HOURS) return Number(text);
  throw new InvalidArgumentError(`Give a number above 0, and ${MOST_HOURS} at most.`);
}
