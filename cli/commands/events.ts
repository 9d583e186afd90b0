import { InvalidArgumentError, type Command } from "commander";
import { fold } from "../../engine/contract/fold.ts";
import { isActive, type Run } from "../../engine/contract/run.ts";
import type { Context } from "../context.ts";
import { examples, REF_HELP } from "../help.ts";
import { print } from "../terminal/print.ts";
import { printableJson } from "../terminal/printable.ts";

export function addEvents(program: Command, context: Context): void {
  program
    .command("events")
    .argument("<ref>", REF_HELP)
    .option("--after <seq>", "only events after this one", parseSeq, 0)
    .option("--follow", "go on with live events until the run stops")
    .summary("print a run's events as JSON lines")
    .description("Prints a run's events, one JSON envelope a line, with no gap and no repeat.")
    .addHelpText(
      "after",
      examples({ "vibe events 3a": "all so far", "vibe events 3a --after 40 --follow": "pick up where you left off" }),
    )
    .action(async (ref: string, { after, follow }: { after: number; follow?: boolean }) => {
      const seam = await context.seam();
      const initial = await seam.call("show", { run: ref });
      const isLast = (run: Run): boolean => !follow || (!isActive(run) && run.status !== "draft");
      if (after >= initial.seq && isLast(initial)) return;

      let run = initial;
      for await (const batch of seam.subscribe(run.id, Math.min(after, run.seq), new AbortController().signal)) {
        print(batch.filter(({ seq }) => seq > after).map(printableJson));
        const news = batch.filter(({ seq }) => seq > initial.seq);
        run = fold(news, run) ?? run;
        if (batch.at(-1)?.seq === run.seq && isLast(run)) return;
      }
    });
}

function parseSeq(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new InvalidArgumentError("Give a whole number, 0 or more.");
  return Number(text);
}
