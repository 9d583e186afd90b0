import type { Command } from "commander";
import type { TraceEntry } from "../../engine/contract/operations.ts";
import type { Seam } from "../../engine/contract/seam.ts";
import { firstLine, formatDuration } from "../../engine/contract/wording.ts";
import type { Context } from "../context.ts";
import { examples, REF_HELP } from "../help.ts";
import { printJson } from "../terminal/print.ts";
import { printable, printableLine, withoutColours } from "../terminal/printable.ts";
import { dim, mark } from "../terminal/style.ts";
import { table } from "../terminal/table.ts";

export function addTrace(program: Command, context: Context): void {
  program
    .command("trace")
    .argument("<ref>", REF_HELP)
    .argument("[call]", "a call's id, such as c17")
    .summary("list a run's calls, or print one's output")
    .description("Lists a run's tool calls, checks and setup commands. With a call's id, prints its complete output.")
    .addHelpText("after", examples({ "vibe trace 3a": "list the calls", "vibe trace 3a c17 | less": "read one" }))
    .action(async (run: string, call: string | undefined) => {
      const seam = await context.seam();
      if (call === undefined) {
        const entries = await seam.call("trace", { run });
        return context.output(entries, () => (entries.length > 0 ? table(entries.map(rowOf)) : ["No calls yet."]));
      }
      let output = "";
      for await (const page of pagesOf(seam, run, call)) {
        // On a terminal the text is held to the end, since a page can end in the middle of an escape sequence.
        if (context.json || process.stdout.isTTY) output += page;
        else process.stdout.write(page);
      }
      if (context.json) printJson({ call, output });
      else if (output) process.stdout.write(printable(withoutColours(output)).replace(/\n?$/, "\n"));
    });
}

function rowOf({ call, source, is_error, is_expected, duration_ms, title }: TraceEntry): string[] {
  const duration = duration_ms === null ? "" : formatDuration(duration_ms);
  return [
    call,
    dim(source),
    is_expected ? dim("·") : mark(is_error === null ? null : !is_error),
    dim(duration),
    printableLine(firstLine(title)),
  ];
}

async function* pagesOf(seam: Seam, run: string, call: string): AsyncIterable<string> {
  let offset: number | null = 0;
  while (offset !== null) {
    const page: { text: string; next: number | null } = await seam.call("output", { run, call, offset });
    yield page.text;
    offset = page.next;
  }
}
